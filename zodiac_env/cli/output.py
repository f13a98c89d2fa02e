"""Where a command's results go: files, and stdout."""

import contextlib
import functools
import json
import os
import sys
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TextIO

import typer

from zodiac_env.cli.options import AsJson, Force
from zodiac_env.support.errors import OptionError
from zodiac_env.support.files import real_path
from zodiac_env.support.interrupts import uninterrupted

_file = functools.partial(typer.Option, metavar="FILE")


def check_outputs(outputs: Mapping[str, Path | None], force: bool) -> None:
    """Refuse, before any work is done, files that may not or cannot be written. Keys are flags."""
    seen: set[Path] = set()
    for flag, given in outputs.items():
        if given is None:
            continue
        if flag == "--plot":
            from zodiac_env.evaluation.plots import check_picture_name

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


@contextlib.contextmanager
def telling_what_was_kept() -> Iterator[None]:
    """Prints the notes of what stops the work, other than a worker's traceback."""
    try:
        yield
    except BaseException as error:
        for note in getattr(error, "__notes__", ()):
            if "\n" not in note:
                typer.echo(f"zodiac: {note}", err=True)
        raise


class Output(NamedTuple):
    """The flags of every command that makes a report."""

    as_json: AsJson = False
    csv: Annotated[Path | None, _file("--csv", help="Save the report's rows.")] = None
    html: Annotated[Path | None, _file("--html", help="Save all tables and plots.")] = None
    plot: Annotated[Path | None, _file("--plot", help="Save a plot: .svg, .pdf or .png.")] = None
    force: Force = False

    @telling_what_was_kept()
    def report(self, work: Callable[[], Any], **showing: Any) -> None:
        """Show and save what the work found, even if it was stopped on the way."""
        paths = {"csv": self.csv, "html": self.html, "plot": self.plot}
        check_outputs({f"--{kind}": path for kind, path in paths.items()}, self.force)
        try:
            with stdout_kept_for_results():
                result = work()
        except BaseException as error:
            if hasattr(error, "partial"):
                self._deliver(error.partial, paths, showing)
            raise
        self._deliver(result, paths, showing)

    def _deliver(self, result: Any, paths: dict[str, Path | None], showing: dict[str, Any]) -> None:
        try:
            if self.as_json:
                print_json(result.to_dict())
                for warning in getattr(result, "warnings", ()):
                    typer.echo(f"zodiac: {warning}", err=True)
            else:
                result.show(**showing)
        finally:  # a closed pipe must not cost the files, nor a full disk the table
            with uninterrupted():
                for kind, path in paths.items():
                    if path:
                        getattr(result, f"save_{kind}")(path, self.force)


def print_json(report: Any) -> None:
    typer.echo(json.dumps(report, indent=2, allow_nan=False))
