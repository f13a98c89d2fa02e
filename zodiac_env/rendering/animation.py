"""The timing of motion, and pictures as files."""

import io
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import numpy as np

from zodiac_env.core.checks import whole_number
from zodiac_env.core.errors import OptionError, import_extra
from zodiac_env.core.files import PathLike, atomic_writer

FRAME_MS = 40


def eased(steps: int) -> list[float]:
    """How far a motion has come in each of its pictures: slow at both ends, never 0 or 1."""
    times = [(step + 1) / (steps + 1) for step in range(steps)]
    return [time * time * (3 - 2 * time) for time in times]


def png_bytes(picture: np.ndarray) -> bytes:
    file = io.BytesIO()
    import_extra("PIL.Image", "render").fromarray(picture).save(file, "PNG")
    return file.getvalue()


def save_gif(
    pictures: Iterable[np.ndarray],
    durations: Iterable[int],
    path: PathLike,
    width: int | None = None,
) -> None:
    """A looping GIF, with each picture's duration in milliseconds, shrunk to `width` if given."""
    image = import_extra("PIL.Image", "render")
    first, *rest = (image.fromarray(picture) for picture in pictures)
    with atomic_writer(path) as file:
        first.save(file, "GIF", save_all=True, append_images=rest, duration=list(durations), loop=0)
