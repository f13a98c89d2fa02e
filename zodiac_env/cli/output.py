"""Where a command's results go: files, and stdout."""

import contextlib
import json
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import typer

from zodiac_env.support.errors import OptionError
from zodiac_env.support.files import real_path


def check_outputs(outputs: Mapping[str, Path | None], force: bool) -> None:
    """Refuse, before any work is done, files that may not or cannot be written. Keys are flags."""
    seen: set[Path] = set()
    for flag, given in outputs.items():
        if given is None:
            continue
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


def stdout_kept_for_results() -> contextlib.AbstractContextManager[Any]:
    """What a user's agent prints goes to stderr, where it cannot spoil JSON."""
    return contextlib.redirect_stdout(sys.stderr)


def print_json(report: Any) -> None:
    typer.echo(json.dumps(report, indent=2, allow_nan=False))
