"""A canvas as SVG: whole, or as layers that a page can keep and move."""

import base64
import html
import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple
from weakref import WeakKeyDictionary

from zodiac_env.rendering import lettering
from zodiac_env.rendering.canvas import Canvas, Pasted, Piece, Shape
from zodiac_env.rendering.geometry import Box, Colour, Point, turned

# Verdana is as wide as DejaVu Sans, by which the text was fitted.
SHARED = (
    'font-family="DejaVu Sans,Verdana,sans-serif" stroke-linecap="round" stroke-linejoin="round"'
)
PIECES = (Piece, Pasted)
ANCHORS = {0: "", 0.5: ' text-anchor="middle"', 1: ' text-anchor="end"'}
COMMANDS = {1: "M", 2: "L", 3: "Q", 4: "C"}  # by matplotlib's path code
FADING = "".join(
    f'<stop offset="{step / 5}" stop-color="#{{0}}" stop-opacity="{(1 - step / 5) ** 2:.2f}"/>'
    for step in range(6)
)


class Layer(NamedTuple):
    """Markup about its own origin, so that like things have like markup wherever they stand."""

    markup: str
    key: str = ""
    x: float = 0
    y: float = 0
    degrees: float = 0
    scale: float = 1
    was: str = ""


_shared: WeakKeyDictionary[Canvas, list[Layer]] = WeakKeyDictionary()


def document(canvas: Canvas) -> str:
    size = f'width="{canvas.width}" height="{canvas.height}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {canvas.width} {canvas.height}" '
        f'{size} style="max-width:100%;height:auto" {SHARED}>{_joined(layers(canvas))}</svg>'
    )


def layers(canvas: Canvas) -> list[Layer]:
    """From the back. The first ones define the gradients that the others name."""
    drawn = _layers(canvas)
    glowing = {name for layer in drawn for name in re.findall(r'"url\(#g(\w{6})\)', layer.markup)}
    gradient = f'<radialGradient id="g{{0}}">{FADING}</radialGradient>'
    return [*(Layer(gradient.format(name)) for name in sorted(glowing)), *drawn]


def hex_colour(colour: Colour) -> str:
    return "#" + bytes(colour).hex()


def _layers(canvas: Canvas) -> list[Layer]:
    if canvas.base is None:
        ground = "panel", Box(0, 0, canvas.width, canvas.height), canvas.radius, 0, canvas.colour, 1
        found = [Layer(_Pen().write([ground]))]
    else:
        found = [*_shared_layers(canvas.base)]
    for apart, group in groupby(canvas.shapes, lambda it: type(it) in PIECES):
        run = list(group)
        found += map(_own_layer, run) if apart else [Layer(_Pen().write(run))]
    return found


def _shared_layers(canvas: Canvas) -> list[Layer]:
    if canvas not in _shared:
        _shared[canvas] = _layers(canvas)
    return _shared[canvas]


def _own_layer(shape: Shape) -> Layer:
    if isinstance(shape, Pasted):
        markup = _joined(_shared_layers(shape.canvas))
        return Layer(markup, shape.key, *shape.corner, scale=shape.scale)
    assert isinstance(shape, Piece)
    markup = _Pen(shape.at, shape.degrees).write(shape.shapes)
    return Layer(markup, shape.key, *shape.at, shape.degrees, was=shape.was)


def _joined(drawn: Iterable[Layer]) -> str:
    return "".join(
        f'<g transform="translate({_n(x)} {_n(y)}) rotate({_n(degrees)})">{markup}</g>'
        if x or y or degrees
        else markup
        for markup, _, x, y, degrees, *_ in drawn
    )


class _Pen(NamedTuple):
    """Writes shapes as they lie from a piece's origin. It turns points, but not boxes or text."""

    origin: Point = (0, 0)
    degrees: float = 0

    def write(self, drawn: Iterable[Shape]) -> str:
        return "".join(map(self._shape, drawn))

    def _shape(self, shape: Shape) -> str:
        match shape:
            case "circle", centre, radius, width, colour, alpha:
                x, y = self._xy(centre)
                width = width * (width < radius)
                paint = _paint(colour, alpha, width)
                return f'<circle cx="{x}" cy="{y}" r="{_n(radius - width / 2)}" {paint}/>'
            case "glow", centre, radius, squash, degrees, colour, alpha:
                x, y = self._xy(centre)
                paint = f'fill="url(#g{bytes(colour).hex()})"{_opacity(alpha)}'
                if squash == 1:
                    return f'<circle cx="{x}" cy="{y}" r="{_n(radius)}" {paint}/>'
                place = f'transform="translate({x} {y})rotate({round(degrees - self.degrees)})"'
                return f'<ellipse rx="{_n(radius)}" ry="{_n(radius * squash)}" {place} {paint}/>'
            case "panel", box, radius, outline, colour, alpha:
                place, paint = self._rectangle(box, outline / 2), _paint(colour, alpha, outline)
                return f'<rect {place} rx="{_n(max(0, radius - outline / 2))}" {paint}/>'
            case "polygon", points, colour, alpha:
                return f'<path d="M{self._points(points)}z" {_paint(colour, alpha)}/>'
            case "line", points, width, colour, alpha:
                return f'<path d="M{self._points(points)}" {_paint(colour, alpha, width)}/>'
            case "dots", points, radius, colour, alpha:
                dots = "".join("M{} {}h0".format(*self._xy(point)) for point in points)
                return f'<path d="{dots}" {_paint(colour, alpha, 2 * radius)}/>'
            case "text", at, words, style, lead:
                x, y = self._xy((at[0], at[1] + lettering.HALF_CAPITAL * style.size))
                font = f'font-size="{style.size}"' + ' font-weight="700"' * style.bold
                said = html.escape("".join(c if c.isprintable() else " " for c in words))
                paint = _paint(style.colour)
                return f'<text x="{x}" y="{y}" {font}{ANCHORS[lead]} {paint}>{said}</text>'
            case "symbol", centre, character, style:
                x, y = self._xy(centre)
                outline_path = _outline(character, style.size, style.bold)
                paint = _paint(style.colour)
                return f'<path transform="translate({x} {y})" d="{outline_path}" {paint}/>'
            case "photo", box, content:
                kind = "png" if content.startswith(b"\x89PNG") else "jpeg"
                source = f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
                fit = 'preserveAspectRatio="xMidYMid slice"'
                return f'<image {self._rectangle(box, 0)} {fit} href="{source}"/>'
        raise TypeError(f"a piece cannot hold a {type(shape).__name__}")

    def _xy(self, point: Point) -> tuple[str, str]:
        x, y = point[0] - self.origin[0], point[1] - self.origin[1]
        x, y = turned((x, y), -self.degrees) if self.degrees else (x, y)
        return _n(x), _n(y)

    def _points(self, points: Iterable[Point]) -> str:
        return " ".join(" ".join(self._xy(point)) for point in points)

    def _rectangle(self, box: Box, inset: float) -> str:
        x, y = self._xy((box.left + inset, box.top + inset))
        width, height = _n(box.width - 2 * inset), _n(box.height - 2 * inset)
        return f'x="{x}" y="{y}" width="{width}" height="{height}"'


def _n(number: float) -> str:
    """To a tenth of a pixel. The nudge makes a half round one way whatever the float's error."""
    return f"{round(number + 1e-6, 1) + 0.0:g}"


def _opacity(alpha: float) -> str:
    return f' opacity="{alpha:.2g}"' if alpha < 1 else ""


def _paint(colour: Colour, alpha: float = 1, stroke: float = 0) -> str:
    if not stroke:
        return f'fill="{hex_colour(colour)}"{_opacity(alpha)}'
    return f'fill="none" stroke="{hex_colour(colour)}" stroke-width="{_n(stroke)}"{_opacity(alpha)}'


@lru_cache(maxsize=256)
def _outline(character: str, size: int, bold: bool) -> str:
    """A path, since a browser would draw the signs of the zodiac as coloured emoji."""
    _, points, codes = lettering.glyph(character, bold)
    points, codes = points[codes <= max(COMMANDS)], codes[codes <= max(COMMANDS)]
    points = (points - (points.min(axis=0) + points.max(axis=0)) / 2) * (size, -size)
    path, previous = "", 0
    for (x, y), code in zip(points.tolist(), codes.tolist(), strict=True):
        path += f"{' ' if code == previous else COMMANDS[code]}{_n(x)} {_n(y)}"
        previous = code
    return path
