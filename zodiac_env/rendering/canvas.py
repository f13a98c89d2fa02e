"""A picture being drawn. Each shape is a smooth stencil through which a colour is painted."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, Literal

import numpy as np

from zodiac_env.rendering import lettering
from zodiac_env.rendering.lettering import FINE, Style, pillow
from zodiac_env.rendering.scene import Box

Colour = tuple[int, int, int]
Point = tuple[float, float]


def polar(centre: Point, radius: float, degrees: float) -> Point:
    """Angles run clockwise from the top."""
    angle = math.radians(degrees)
    return centre[0] + radius * math.sin(angle), centre[1] - radius * math.cos(angle)


def between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def mixed(start: Colour, end: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(start, end, strict=True))
    return red, green, blue


class Canvas:
    def __init__(self, image: Any) -> None:
        self.image = image

    @classmethod
    def blank(cls, width: int, height: int, colour: Colour) -> "Canvas":
        return cls(pillow("Image").new("RGB", (width, height), colour))

    def copy(self) -> "Canvas":
        return Canvas(self.image.copy())

    def array(self) -> np.ndarray:
        return np.array(self.image)

    def disc(self, centre: Point, radius: float, colour: Colour, alpha: float = 1) -> None:
        self._centred(_circle(radius, 0), centre, colour, alpha)

    def ring(
        self, centre: Point, radius: float, width: float, colour: Colour, alpha: float = 1
    ) -> None:
        """`radius` is that of the outer edge."""
        self._centred(_circle(radius, width), centre, colour, alpha)

    def glow(self, centre: Point, radius: int, colour: Colour, alpha: float = 1) -> None:
        self._centred(_glow(radius), centre, colour, alpha)

    def panel(
        self, box: Box, radius: int, colour: Colour, alpha: float = 1, outline: float = 0
    ) -> None:
        """A rounded rectangle: filled, or only its outline if that has a width."""
        self._paint(_rounded(box.width, box.height, radius, outline), box[:2], colour, alpha)

    def polygon(self, points: Sequence[Point], colour: Colour, alpha: float = 1) -> None:
        sheet = _Sheet(points, 1)
        sheet.pen.polygon(sheet.fine(points), 255)
        self._paint(sheet.mask(), sheet.corner, colour, alpha)

    def line(self, points: Sequence[Point], width: float, colour: Colour, alpha: float = 1) -> None:
        sheet = _Sheet(points, width)
        sheet.pen.line(sheet.fine(points), 255, round(width * FINE), joint="curve")
        sheet.dots([points[0], points[-1]], width / 2)
        self._paint(sheet.mask(), sheet.corner, colour, alpha)

    def dots(
        self, points: Iterable[Point], radius: float, colour: Colour, alpha: float = 1
    ) -> None:
        """Small discs, placed to a fraction of a pixel."""
        for x, y in points:
            (left, across), (top, down) = (
                divmod(round(x * FINE), FINE),
                divmod(round(y * FINE), FINE),
            )
            mask = _dot(radius, across, down)
            self._paint(mask, (left - mask.width // 2, top - mask.height // 2), colour, alpha)

    def text(
        self,
        at: Point,
        words: str,
        style: Style,
        align: Literal["left", "centre", "right"] = "left",
        width: float | None = None,
    ) -> None:
        """One line, with `at` halfway up its capitals, cut short if it is wider than `width`."""
        words = lettering.shortened(words, style, self.image.width if width is None else width)
        lead = lettering.length(words, style) * {"left": 0, "centre": 0.5, "right": 1}[align]
        corner = round(at[0] - lead) - style.size // 2, round(at[1]) - style.size
        self._paint(lettering.stencil(words, style.size, style.bold), corner, style.colour, 1)

    def paragraph(self, box: Box, words: str, style: Style) -> int:
        """As many lines as fit in the box. Returns where the next line would begin."""
        pitch = round(1.35 * style.size)
        lines = lettering.wrapped(words, style, box.width, max(1, box.height // pitch))
        for number, line in enumerate(lines):
            self.text((box.left, box.top + (number + 0.5) * pitch), line, style)
        return box.top + len(lines) * pitch

    def symbol(self, centre: Point, character: str, style: Style) -> None:
        """A character centred on its ink."""
        mask = lettering.stencil(character, style.size, style.bold)
        self._centred(mask.crop(mask.getbbox()), centre, style.colour, 1)

    def paste(self, other: "Canvas", corner: Point, radius: int, alpha: float = 1) -> None:
        """Another picture, with its corners rounded."""
        self._paint(_rounded(*other.image.size, radius, 0), corner, other.image, alpha)

    def _centred(self, mask: Any, centre: Point, colour: Colour, alpha: float) -> None:
        corner = round(centre[0]) - mask.width // 2, round(centre[1]) - mask.height // 2
        self._paint(mask, corner, colour, alpha)

    def _paint(self, mask: Any, corner: Sequence[float], paint: Any, alpha: float) -> None:
        if alpha < 1:
            mask = mask.point(_fading(round(alpha, 2)))
        self.image.paste(paint, (round(corner[0]), round(corner[1])), mask)


class _Sheet:
    """A large stencil that just covers some points."""

    def __init__(self, points: Sequence[Point], margin: float) -> None:
        xs, ys = zip(*points, strict=True)
        self.corner = left, top = math.floor(min(xs) - margin), math.floor(min(ys) - margin)
        width, height = math.ceil(max(xs) + margin) - left, math.ceil(max(ys) + margin) - top
        self.image = pillow("Image").new("L", (width * FINE, height * FINE))
        self.pen = pillow("ImageDraw").Draw(self.image)

    def fine(self, points: Sequence[Point]) -> list[Point]:
        return [((x - self.corner[0]) * FINE, (y - self.corner[1]) * FINE) for x, y in points]

    def dots(self, points: Sequence[Point], radius: float) -> None:
        reach = max(0, radius * FINE - 0.5)
        for x, y in self.fine(points):
            self.pen.ellipse((x - reach, y - reach, x + reach, y + reach), 255)

    def mask(self) -> Any:
        return self.image.reduce(FINE)


def _distances(reach: int, x: float = 0, y: float = 0) -> np.ndarray:
    """From a point near the middle of a square of 2 * reach pixels, to each pixel's centre."""
    steps = np.arange(-reach, reach, dtype=np.float32) + 0.5
    return np.hypot(steps - x, steps[:, None] - y)


def _as_mask(cover: np.ndarray) -> Any:
    return pillow("Image").fromarray((255 * cover.clip(0, 1) + 0.5).astype(np.uint8))


@lru_cache(maxsize=256)
def _circle(radius: float, width: float) -> Any:
    inside = radius + 0.5 - _distances(math.ceil(radius) + 1)
    return _as_mask(np.minimum(inside, width + 1 - inside) if width else inside)


@lru_cache(maxsize=256)
def _dot(radius: float, across: int, down: int) -> Any:
    return _as_mask(radius + 0.5 - _distances(math.ceil(radius) + 2, across / FINE, down / FINE))


@lru_cache(maxsize=64)
def _glow(radius: int) -> Any:
    return _as_mask((1 - _distances(radius) / radius).clip(0) ** 2)


@lru_cache(maxsize=256)
def _rounded(width: int, height: int, radius: int, outline: float) -> Any:
    x, y = (
        abs(np.arange(n, dtype=np.float32) + 0.5 - n / 2) - n / 2 + radius for n in (width, height)
    )
    inside = radius + 0.5 - np.hypot(x.clip(0), y.clip(0)[:, None])
    return _as_mask(np.minimum(inside, outline + 1 - inside) if outline else inside)


@lru_cache(maxsize=128)
def _fading(alpha: float) -> bytes:
    return bytes(round(level * alpha) for level in range(256))
