"""What a canvas holds. `pixels.py` and `vectors.py` each write every one of these."""

from typing import Any, NamedTuple

from zodiac_env.rendering.geometry import Box, Colour, Point
from zodiac_env.rendering.lettering import Style


class Circle(NamedTuple):
    centre: Point
    radius: float  # of the outer edge
    width: float  # of a ring, or 0 for a disc
    colour: Colour
    alpha: float


class Glow(NamedTuple):
    """An ellipse that fades with the square of the way to its edge."""

    centre: Point
    radius: float
    squash: float  # the short axis as a share of the long one
    degrees: float  # of the long axis, clockwise from level
    colour: Colour
    alpha: float


class Panel(NamedTuple):
    box: Box
    radius: int
    outline: float  # its width, or 0 to fill
    colour: Colour
    alpha: float


class Polygon(NamedTuple):
    points: tuple[Point, ...]
    colour: Colour
    alpha: float


class Line(NamedTuple):
    points: tuple[Point, ...]
    width: float
    colour: Colour
    alpha: float


class Dots(NamedTuple):
    points: tuple[Point, ...]
    radius: float
    colour: Colour
    alpha: float


class Text(NamedTuple):
    at: Point
    words: str
    style: Style
    lead: float  # the share of its length that lies before `at`


class Symbol(NamedTuple):
    centre: Point
    character: str
    style: Style


class Photo(NamedTuple):
    box: Box
    content: bytes  # of a PNG or JPEG file


class Pasted(NamedTuple):
    canvas: Any
    corner: Point
    scale: float
    key: str


class Piece(NamedTuple):
    """Shapes that a page moves as one, from where its key was in the picture before."""

    key: str
    at: Point
    degrees: float
    was: str  # its key in the position before, if that differs
    shapes: list[Any]


Shape = Circle | Glow | Panel | Polygon | Line | Dots | Text | Symbol | Photo | Pasted | Piece
