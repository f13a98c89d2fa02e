"""Compiles kernels with Numba, and keeps them in a disk cache that cannot go stale."""

import contextlib
import functools
import hashlib
import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.extending import overload

from zodiac_env.core import intrinsics, rule  # noqa: F401  (importing registers the primitives)

PACKAGE = Path(__file__).parent.parent
OPTIONS = {"error_model": "numpy"}  # no rule divides by zero, so the checks would only cost time


def source_digest() -> str:
    """Numba notices edits only to a kernel's own file, so we key on all that compiled code uses."""
    digest = hashlib.sha256(numba.__version__.encode())
    for folder in ("core", "games", "agents"):
        for file in sorted((PACKAGE / folder).rglob("*.py")):
            source = file.read_bytes()
            if folder == "core" or b"zodiac_env.core.rule" in source:
                digest.update(source)
    return digest.hexdigest()[:16]


@functools.cache
def cache_folder() -> Path | None:
    """A writable folder for this version of the rules, or None if there is none."""
    with contextlib.suppress(OSError, RuntimeError):
        root = numba.config.CACHE_DIR or os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
        folder = Path(root) / "zodiac_env" / source_digest()
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        return folder
    return None


@functools.cache
def _announce() -> None:
    kept = "later runs reuse the result" if cache_folder() else "no cache folder is writable"
    print(f"zodiac_env: compiling with Numba, which takes some seconds; {kept}", file=sys.stderr)


class _ForgivingCache(FunctionCache):
    """A damaged cache or a full disk costs a compilation, never the run."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            compiled = super().load_overload(sig, target_context)
        except Exception:
            compiled = None
            with contextlib.suppress(OSError):
                self.flush()
        if compiled is None:
            _announce()
        return compiled

    def save_overload(self, sig: Any, data: Any) -> None:
        with contextlib.suppress(Exception):
            super().save_overload(sig, data)


def _register(function: Callable[..., Any], body: Callable[..., Any]) -> None:
    overload(function, jit_options=OPTIONS, strict=False)(lambda *arguments, **keywords: body)


def kernel(function: Callable[..., Any], label: str = "") -> Any:
    """`function`, compiled at its first call. `label` tells apart closures of one function."""
    while rule.unregistered:
        _register(*rule.unregistered.pop())
    function.__qualname__ = f"{function.__name__}_{label}"
    dispatcher = numba.njit(nogil=True, **OPTIONS)(function)
    folder = cache_folder()
    if folder is None:
        _announce()
        return dispatcher
    users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        dispatcher._cache = _ForgivingCache(function)
    finally:
        numba.config.CACHE_DIR = users_folder
    return dispatcher
