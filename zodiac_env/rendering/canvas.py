"""A picture being drawn: a list of shapes, which can be written as pixels or as SVG."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Literal, NamedTuple

from zodiac_env.rendering import lettering
from zodiac_env.rendering.geometry import Box, Colour, Point
from zodiac_env.rendering.lettering import Style

LEADS = {"left": 0, "centre": 0.5, "right": 1}  # the share of a line that lies before its place
Shape = tuple[Any, ...]  # a kind and what its method was given, or a `Piece` or `Pasted`


class Piece(NamedTuple):
    """Shapes that a page moves as one, from where its key was in the picture before."""

    key: str
    at: Point
    degrees: float
    was: str  # its key in the position before, if that differs
    shapes: list[Shape]


class Pasted(NamedTuple):
    canvas: "Canvas"
    corner: Point
    scale: float
    key: str


class Canvas:
    """Once copied or pasted it must not change, since what is written from it is kept."""

    def __init__(self, width: int, height: int, colour: Colour, radius: int = 0) -> None:
        self.width, self.height, self.colour = width, height, colour
        self.radius = radius  # of its corners, when it is pasted
        self.base: Canvas | None = None  # what lies under its shapes
        self.shapes: list[Shape] = []

    def copy(self) -> "Canvas":
        """To draw on."""
        copy = Canvas(self.width, self.height, self.colour, self.radius)
        copy.base = self
        return copy

    @contextmanager
    def piece(self, key: str, at: Point, degrees: float = 0, was: str = "") -> Iterator[None]:
        """What is drawn within belongs to one thing, which stands at `at`, turned by `degrees`."""
        outer, self.shapes = self.shapes, []
        yield
        outer.append(Piece(key, at, degrees, was, self.shapes))
        self.shapes = outer

    def disc(self, centre: Point, radius: float, colour: Colour, alpha: float = 1) -> None:
        self.ring(centre, radius, 0, colour, alpha)

    def ring(
        self, centre: Point, radius: float, width: float, colour: Colour, alpha: float = 1
    ) -> None:
        """`radius` is that of the outer edge. Without a width it is a disc."""
        self.shapes.append(("circle", centre, radius, width, colour, alpha))

    def glow(
        self,
        centre: Point,
        radius: float,
        colour: Colour,
        alpha: float = 1,
        squash: float = 1,
        degrees: float = 0,
    ) -> None:
        """An ellipse that fades to its edge. Its long axis is `degrees` clockwise from level."""
        self.shapes.append(("glow", centre, radius, squash, degrees, colour, alpha))

    def panel(
        self, box: Box, radius: int, colour: Colour, alpha: float = 1, outline: float = 0
    ) -> None:
        """A rounded rectangle: filled, or only its outline if that has a width."""
        self.shapes.append(("panel", box, radius, outline, colour, alpha))

    def polygon(self, points: Sequence[Point], colour: Colour, alpha: float = 1) -> None:
        self.shapes.append(("polygon", tuple(points), colour, alpha))

    def line(self, points: Sequence[Point], width: float, colour: Colour, alpha: float = 1) -> None:
        self.shapes.append(("line", tuple(points), width, colour, alpha))

    def dots(
        self, points: Iterable[Point], radius: float, colour: Colour, alpha: float = 1
    ) -> None:
        """Small discs, placed to a fraction of a pixel."""
        self.shapes.append(("dots", tuple(points), radius, colour, alpha))

    def text(
        self,
        at: Point,
        words: str,
        style: Style,
        align: Literal["left", "centre", "right"] = "left",
        width: float | None = None,
        smallest: int | None = None,
    ) -> None:
        """One line, with `at` halfway up its capitals. To fit, it shrinks and then is cut short."""
        width = self.width if width is None else width
        style = lettering.shrunk(words, style, width, smallest or style.size)
        words = lettering.shortened(words, style, width)
        self.shapes.append(("text", at, words, style, LEADS[align]))

    def paragraph(self, box: Box, words: str, style: Style) -> int:
        """As many lines as fit in the box. Returns where the next line would begin."""
        pitch = round(1.35 * style.size)
        lines = lettering.wrapped(words, style, box.width, max(1, box.height // pitch))
        for number, line in enumerate(lines):
            self.text((box.left, box.top + (number + 0.5) * pitch), line, style)
        return box.top + len(lines) * pitch

    def symbol(self, centre: Point, character: str, style: Style) -> None:
        """A character centred on its ink."""
        self.shapes.append(("symbol", centre, character, style))

    def photo(self, box: Box, content: bytes) -> None:
        """A PNG or JPEG file's picture, cropped to fill the box."""
        self.shapes.append(("photo", box, content))

    def paste(self, other: "Canvas", corner: Point, key: str = "", scale: float = 1) -> None:
        """Another picture, as a piece. Only a page scales it, so as to hold it once."""
        self.shapes.append(Pasted(other, corner, scale, key))
