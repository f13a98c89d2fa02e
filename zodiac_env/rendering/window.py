"""A resizable window that shows pictures and reports clicks in their coordinates."""

import os
import time
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, Self
from weakref import WeakSet

import numpy as np

from zodiac_env.rendering.animation import FRAME_MS
from zodiac_env.support.errors import MissingExtraError, import_extra

SCREENLESS_DRIVERS = ("dummy", "offscreen")
SCREEN_SHARE = 0.9  # of the desktop that a new window may cover
LEFT_BUTTON = 1
_windows: WeakSet["Window"] = WeakSet()  # pygame has one queue of events for them all


class Event(NamedTuple):
    kind: Literal["click", "key", "close"]
    position: tuple[int, int] = (0, 0)  # of a click, in the picture's pixels
    key: str = ""  # pygame's name for it: "u", "return", "escape", "left", "space"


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
        self._place: Any = None  # the rectangle of the window that the picture fills
        self._pending: list[Event] = []
        self._start_display()
        _windows.add(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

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
        """Show an animation. Events wait until they are asked for."""
        for picture in pictures[:-1] if self.visible else ():
            self.show(picture)
            self._pygame.event.pump()
            time.sleep(FRAME_MS / 1000)
        self.show(pictures[-1])

    def events(self, wait: float = 0) -> list[Event]:
        """What the user has done since the last call, waiting up to `wait` seconds for it."""
        deadline = time.monotonic() + wait
        while not self.closed:
            self._share_out_events()
            found, self._pending = self._pending, []
            if any(event.kind == "close" for event in found):
                self.close()
            if found or time.monotonic() >= deadline:
                return found
            time.sleep(0.01)
        return [Event("close")]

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
        self._place = shown.get_rect().fit(surface.get_rect())
        if self._place.size != shown.get_size():
            shown = self._pygame.transform.smoothscale(shown, self._place.size)
        surface.fill("black")
        surface.blit(shown, self._place)
        self._window.flip()

    def _share_out_events(self) -> None:
        for raw in self._pygame.event.get():
            source = getattr(raw, "window", None)
            owners = [each for each in _windows if each._window is source] if source else [self]
            for owner in owners:
                if event := owner._read(raw):
                    owner._pending.append(event)

    def _read(self, raw: Any) -> Event | None:
        pygame = self._pygame
        if raw.type in (pygame.QUIT, pygame.WINDOWCLOSE):
            return Event("close")
        if raw.type == pygame.KEYDOWN:
            return Event("key", key=pygame.key.name(raw.key))
        if self._window is None:
            return None
        if raw.type in (pygame.WINDOWSIZECHANGED, pygame.WINDOWEXPOSED):
            self._paint()
        if raw.type == pygame.MOUSEBUTTONDOWN and raw.button == LEFT_BUTTON:
            (x, y), place, (width, height) = raw.pos, self._place, self._picture.get_size()
            if place.collidepoint(x, y):
                across, down = (x - place.x) * width // place.w, (y - place.y) * height // place.h
                return Event("click", (across, down))
        return None
