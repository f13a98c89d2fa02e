"""A picture being drawn: a list of shapes, which can be written as pixels or as SVG."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Literal

from zodiac_env.rendering import lettering, shapes
from zodiac_env.rendering.geometry import Box, Colour, Point
from zodiac_env.rendering.lettering import Style

LEADS = {"left": 0, "centre": 0.5, "right": 1}


class Canvas:
    """Once copied or pasted it must not change, since what is written from it is kept."""

    def __init__(self, width: int, height: int, colour: Colour, radius: int = 0) -> None:
        self.width, self.height, self.colour = width, height, colour
        self.radius = radius  # of its corners, when it is pasted
        self.base: Canvas | None = None  # what lies under its shapes
        self.shapes: list[shapes.Shape] = []

    def copy(self, width: int | None = None) -> "Canvas":
        """To draw on. `width` cuts it off at the right."""
        copy = Canvas(width or self.width, self.height, self.colour, self.radius)
        copy.base = self
        return copy

    @contextmanager
    def piece(self, key: str, at: Point, degrees: float = 0, was: str = "") -> Iterator[None]:
        """What is drawn within belongs to one thing, which stands at `at`, turned by `degrees`."""
        outer, self.shapes = self.shapes, []
        yield
        outer.append(shapes.Piece(key, at, degrees, was, self.shapes))
        self.shapes = outer

    def disc(self, centre: Point, radius: float, colour: Colour, alpha: float = 1) -> None:
        self.ring(centre, radius, 0, colour, alpha)

    def ring(
        self, centre: Point, radius: float, width: float, colour: Colour, alpha: float = 1
    ) -> None:
        """`radius` is that of the outer edge."""
        self.shapes.append(shapes.Circle(centre, radius, width, colour, alpha))

    def glow(
        self,
        centre: Point,
        radius: float,
        colour: Colour,
        alpha: float = 1,
        squash: float = 1,
        degrees: float = 0,
    ) -> None:
        self.shapes.append(shapes.Glow(centre, radius, squash, degrees, colour, alpha))

    def panel(
        self, box: Box, radius: int, colour: Colour, alpha: float = 1, outline: float = 0
    ) -> None:
        """A rounded rectangle: filled, or only its outline if that has a width."""
        self.shapes.append(shapes.Panel(box, radius, outline, colour, alpha))

    def polygon(self, points: Sequence[Point], colour: Colour, alpha: float = 1) -> None:
        self.shapes.append(shapes.Polygon(tuple(points), colour, alpha))

    def line(self, points: Sequence[Point], width: float, colour: Colour, alpha: float = 1) -> None:
        self.shapes.append(shapes.Line(tuple(points), width, colour, alpha))

    def dots(
        self, points: Iterable[Point], radius: float, colour: Colour, alpha: float = 1
    ) -> None:
        """Small discs, placed to a fraction of a pixel."""
        self.shapes.append(shapes.Dots(tuple(points), radius, colour, alpha))

    def text(
        self,
        at: Point,
        words: str,
        style: Style,
        align: Literal["left", "centre", "right"] = "left",
        width: float | None = None,
    ) -> None:
        """One line, with `at` halfway up its capitals, cut short if it is wider than `width`."""
        words = lettering.shortened(words, style, self.width if width is None else width)
        self.shapes.append(shapes.Text(at, words, style, LEADS[align]))

    def paragraph(self, box: Box, words: str, style: Style) -> int:
        """As many lines as fit in the box. Returns where the next line would begin."""
        pitch = round(1.35 * style.size)
        lines = lettering.wrapped(words, style, box.width, max(1, box.height // pitch))
        for number, line in enumerate(lines):
            self.text((box.left, box.top + (number + 0.5) * pitch), line, style)
        return box.top + len(lines) * pitch

    def symbol(self, centre: Point, character: str, style: Style) -> None:
        """A character centred on its ink."""
        self.shapes.append(shapes.Symbol(centre, character, style))

    def photo(self, box: Box, content: bytes) -> None:
        """A PNG or JPEG file's picture, cropped to fill the box."""
        self.shapes.append(shapes.Photo(box, content))

    def paste(self, other: "Canvas", corner: Point, key: str = "", scale: float = 1) -> None:
        """Another picture, as a piece."""
        self.shapes.append(shapes.Pasted(other, corner, scale, key))
