"""A message and a row of buttons under a game's picture."""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from zodiac_env.core.errors import import_extra
from zodiac_env.rendering import Box

HEIGHT, MARGIN, GAP, PADDING = 100, 14, 8, 14
BUTTONS_TOP, BUTTONS_BOTTOM = 56, 90
FONT_SIZE, LINE_HEIGHT = 16, 21
GROUND, INK, DIM, WARNING = "#0b0e1c", "#e8ecf8", "#5b6382", "#ffb199"
FACE, EDGE, CHOSEN = "#1d2442", "#48548a", "#ffd866"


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
        widths = [_font().getlength(button.label) + 2 * PADDING for button in buttons]
        spare = width - 2 * MARGIN - sum(widths) - GAP * (len(buttons) - 1)
        x, boxes = float(MARGIN), {}
        for index, (button, wide) in enumerate(zip(buttons, widths, strict=True)):
            x += max(spare, 0) * (index == len(self.left))
            end = x + wide + min(spare, 0) / len(buttons)
            boxes[button] = Box(round(x), height + BUTTONS_TOP, round(end), height + BUTTONS_BOTTOM)
            x = end + GAP
        return boxes

    def pressed(self, event: Any, width: int, height: int) -> str | None:
        """The name of the enabled button that a click or a key presses."""
        key = "return" if event.key in ("enter", "space") else event.key
        for button, box in self.boxes(width, height).items():
            hit = box.contains(*event.position) if event.kind == "click" else key == button.key
            if hit and button.enabled:
                return button.name
        return None

    def under(self, picture: np.ndarray) -> np.ndarray:
        width = picture.shape[1]
        strip = import_extra("PIL.Image", "render").new("RGB", (width, HEIGHT), GROUND)
        pen = import_extra("PIL.ImageDraw", "render").Draw(strip)
        pen.line((0, 0, width, 0), EDGE)
        lines = _wrapped(self.message, width - 2 * MARGIN)[:2]
        for row, line in enumerate(lines):
            middle = BUTTONS_TOP / 2 + LINE_HEIGHT * (row - (len(lines) - 1) / 2)
            pen.text((MARGIN, middle), line, WARNING if self.warning else INK, _font(), "lm")
        for button, box in self.boxes(width, 0).items():
            face = CHOSEN if button.chosen else FACE if button.enabled else GROUND
            ink = GROUND if button.chosen else INK if button.enabled else DIM
            pen.rounded_rectangle(box, 6, face, EDGE if button.enabled else FACE)
            pen.text(box.centre, button.label, ink, _font(), "mm")
        return np.concatenate([picture, np.asarray(strip)])


@functools.cache
def _font() -> Any:
    return import_extra("PIL.ImageFont", "render").load_default(FONT_SIZE)


def _wrapped(message: str, width: int) -> list[str]:
    lines: list[str] = []
    for word in message.split():
        if lines and _font().getlength(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
