"""Reading files that people saved, and writing files that are whole or absent."""

import os
import re
import stat
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from charset_normalizer import from_bytes

from zodiac_env.support.checks import shown
from zodiac_env.support.errors import OptionError, ParseError

PathLike = str | os.PathLike[str]
MAX_TEXT_BYTES = 10_000_000
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
DROPPED = re.compile(
    r"\..*|(?i:thumbs\.db|desktop\.ini)|__MACOSX|Icon\r|@eaDir|.*:Zone\.Identifier"
)
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
PAUSES = (0.01, 0.05, 0.2, 0.5, 1, 1, 2)  # seconds between tries to replace a file


def user_path(path: PathLike) -> Path:
    """With `~` expanded. As in a shell, a `~name` that is nobody's home is an ordinary name."""
    if not isinstance(path, str | os.PathLike):
        raise OptionError(f"a path must be text or a Path, not {shown(path)}")
    try:
        return Path(path).expanduser()
    except (RuntimeError, ValueError):
        return Path(path)


def real_path(path: PathLike) -> Path:
    """Absolute, and with links followed. `Path.resolve` would raise for a loop of links."""
    expanded = user_path(path)
    try:
        return Path(os.path.realpath(expanded))
    except ValueError as error:
        raise OptionError(f"{shown(path)} cannot name a file: {error}") from None


def exists(path: PathLike) -> bool:
    """False too for what can name no file, such as text that is too long."""
    return os.path.exists(user_path(path))  # noqa: PTH110


def split_at_commas(text: str) -> list[str]:
    """A typed list's items. A path keeps its own commas."""
    parts = [text] if exists(text) else text.split(",")
    return [part.strip() for part in parts if part.strip()]


def own_files(folder: Path) -> list[Path]:
    """A folder's entries in order, less hidden ones and others that a system drops there."""
    entries = folder.iterdir() if folder.is_dir() else ()
    return sorted(entry for entry in entries if not DROPPED.fullmatch(entry.name))


def check_unused(path: PathLike, overwrite: bool) -> None:
    if not overwrite and exists(path):
        raise OptionError(f"{path} exists: choose another name, or pass overwrite=True")


def opened_file(path: PathLike, what: str) -> BinaryIO:
    """Only a regular file, since a pipe or a device might never end."""
    file = user_path(path)
    try:
        if stat.S_ISREG(file.stat().st_mode):
            return file.open("rb")
        reason: object = "it is not a file"
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
    raise ParseError(f"cannot read {what} {path}: {reason}")


def read_bytes(path: PathLike, what: str, limit: int) -> bytes:
    """Refused at once if it is larger than `limit`."""
    with opened_file(path, what) as file:
        if os.fstat(file.fileno()).st_size > limit:
            raise ParseError(f"cannot read {what} {path}: it is over the limit of {limit:,} bytes")
        return file.read()


def read_text(path: PathLike, what: str, limit: int = MAX_TEXT_BYTES) -> str:
    return decoded(read_bytes(path, what, limit), f"{what} {path}")


def decoded(data: bytes, what: str) -> str:
    """Text in UTF-8, UTF-16 or Windows-1252, without its BOM and with plain line ends."""
    # Shown one byte, the library cannot take a few accents in valid UTF-8 for Windows-1252.
    reading = from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=1e9,
        cp_isolation=ENCODINGS,
        preemptive_behaviour=False,
    ).best()
    if reading is None or "\0" in (text := str(reading)):
        raise ParseError(f"cannot read {what}: it is not a text file")
    return text.replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def atomic_writer(path: PathLike) -> Iterator[BinaryIO]:
    """A file that replaces `path` only once it is completely on disk."""
    target = real_path(path)
    if target.exists() and not target.is_file():
        raise OptionError(f"cannot write {path}: it is not a file")
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.parent / f".{uuid.uuid4().hex}.partial"
    try:
        with partial.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        _put_in_place(partial, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        partial.unlink(missing_ok=True)


def replace_file(source: Path, target: Path) -> None:
    """Windows refuses while anyone has the file open, as a reader or a scanner has for a moment."""
    for pause in PAUSES:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(pause)
    source.replace(target)


def _put_in_place(partial: Path, target: Path) -> None:
    try:
        replace_file(partial, target)
    except PermissionError as error:
        kept = partial.rename(target.with_name(f"{target.stem}-{partial.name[1:9]}{target.suffix}"))
        reason = f"it is open in another program or protected, so the new one is saved as {kept}"
        raise PermissionError(error.errno, reason) from error


def write_text(path: PathLike, text: str) -> None:
    with atomic_writer(path) as file:
        file.write(text.encode())


def spreadsheet_text(text: str) -> str:
    """A CSV cell that a spreadsheet shows as text and never runs as a formula."""
    return "'" + text if text.startswith(FORMULA_STARTS) else text
