"""The timing of motion, and pictures as files."""

import io
from collections.abc import Iterable, Iterator
from itertools import chain, product
from typing import Any

import numpy as np

from zodiac_env.rendering import theme
from zodiac_env.rendering.geometry import mixed
from zodiac_env.rendering.pixels import pillow
from zodiac_env.support.checks import shown, whole_number
from zodiac_env.support.errors import OptionError
from zodiac_env.support.files import PathLike, atomic_writer, check_unused

FRAME_MS = 40
MAX_DURATION_MS = 655_350  # GIF counts hundredths of a second in 16 bits
WIDTHS = 64, 4096
COMMON_COLOURS, RARE_COLOURS = 28, 45  # taken from the first picture
UNCHANGED = 127  # the entry after all the palette's colours, which is transparent
KEEP_PICTURE = 1  # GIF's disposal method: the next picture is drawn over this one
END_OF_GIF = b";"


def eased(steps: int) -> list[float]:
    """How far a motion has come in each of its pictures: slow at both ends, never 0 or 1."""
    times = [(step + 1) / (steps + 1) for step in range(steps)]
    return [time * time * (3 - 2 * time) for time in times]


def png_bytes(picture: np.ndarray) -> bytes:
    file = io.BytesIO()
    pillow("Image").fromarray(picture).save(file, "PNG")
    return file.getvalue()


def save_gif(
    pictures: Iterable[np.ndarray],
    durations: Iterable[int],
    path: PathLike,
    width: int | None = None,
    overwrite: bool = False,
) -> None:
    """A looping GIF, with each picture's duration in milliseconds, scaled to `width` if given.

    Pictures are written as they come, so a long game needs no more memory than a short one.
    """
    check_unused(path, overwrite)
    if not isinstance(durations, Iterable):
        raise OptionError(f"durations needs one for each picture, not {shown(durations)}")
    if width is not None:
        width = whole_number("the GIF's width", width, *WIDTHS)
    images, times = _scaled(pictures, width), iter(durations)
    if (first := next(images, None)) is None:
        raise OptionError("a GIF needs at least one picture")
    gif, palette, previous = pillow("GifImagePlugin"), _palette(first), None
    with atomic_writer(path) as file:
        for image in chain([first], images):
            duration = whole_number(
                "each picture's duration", next(times, None), 10, MAX_DURATION_MS
            )
            indexed = image.quantize(palette=palette, dither=pillow("Image").Dither.NONE)
            if previous is None:
                file.writelines(_header(indexed))
            pixels = np.asarray(indexed)
            corner, patch = _change(previous, pixels)
            previous = pixels
            settings = {"duration": duration, "transparency": UNCHANGED, "disposal": KEEP_PICTURE}
            file.writelines(gif.getdata(pillow("Image").fromarray(patch), corner, **settings))
        file.write(END_OF_GIF)


def _scaled(pictures: Iterable[np.ndarray], width: int | None) -> Iterator[Any]:
    image, shape = pillow("Image"), None
    for picture in map(np.asarray, pictures):
        shape = shape or (*picture.shape[:2], 3)
        if (
            picture.shape != shape
            or picture.ndim != 3
            or picture.dtype != np.uint8
            or not picture.size
        ):
            raise OptionError(
                "a GIF's pictures must be (height, width, 3) uint8 arrays of one size"
            )
        wide = width or shape[1]
        size = wide, max(1, round(shape[0] * wide / shape[1]))
        yield image.fromarray(picture).resize(size, image.Resampling.HAMMING)


def _palette(first: Any) -> Any:
    """One palette for all, so that what stands still costs nothing and never flickers.

    It has the first picture's colours, and those that may appear later.
    """
    methods = pillow("Image").Quantize
    # One method finds the commonest shades, for the sky, and the other the rare bright ones.
    found = [
        level
        for method, count in (
            (methods.MEDIANCUT, COMMON_COLOURS),
            (methods.MAXCOVERAGE, RARE_COLOURS),
        )
        for level in first.quantize(count, method).getpalette()[: 3 * count]
    ]
    accents = (theme.GOLD, theme.HIGHLIGHT, theme.WARNING, theme.WHITE)
    shades = [mixed(theme.PANEL, accent, step / 6) for accent in accents for step in range(1, 7)]
    others = [theme.NIGHT, theme.PANEL, theme.EDGE, *shades, *product((0, 128, 255), repeat=3)]
    palette = pillow("Image").new("P", (1, 1))
    palette.putpalette([*found, *chain(*others)])
    return palette


def _header(first: Any) -> list[bytes]:
    padded = first.copy()
    padded.putpalette((first.getpalette() + [0, 0, 0] * 256)[: 3 * (UNCHANGED + 1)])
    return pillow("GifImagePlugin").getheader(padded, info={"loop": 0})[0]


def _change(before: np.ndarray | None, after: np.ndarray) -> tuple[tuple[int, int], np.ndarray]:
    """The top left corner and the pixels of the smallest patch that turns one into the other."""
    if before is None:
        return (0, 0), after
    differs = before != after
    rows, columns = (np.flatnonzero(differs.any(axis)).tolist() or [0] for axis in (1, 0))
    window = slice(rows[0], rows[-1] + 1), slice(columns[0], columns[-1] + 1)
    return (columns[0], rows[0]), np.where(differs[window], after[window], np.uint8(UNCHANGED))
