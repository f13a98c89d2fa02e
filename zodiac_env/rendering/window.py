"""The resizable window of `render_mode="human"`."""

import os
import time
from collections.abc import Sequence
from typing import Any
from weakref import WeakSet

import numpy as np

from zodiac_env.rendering.animation import FRAME_MS
from zodiac_env.support.errors import MissingExtraError, import_extra

SCREENLESS_DRIVERS = ("dummy", "offscreen")
SCREEN_SHARE = 0.9  # of the desktop that a new window may cover
_windows: WeakSet["Window"] = WeakSet()  # pygame has one queue of events for them all


class Window:
    """Opens with its first picture. Without a screen it works all the same, unseen."""

    def __init__(self, title: str = "zodiac") -> None:
        os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
        self._pygame: Any = import_extra("pygame", "render")
        if not getattr(self._pygame, "IS_CE", False):
            raise MissingExtraError(
                "the window needs pygame-ce, and plain pygame is installed in its place: "
                "run pip uninstall pygame pygame-ce, and then pip install pygame-ce"
            )
        self.title = title
        self.closed = False  # by `close`, or by the user
        self._window: Any = None
        self._picture: Any = None
        self._start_display()
        _windows.add(self)

    @property
    def visible(self) -> bool:
        """Whether anyone can see it: there is a screen, and it has not been closed."""
        return not self.closed and self._pygame.display.get_driver() not in SCREENLESS_DRIVERS

    def show(self, picture: np.ndarray) -> None:
        if self.closed:
            return
        height, width = picture.shape[:2]
        self._picture = self._pygame.image.frombytes(picture.tobytes(), (width, height), "RGB")
        if self._window is None:
            size = self._first_size(width, height)
            self._window = self._pygame.Window(self.title, size, resizable=True)
        self._paint()

    def play(self, pictures: Sequence[np.ndarray]) -> None:
        """Show an animation."""
        for picture in pictures[:-1] if self.visible else ():
            self.show(picture)
            self._pygame.event.pump()
            time.sleep(FRAME_MS / 1000)
        self.show(pictures[-1])

    def poll(self) -> None:
        """Keeps all windows responsive, and notices those that the user has closed."""
        pygame = self._pygame
        for event in () if self.closed else pygame.event.get():
            source = getattr(event, "window", None)
            for owner in (
                [each for each in _windows if each._window is source] if source else [self]
            ):
                if event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                    owner.close()
                elif owner._window and event.type in (
                    pygame.WINDOWSIZECHANGED,
                    pygame.WINDOWEXPOSED,
                ):
                    owner._paint()

    def close(self) -> None:
        if self._window is not None and self._pygame.display.get_init():
            self._window.destroy()
        self._window, self.closed = None, True

    def _start_display(self) -> None:
        # SDL would otherwise turn SIGTERM into an event that a training loop never reads.
        os.environ.setdefault("SDL_NO_SIGNAL_HANDLERS", "1")
        try:
            self._pygame.display.init()
        except self._pygame.error:
            os.environ["SDL_VIDEODRIVER"] = "dummy"
            self._pygame.display.init()

    def _first_size(self, width: int, height: int) -> tuple[int, int]:
        if not self.visible:
            return width, height
        wide, high = self._pygame.display.get_desktop_sizes()[0]
        scale = min(1, SCREEN_SHARE * wide / width, SCREEN_SHARE * high / height)
        return round(width * scale), round(height * scale)

    def _paint(self) -> None:
        surface, shown = self._window.get_surface(), self._picture
        place = shown.get_rect().fit(surface.get_rect())
        if place.size != shown.get_size():
            shown = self._pygame.transform.smoothscale(shown, place.size)
        surface.fill("black")
        surface.blit(shown, place)
        self._window.flip()
