import os
import subprocess
import sys

import numpy as np
import pygame
import pytest

from zodiac_env.rendering.window import Event, Window

PICTURE = np.random.default_rng(0).integers(0, 256, (100, 200, 3), np.uint8)


@pytest.fixture
def window():
    with Window() as opened:
        opened.show(PICTURE)
        pygame.event.clear()
        yield opened


def post(kind, **details):
    pygame.event.post(pygame.event.Event(kind, **details))


def test_an_animation_ends_on_its_last_picture(window):
    window.play([PICTURE, PICTURE[::-1]])
    shown = pygame.surfarray.array3d(window._window.get_surface()).swapaxes(0, 1)
    assert np.array_equal(shown, PICTURE[::-1])


def test_left_clicks_and_keys_are_reported_once(window):
    post(pygame.MOUSEBUTTONDOWN, pos=(30, 40), button=1)
    post(pygame.MOUSEBUTTONDOWN, pos=(30, 40), button=3)
    post(pygame.KEYDOWN, key=pygame.K_RETURN)
    assert window.events() == [Event("click", (30, 40)), Event("key", key="return")]
    assert window.events() == []


def test_clicks_in_a_resized_window_are_in_the_pictures_pixels(window):
    window._window.size = (400, 300)  # twice the size, with margins of 50 above and below
    window.events()
    post(pygame.MOUSEBUTTONDOWN, pos=(60, 130), button=1)
    post(pygame.MOUSEBUTTONDOWN, pos=(60, 20), button=1)
    assert window.events() == [Event("click", (30, 40))]


def test_each_window_gets_its_own_events(window):
    with Window() as other:
        other.show(PICTURE)
        post(pygame.WINDOWCLOSE, window=other._window)
        assert window.events() == []
        assert other.events() == [Event("close")]
        other.show(PICTURE)
        assert (window.closed, other.closed, other._window) == (False, True, None)


def test_a_display_that_cannot_start_gives_an_unseen_window():
    script = (
        "import numpy; from zodiac_env.rendering.window import Window; window = Window();"
        "window.show(numpy.zeros((8, 8, 3), 'uint8')); print(window.visible, window.events())"
    )
    settings = {**os.environ, "SDL_VIDEODRIVER": "no such driver"}
    run = subprocess.run([sys.executable, "-c", script], env=settings, capture_output=True)
    assert run.stdout.strip() == b"False []", run.stderr


def test_plain_pygame_is_named_as_the_cause(monkeypatch):
    monkeypatch.delattr(pygame, "IS_CE")
    with pytest.raises(ImportError, match="plain pygame is installed"):
        Window()
