"""Compiles kernels with Numba."""

from collections.abc import Callable
from typing import Any

import numba
from numba.extending import overload

from zodiac_env.core import rule
from zodiac_env.core.compiled import intrinsics, numba_private
from zodiac_env.core.compiled.cache import KernelCache
from zodiac_env.support.errors import ZodiacError

OPTIONS = {"error_model": "numpy"}  # no rule divides by zero, so the checks would only cost time
# Rules name the primitives' NumPy bodies, so the cache must be told of the compiled ones.
PRIMITIVES = [value for name, value in vars(intrinsics).items() if not name.startswith("__")]

_registered: set[Callable[..., Any]] = set()


def _register(function: Callable[..., Any], body: Callable[..., Any]) -> None:
    counts = numba_private.reference_counts("uncounted" not in vars(function))
    options = {**OPTIONS, **counts, "forceinline": function in rule.always_inlined}
    overload(function, jit_options=options, strict=False)(lambda *arguments, **keywords: body)
    _registered.add(function)


def kernel(function: Callable[..., Any], label: str = "", allocates: bool = True) -> Any:
    """`function`, compiled at its first call. `label` tells apart closures of one function.

    Calls cost less if it neither makes nor returns an array, which `allocates=False` promises.
    """
    if numba.config.DISABLE_JIT:
        raise ZodiacError(
            "NUMBA_DISABLE_JIT is set, and this needs compiled code: unset it, or play with "
            'backend="numpy" and agents of your own'
        )
    with numba_private.global_compiler_lock:
        for waiting in rule.compiled_bodies.keys() - _registered:
            _register(waiting, rule.compiled_bodies[waiting])
    function.__qualname__ = f"{function.__name__}_{label}"
    options = {**OPTIONS, "nogil": True, **numba_private.reference_counts(allocates)}
    dispatcher = numba.njit(**options)(function)
    numba_private.keep_on_disk(dispatcher, KernelCache(function, options, PRIMITIVES))
    return dispatcher
