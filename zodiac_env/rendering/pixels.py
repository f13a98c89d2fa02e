"""A canvas as pixels. Each shape is a smooth stencil through which a colour is painted."""

import io
import math
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from zodiac_env.rendering import lettering
from zodiac_env.rendering.canvas import Canvas, Pasted, Piece, Shape
from zodiac_env.rendering.geometry import Box, Point, turned
from zodiac_env.support.errors import ParseError, import_extra

FINE = 3  # shapes and letters are drawn this many times too large, then shrunk
_shared: WeakKeyDictionary[Canvas, Any] = WeakKeyDictionary()  # backdrops and cards, painted once


@cache
def pillow(module: str) -> Any:
    return import_extra(f"PIL.{module}", "render")


def pixels(canvas: Canvas) -> np.ndarray:
    """(height, width, 3) uint8."""
    return np.array(_image(canvas))


def _image(canvas: Canvas) -> Any:
    size, base = (canvas.width, canvas.height), canvas.base
    image = _shared_image(base).copy() if base else pillow("Image").new("RGB", size, canvas.colour)
    _draw(image, canvas.shapes)
    return image


def _shared_image(canvas: Canvas) -> Any:
    if canvas not in _shared:
        _shared[canvas] = _image(canvas)
    return _shared[canvas]


def _draw(image: Any, drawn: Iterable[Shape]) -> None:
    for shape in drawn:
        match shape:
            case Piece():
                _draw(image, shape.shapes)
            case Pasted(other, corner):
                mask = _rounded(other.width, other.height, other.radius, 0)
                _paint(image, mask, corner, _shared_image(other))
            case "circle", centre, radius, width, colour, alpha:
                _centred(image, _circle(radius, width), centre, colour, alpha)
            case "glow", centre, radius, squash, degrees, colour, alpha:
                _centred(image, _glow(radius, squash, degrees), centre, colour, alpha)
            case "panel", box, radius, outline, colour, alpha:
                mask = _rounded(box.width, box.height, radius, outline)
                _paint(image, mask, box[:2], colour, alpha)
            case "polygon", points, colour, alpha:
                _paint(image, *_path(points, 0), colour, alpha)
            case "line", points, width, colour, alpha:
                _paint(image, *_path(points, width), colour, alpha)
            case "dots", points, radius, colour, alpha:
                for point in points:
                    (x, across), (y, down) = (divmod(round(at * FINE), FINE) for at in point)
                    _centred(image, _dot(radius, across, down), (x, y), colour, alpha)
            case "text", (x, y), words, style, lead:
                mask = stencil(words, style.size, style.bold)
                left = round(x - lead * (mask.width - style.size)) - style.size // 2
                _paint(image, mask, (left, round(y) - style.size), style.colour)
            case "symbol", centre, character, style:
                mask = stencil(character, style.size, style.bold)
                _centred(image, mask.crop(mask.getbbox()), centre, style.colour)
            case "photo", box, content:
                image.paste(_photo(content, box), box[:2])


def _centred(image: Any, mask: Any, centre: Point, paint: Any, alpha: float = 1) -> None:
    corner = round(centre[0]) - mask.width // 2, round(centre[1]) - mask.height // 2
    _paint(image, mask, corner, paint, alpha)


def _paint(image: Any, mask: Any, corner: Sequence[float], paint: Any, alpha: float = 1) -> None:
    if alpha < 1:
        mask = mask.point(_fading(round(alpha, 2)))
    image.paste(paint, (round(corner[0]), round(corner[1])), mask)


def _photo(content: bytes, box: Box) -> Any:
    operations = pillow("ImageOps")
    try:
        with pillow("Image").open(io.BytesIO(content), formats=["PNG", "JPEG"]) as photo:
            upright = operations.exif_transpose(photo).convert("RGB")
    except (OSError, pillow("Image").DecompressionBombError) as error:
        raise ParseError(f"a card's picture cannot be read: {error}") from None
    return operations.fit(upright, (box.width, box.height))


@cache
def _font(size: int, bold: bool) -> Any:
    fonts = pillow("ImageFont")
    return fonts.truetype(lettering.font_file(bold), size * FINE, layout_engine=fonts.Layout.BASIC)


@lru_cache(maxsize=2048)
def stencil(words: str, size: int, bold: bool) -> Any:
    """A mask two sizes high, with half a size of margin before the words, centred on capitals."""
    font = _font(size, bold)
    width = math.ceil(font.getlength(words) / FINE) + size
    mask = pillow("Image").new("L", (width * FINE, 2 * size * FINE))
    baseline = (size // 2 * FINE, (size + round(lettering.HALF_CAPITAL * size)) * FINE)
    pillow("ImageDraw").Draw(mask).text(baseline, words, 255, font, anchor="ls")
    return mask.reduce(FINE)


def _path(points: Sequence[Point], width: float) -> tuple[Any, Point]:
    """The mask of a line with round ends, or without a width of a polygon, and its corner."""
    (xs, ys), margin = zip(*points, strict=True), width or 1
    left, top = math.floor(min(xs) - margin), math.floor(min(ys) - margin)
    wide, high = math.ceil(max(xs) + margin) - left, math.ceil(max(ys) + margin) - top
    sheet = pillow("Image").new("L", (wide * FINE, high * FINE))
    pen, reach = pillow("ImageDraw").Draw(sheet), max(0, width / 2 * FINE - 0.5)
    fine = [((x - left) * FINE, (y - top) * FINE) for x, y in points]
    if width:
        pen.line(fine, 255, round(width * FINE), joint="curve")
        for x, y in (fine[0], fine[-1]):
            pen.ellipse((x - reach, y - reach, x + reach, y + reach), 255)
    else:
        pen.polygon(fine, 255)
    return sheet.reduce(FINE), (left, top)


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


@lru_cache(maxsize=256)
def _glow(radius: float, squash: float, degrees: float) -> Any:
    steps = np.arange(-math.ceil(radius), math.ceil(radius), dtype=np.float32) + 0.5
    along, across = turned((steps, steps[:, None]), -degrees)
    return _as_mask((1 - np.hypot(along, across / squash) / radius).clip(0) ** 2)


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
