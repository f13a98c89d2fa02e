"""An edition's own pictures for its cards: PNG or JPEG files inside its folder."""

import io
import warnings
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from zodiac_env.support.checks import shown
from zodiac_env.support.errors import OptionError, ParseError, ZodiacError
from zodiac_env.support.files import atomic_writer, read_bytes, real_path

MAX_BYTES = 1_000_000
SIGNATURES = (b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff")


class Picture(NamedTuple):
    file: str  # within the edition's folder
    content: bytes


def read_pictures(folder: Path, files: Mapping[str, str]) -> dict[str, Picture]:
    """By card id. A bad one only warns, since the card can be played without it."""
    pictures = {}
    for card, file in files.items():
        try:
            pictures[card] = _read(folder, file.replace("\\", "/"))
        except ZodiacError as error:
            warnings.warn(f"{card} is drawn without its image: {error}", stacklevel=3)
    return pictures


def _read(folder: Path, file: str) -> Picture:
    path = real_path(folder / file)
    if not path.is_relative_to(folder):
        raise ParseError(f"{shown(file)} is outside the edition's folder")
    if not (content := read_bytes(path, "the picture", MAX_BYTES)).startswith(SIGNATURES):
        raise ParseError(f"{shown(file)} is not a PNG or JPEG file")
    if fault := _damage(content):
        raise ParseError(f"{shown(file)} is damaged: {fault}")
    return Picture(path.relative_to(folder).as_posix(), content)


@lru_cache(maxsize=128)  # since each game made from an edition's file reads it again
def _damage(content: bytes) -> str:
    from PIL import Image  # which comes with matplotlib

    try:
        with warnings.catch_warnings(action="error", category=Image.DecompressionBombWarning):
            Image.open(io.BytesIO(content)).verify()  # the checksums, which decoding passes over
            Image.open(io.BytesIO(content)).load()
    except Image.UnidentifiedImageError:
        return "its header cannot be read"
    except Exception as error:  # Pillow raises many kinds
        return str(error)
    return ""


def copy_pictures(folder: Path, pictures: Mapping[str, Picture]) -> None:
    for file, content in pictures.values():
        if not (folder / file).exists():
            with atomic_writer(folder / file) as copy:
                copy.write(content)
        elif read_bytes(folder / file, "the picture", MAX_BYTES) != content:
            raise OptionError(f"another picture is already at {folder / file}")
