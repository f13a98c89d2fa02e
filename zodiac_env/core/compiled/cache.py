"""Compiled kernels on disk: a file each, named by all that went into it, so none goes stale."""

import contextlib
import functools
import hashlib
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np

from zodiac_env.core.compiled.fingerprint import fingerprint
from zodiac_env.core.compiled.numba_private import processor
from zodiac_env.support.files import atomic_writer

KEPT_FILES = 600  # the most recently used: enough for several versions of the package
CHECKSUM_BYTES = 32


@functools.cache
def cache_folder() -> Path | None:
    """None if there is no home folder to put it in."""
    with contextlib.suppress(RuntimeError):
        root = numba.config.CACHE_DIR or os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
        return Path(root) / "zodiac_env" / "kernels"
    return None


@functools.cache
def _announce(folder: Path | None) -> None:
    kept = "set NUMBA_CACHE_DIR to a writable folder to keep the result"
    if folder is not None:
        with contextlib.suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            kept = "later runs reuse the result"
    print(f"zodiac_env: compiling with Numba, which takes some seconds; {kept}", file=sys.stderr)


class KernelCache:
    """One function's files. A damaged file or a full disk costs a compilation, never the run."""

    def __init__(self, function: Callable[..., Any], *ingredients: Any) -> None:
        self._function, self._ingredients = function, ingredients

    def _file(self, folder: Path, signature: Any) -> Path:
        tools = (sys.version, numba.__version__, llvmlite.__version__, np.__version__)
        target = (processor(), numba.config.BOUNDSCHECK, int(numba.config.OPT))
        key = fingerprint(self._function, self._ingredients, str(signature), tools, target)
        return folder / f"{self._function.__qualname__[-100:]}-{key[:32]}.kernel"

    def read(self, signature: Any) -> bytes:
        if folder := cache_folder():
            file, data = self._file(folder, signature), b""
            with contextlib.suppress(OSError):
                data = file.read_bytes()
                os.utime(file)
            if data[:CHECKSUM_BYTES] == hashlib.sha256(data[CHECKSUM_BYTES:]).digest():
                return data[CHECKSUM_BYTES:]
        _announce(folder)
        raise KeyError(signature)

    def write(self, signature: Any, payload: bytes) -> None:
        if folder := cache_folder():
            with atomic_writer(self._file(folder, signature)) as file:
                file.write(hashlib.sha256(payload).digest() + payload)
            newest_first = sorted(folder.glob("[!.]*.kernel"), key=lambda f: -f.stat().st_mtime)
            for old in newest_first[KEPT_FILES:]:
                old.unlink(missing_ok=True)
