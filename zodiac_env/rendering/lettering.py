"""Measuring text in DejaVu Sans, which comes with matplotlib, so that no system font is needed."""

import math
import threading
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

MAX_LETTERS = 400  # more than any line of a picture can hold
HALF_CAPITAL = 0.36  # of the size
EM = 1024  # the size at which glyphs are read
_reading = threading.Lock()  # a font holds one glyph at a time


class Style(NamedTuple):
    size: int
    colour: tuple[int, int, int]
    bold: bool = False


class Glyph(NamedTuple):
    """At size 1, with y upwards."""

    advance: float
    points: np.ndarray  # (n, 2) of its outline
    codes: np.ndarray  # (n,) as in a matplotlib path


def font_file(bold: bool) -> str:
    from matplotlib import get_data_path

    name = "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf"
    return str(Path(get_data_path(), "fonts", "ttf", name))


@cache
def _font(bold: bool) -> Any:
    from matplotlib.ft2font import FT2Font

    font = FT2Font(font_file(bold))
    font.set_size(EM, 72)
    return font


@lru_cache(maxsize=4096)
def glyph(character: str, bold: bool) -> Glyph:
    with _reading:
        font = _font(bold)
        advance = font.load_glyph(font.get_char_index(ord(character))).linearHoriAdvance / 65536
        points, codes = font.get_path()
    return Glyph(advance / EM, points / EM, codes)


@lru_cache(maxsize=8192)
def _length(words: str, bold: bool) -> float:
    return sum(glyph(character, bold).advance for character in words)


def length(words: str, style: Style) -> float:
    return style.size * _length(words, style.bold)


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
