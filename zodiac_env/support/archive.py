"""Arrays with JSON metadata in an `.npz` file: how policies and checkpoints are stored."""

import io
import json
import math
import zipfile
import zlib
from collections.abc import Mapping
from tokenize import TokenError
from typing import Any, BinaryIO

import numpy as np

from zodiac_env.support.checks import shown
from zodiac_env.support.errors import ParseError
from zodiac_env.support.files import PathLike, atomic_writer, opened_file

MAX_BYTES = 2**29  # that a file may unpack to, unless it is as large itself, as ours are
METADATA = "metadata"
DAMAGE = (
    ValueError, OSError, EOFError, KeyError, RuntimeError, SyntaxError, TypeError,
    zipfile.BadZipFile, zlib.error, TokenError,
)  # fmt: skip

Arrays = dict[str, np.ndarray]


def save_archive(
    path: PathLike, kind: str, version: int, metadata: Mapping[str, Any], arrays: Arrays,
    deflated: bool = False,
) -> None:  # fmt: skip
    text = json.dumps({"format": f"zodiac-{kind}", "format_version": version, **metadata})
    entries: dict[str, Any] = {METADATA: np.frombuffer(text.encode(), np.uint8), **arrays}
    with atomic_writer(path) as file:
        (np.savez_compressed if deflated else np.savez)(file, **entries)


def load_archive(path: PathLike, kind: str, version: int) -> tuple[dict[str, Any], Arrays]:
    """Any `format_version` up to `version`. It never unpickles, and checks sizes first."""
    try:
        with opened_file(path, kind) as file, opened_zip(file) as archive:
            members = archive.infolist()
            arrays = {m.filename.removesuffix(".npy"): _array(archive, m) for m in members}
        if METADATA not in arrays:
            raise ValueError("it has no metadata")
        metadata = json.loads(arrays.pop(METADATA).tobytes())
        if not isinstance(metadata, dict) or metadata.get("format") != f"zodiac-{kind}":
            raise ValueError("its metadata names another format")
    except ParseError:
        raise
    except DAMAGE as error:
        raise ParseError(f"{path} is damaged or is not a {kind} file: {error}") from None
    check_version(f"{path} has {kind}", metadata.get("format_version"), version)
    return metadata, arrays


def check_version(subject: str, found: Any, latest: int) -> None:
    """`subject` is such as "leo.npz has policy"."""
    if found not in range(1, latest + 1):
        raise ParseError(
            f"{subject} format version {shown(found)}, but this release reads up to "
            f"version {latest}: upgrade zodiac_env"
        )


def opened_zip(file: BinaryIO) -> zipfile.ZipFile:
    """Refuses, before it unpacks anything, a small file that would fill the memory."""
    limit, archive = max(MAX_BYTES, file.seek(0, io.SEEK_END)), zipfile.ZipFile(file)
    members = archive.infolist()
    if sum(member.file_size for member in members) > limit:
        raise ValueError(f"it unpacks to over the limit of {limit:,} bytes")
    if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
        raise ValueError("it is compressed in an unknown way")
    return archive


def _array(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> np.ndarray:
    with archive.open(member) as packed:
        file = io.BytesIO(packed.read(member.file_size + 1))
    np.lib.format.read_magic(file)
    shape, _, dtype = np.lib.format.read_array_header_1_0(file)
    if dtype.kind not in "fiu" or math.prod(shape) * dtype.itemsize > member.file_size:
        raise ValueError(f"{member.filename} is not an array of numbers that fits its size")
    file.seek(0)
    return np.lib.format.read_array(file, allow_pickle=False)
