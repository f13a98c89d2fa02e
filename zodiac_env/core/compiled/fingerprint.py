"""A digest of everything that a compiled function is made from.

Numba's own cache notices edits only to a function's file, though the rules and tables that it
reaches in other files are compiled into it too. So this follows every name that the function
uses. It reads the loaded code, not the files, which may have changed since they were imported.
"""

import dis
import functools
import hashlib
import re
import sys
from collections.abc import Iterator, Mapping
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from zodiac_env.core.rule import always_inlined, compiled_bodies

Names = tuple[str, ...]

# Known by name alone: the cache's key holds their versions.
LIBRARIES = {"numba", "llvmlite", "numpy", *sys.stdlib_module_names} - {"__main__"}


def fingerprint(*roots: Any) -> str:
    digest = hashlib.sha256()
    for part in _parts(roots, (), {}):
        digest.update(part.encode() + b"\0")
    return digest.hexdigest()


def _in_library(module: str | None) -> bool:
    return (module or "").partition(".")[0] in LIBRARIES


@functools.cache
def _names(code: CodeType) -> tuple[Names, Names]:
    """The globals and the attributes that some code reads, in its inner functions too."""
    steps = [(step.opname, step.argval) for step in dis.get_instructions(code)]
    globals_ = tuple(name for kind, name in steps if kind == "LOAD_GLOBAL")
    attributes = tuple(name for kind, name in steps if kind in ("LOAD_ATTR", "LOAD_METHOD"))
    for inner in (_names(part) for part in code.co_consts if isinstance(part, CodeType)):
        globals_, attributes = globals_ + inner[0], attributes + inner[1]
    return tuple(dict.fromkeys(globals_)), tuple(dict.fromkeys(attributes))


def _parts(value: Any, attributes: Names, seen: dict[Any, int]) -> Iterator[str]:
    """`attributes` are those read by the code that uses the value, should it be a module."""
    if callable(value) and not isinstance(value, FunctionType):
        value = getattr(value, "__wrapped__", value)  # Numba's dispatchers and intrinsics
    contents: Any = ()
    if isinstance(value, FunctionType):
        function = compiled_bodies.get(value, value)
        if function in seen:
            yield f"function {seen[function]}"
            return
        seen[function] = len(seen)
        manner = value in always_inlined, "uncounted" in vars(value)
        yield f"{function.__module__}.{function.__name__} {manner}"
        if not _in_library(function.__module__):
            names, attributes = _names(function.__code__)
            used = [function.__globals__.get(name) for name in names]
            cells = [cell.cell_contents for cell in function.__closure__ or ()]
            contents = [function.__code__, function.__defaults__, *cells, *used]
    elif isinstance(value, CodeType):
        yield f"{value.co_code.hex()} {value.co_names} {value.co_varnames} {value.co_argcount}"
        contents = value.co_consts
    elif isinstance(value, ModuleType | type):
        yield value.__name__
        home = value.__module__ if isinstance(value, type) else value.__name__
        if not _in_library(home) and (value, attributes) not in seen:
            seen[value, attributes] = len(seen)
            contents = [vars(value).get(name) for name in attributes]
    elif isinstance(value, np.ndarray):
        yield f"{value.dtype} {value.shape} {hashlib.sha256(value.tobytes()).hexdigest()}"
    elif isinstance(value, tuple | list | Mapping):
        yield f"{len(value)} {getattr(value, '_fields', '')}"
        contents = value.items() if isinstance(value, Mapping) else value
    elif isinstance(value, set | frozenset):
        yield str(sorted(map(repr, value)))
    else:
        yield re.sub(r" at 0x\w+", "", repr(value))
    for part in contents:
        yield from _parts(part, attributes, seen)
