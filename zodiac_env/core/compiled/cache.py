"""Compiled kernels on disk: a file each, named by all that went into it, so none goes stale."""

import contextlib
import functools
import hashlib
import os
import pickle
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult

from zodiac_env.core.compiled.fingerprint import fingerprint
from zodiac_env.support.files import atomic_writer

KEPT_FILES = 200  # the most recently used; one version of the package needs about 40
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


class KernelCache(NullCache):
    """Stands in for Numba's. A damaged file or a full disk costs a compilation, never the run."""

    def __init__(self, function: Callable[..., Any], *ingredients: Any) -> None:
        self._function, self._ingredients = function, ingredients

    def _file(self, folder: Path, signature: Any, codegen: Any) -> Path:
        tools = (sys.version, numba.__version__, llvmlite.__version__, np.__version__)
        target = (codegen.magic_tuple(), numba.config.BOUNDSCHECK, int(numba.config.OPT))
        key = fingerprint(self._function, self._ingredients, str(signature), tools, target)
        return folder / f"{self._function.__qualname__[-100:]}-{key[:32]}.kernel"

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        target_context.refresh()
        folder = cache_folder()
        if folder is not None:
            file = self._file(folder, sig, target_context.codegen())
            with contextlib.suppress(Exception):
                data = file.read_bytes()
                checksum, payload = data[:CHECKSUM_BYTES], data[CHECKSUM_BYTES:]
                if checksum == hashlib.sha256(payload).digest():
                    with contextlib.suppress(OSError):
                        os.utime(file)
                    return CompileResult._rebuild(target_context, *pickle.loads(payload))
        _announce(folder)
        return None

    def save_overload(self, sig: Any, compiled: Any) -> None:
        folder = cache_folder()
        if folder is None or compiled.library.has_dynamic_globals:
            return
        with contextlib.suppress(Exception):
            payload = serialize.dumps(compiled._reduce())
            with atomic_writer(self._file(folder, sig, compiled.codegen)) as file:
                file.write(hashlib.sha256(payload).digest() + payload)
            newest_first = sorted(folder.glob("*.kernel"), key=lambda f: -f.stat().st_mtime)
            for old in newest_first[KEPT_FILES:]:
                old.unlink(missing_ok=True)
