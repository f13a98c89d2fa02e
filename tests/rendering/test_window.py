import os
import subprocess
import sys
from contextlib import closing

import numpy as np
import pygame
import pytest

from zodiac_env.rendering.window import Window

PICTURE = np.random.default_rng(0).integers(0, 256, (100, 200, 3), np.uint8)


@pytest.fixture
def window():
    with closing(Window()) as opened:
        opened.show(PICTURE)
        pygame.event.clear()
        yield opened


def post(kind, **details):
    pygame.event.post(pygame.event.Event(kind, **details))


def test_an_animation_ends_on_its_last_picture(window):
    window.play([PICTURE, PICTURE[::-1]])
    shown = pygame.surfarray.array3d(window._window.get_surface()).swapaxes(0, 1)
    assert np.array_equal(shown, PICTURE[::-1])


def test_a_resized_window_keeps_the_pictures_shape(window):
    window._window.size = (400, 300)  # twice the size, with margins of 50 above and below
    post(pygame.WINDOWSIZECHANGED, window=window._window)
    window.poll()
    lit = pygame.surfarray.array3d(window._window.get_surface()).any(axis=(0, 2))
    assert np.flatnonzero(lit).tolist() == list(range(50, 250))


def test_each_window_gets_its_own_events(window):
    other = Window()
    other.show(PICTURE)
    post(pygame.WINDOWCLOSE, window=other._window)
    window.poll()
    other.show(PICTURE)
    assert (window.closed, other.closed, other._window) == (False, True, None)


@pytest.mark.slow
def test_a_display_that_cannot_start_gives_an_unseen_window():
    script = (
        "import numpy; from zodiac_env.rendering.window import Window; window = Window();"
        "window.show(numpy.zeros((8, 8, 3), 'uint8')); print(window.visible, window.closed)"
    )
    settings = {**os.environ, "SDL_VIDEODRIVER": "no such driver"}
    run = subprocess.run([sys.executable, "-c", script], env=settings, capture_output=True)
    assert run.stdout.strip() == b"False False", run.stderr


def test_plain_pygame_is_named_as_the_cause(monkeypatch):
    monkeypatch.delattr(pygame, "IS_CE")
    with pytest.raises(ImportError, match="plain pygame is installed"):
        Window()
