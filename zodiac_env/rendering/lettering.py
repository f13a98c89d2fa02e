"""Text in DejaVu Sans, which comes with matplotlib, so that no system font is needed."""

import importlib.util
import math
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from zodiac_env.support.errors import import_extra

FINE = 3  # shapes and letters are drawn this many times too large, then shrunk
MAX_LETTERS = 400  # more than any line of a picture can hold


class Style(NamedTuple):
    size: int
    colour: tuple[int, int, int]
    bold: bool = False


@cache
def pillow(module: str) -> Any:
    return import_extra(f"PIL.{module}", "render")


@cache
def _font(size: int, bold: bool) -> Any:
    spec = importlib.util.find_spec("matplotlib")  # found, not imported, which would take a second
    assert spec and spec.origin
    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    path = Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf" / name
    fonts = pillow("ImageFont")
    return fonts.truetype(str(path), size * FINE, layout_engine=fonts.Layout.BASIC)


@lru_cache(maxsize=8192)
def _length(words: str, size: int, bold: bool) -> float:
    return _font(size, bold).getlength(words) / FINE


def length(words: str, style: Style) -> float:
    return _length(words, style.size, style.bold)


def shortened(words: str, style: Style, width: float) -> str:
    """With an ellipsis in place of what does not fit."""
    words = words[:MAX_LETTERS]
    if length(words, style) <= width:
        return words
    kept = min(len(words), math.ceil(len(words) * width / length(words, style)) + 3)
    while kept > 0 and length(words[:kept].rstrip() + "…", style) > width:
        kept -= 1
    return words[:kept].rstrip() + "…"


def shrunk(words: str, style: Style, width: float, smallest: int) -> Style:
    """The style at the largest size at which the words fit."""
    while style.size > smallest and length(words[:MAX_LETTERS], style) > width:
        style = style._replace(size=style.size - 1)
    return style


def wrapped(words: str, style: Style, width: float, most_lines: int) -> list[str]:
    lines: list[str] = []
    for paragraph in words[: MAX_LETTERS * most_lines].splitlines():
        line = ""
        for word in paragraph.split():
            if line and length(f"{line} {word}", style) > width:
                lines.append(line)
                line = word
            else:
                line = f"{line} {word}".lstrip()
        lines.append(line)
    if len(lines) > most_lines:
        lines[most_lines - 1 :] = [" ".join(lines[most_lines - 1 :])]
    return [shortened(line, style, width) for line in lines]


@lru_cache(maxsize=2048)
def stencil(words: str, size: int, bold: bool) -> Any:
    """A mask two sizes high, with half a size of margin before the words, centred on capitals."""
    width = math.ceil(_length(words, size, bold)) + size
    mask = pillow("Image").new("L", (width * FINE, 2 * size * FINE))
    baseline = (size // 2 * FINE, (size + round(0.36 * size)) * FINE)
    pillow("ImageDraw").Draw(mask).text(baseline, words, 255, _font(size, bold), anchor="ls")
    return mask.reduce(FINE)
