"""Where a command's results go: files, and stdout."""

import contextlib
import json
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any, TextIO, TypeVar

import typer

from zodiac_env.support.errors import OptionError
from zodiac_env.support.files import real_path

Result = TypeVar("Result")


def check_outputs(outputs: Mapping[str, Path | None], force: bool) -> None:
    """Refuse, before any work is done, files that may not or cannot be written. Keys are flags."""
    seen: set[Path] = set()
    for flag, given in outputs.items():
        if given is None:
            continue
        if flag == "--plot":
            from zodiac_env.evaluation.reports.plots import check_picture_name

            check_picture_name(flag, given)
        path = real_path(given)
        if path in seen:
            raise OptionError(f"{given} is named for two outputs")
        seen.add(path)
        if path.is_dir():
            raise OptionError(f"{flag} needs a file name, but {given} is a folder")
        if path.exists() and not (force and path.is_file()):
            raise OptionError(f"{given} exists: choose another {flag}, or pass --force")
        folder = next(parent for parent in path.parents if parent.exists())
        if not (folder.is_dir() and os.access(folder, os.W_OK)):
            raise OptionError(f"cannot write {given}: {folder} is not a writable folder")


class _Unbreakable:
    """A stream that nobody need be reading."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
            self._stream.flush()
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())
        return len(text)


@contextlib.contextmanager
def stdout_kept_for_results() -> Iterator[None]:
    """What a user's agent prints goes to stderr, where it cannot spoil JSON or stop the work."""
    stream: Any = _Unbreakable(sys.stderr)
    with contextlib.redirect_stdout(stream), contextlib.redirect_stderr(stream):
        yield


def report(
    work: Callable[[], Result], show: Callable[[Result], None], save: Callable[[Result], None]
) -> None:
    """Show and save what the work found, even if it was stopped on the way."""
    stopped_by = None
    try:
        with stdout_kept_for_results():
            result = work()
    except BaseException as error:
        if not hasattr(error, "partial"):
            raise
        result, stopped_by = error.partial, error
    try:
        show(result)
    finally:  # a closed pipe must not cost the files, nor a full disk the table
        save(result)
    if stopped_by:
        raise stopped_by


def print_json(report: Any) -> None:
    typer.echo(json.dumps(report, indent=2, allow_nan=False))
