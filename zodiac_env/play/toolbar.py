"""A message and a row of buttons under a game's picture."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from zodiac_env.rendering import theme
from zodiac_env.rendering.canvas import Canvas
from zodiac_env.rendering.geometry import Box
from zodiac_env.rendering.lettering import Style, length, wrapped
from zodiac_env.rendering.pixels import pixels
from zodiac_env.rendering.window import Event

HEIGHT, MARGIN, GAP, PADDING = 96, 14, 6, 10
BUTTONS_TOP, BUTTONS_BOTTOM, CORNER = 52, 86, 7
LETTERS, LINE_HEIGHT = Style(14, theme.WHITE), 19


class Button(NamedTuple):
    name: str
    key: str  # pygame's name for the key that presses it too
    enabled: bool = True
    chosen: bool = False

    @property
    def label(self) -> str:
        return f"{self.name} ({'enter' if self.key == 'return' else self.key})"


class Toolbar(NamedTuple):
    message: str
    left: Sequence[Button] = ()
    right: Sequence[Button] = ()
    warning: bool = False

    def boxes(self, width: int, height: int) -> dict[Button, Box]:
        """Where the buttons are, under a picture of this size."""
        buttons = [*self.left, *self.right]
        widths = [length(button.label, LETTERS) + 2 * PADDING for button in buttons]
        spare = width - 2 * MARGIN - sum(widths) - GAP * (len(buttons) - 1)
        x, boxes = float(MARGIN), {}
        for index, (button, wide) in enumerate(zip(buttons, widths, strict=True)):
            x += max(spare, 0) * (index == len(self.left))
            end = x + wide + min(spare, 0) / len(buttons)
            boxes[button] = Box(round(x), height + BUTTONS_TOP, round(end), height + BUTTONS_BOTTOM)
            x = end + GAP
        return boxes

    def pressed(self, event: Event, width: int, height: int) -> str | None:
        """The name of the enabled button that a click or a key presses."""
        key = "return" if event.key in ("enter", "space") else event.key
        for button, box in self.boxes(width, height).items():
            hit = box.contains(*event.position) if event.kind == "click" else key == button.key
            if hit and button.enabled:
                return button.name
        return None

    def under(self, picture: np.ndarray) -> np.ndarray:
        width = picture.shape[1]
        strip = Canvas(width, HEIGHT, theme.PANEL)
        style = LETTERS._replace(colour=theme.WARNING) if self.warning else LETTERS
        lines = wrapped(self.message, style, width - 2 * MARGIN, most_lines=2)
        for row, line in enumerate(lines):
            middle = BUTTONS_TOP / 2 + LINE_HEIGHT * (row - (len(lines) - 1) / 2)
            strip.text((MARGIN, middle), line, style)
        for button, box in self.boxes(width, 0).items():
            face = theme.HIGHLIGHT if button.chosen else theme.EDGE
            ink = theme.NIGHT if button.chosen else theme.WHITE if button.enabled else theme.FAINT
            strip.panel(box, CORNER, face, outline=0 if button.enabled else 1)
            strip.text(box.centre, button.label, LETTERS._replace(colour=ink), "centre", box.width)
        return np.concatenate([picture, pixels(strip)])
