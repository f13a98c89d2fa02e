"""Every use of Numba's private API, so that a new Numba has one file to break."""

import contextlib
import pickle
from typing import Any

from numba.core import cgutils
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

__all__ = ["cgutils", "global_compiler_lock"]


def reference_counts(kept: bool) -> dict[str, bool]:
    """The compiler's option. Code without them can neither make nor return an array."""
    return {"_nrt": kept}


def processor() -> tuple[str, str, str]:
    """What code is compiled for: the system, the processor, and features such as "+avx2,-sha"."""
    return cpu_target.target_context.codegen().magic_tuple()


def c_address(dispatcher: Any, signature: Any) -> int:
    """Where the version with this signature can be called as a C function."""
    compiled = dispatcher.overloads[signature]
    return compiled.library.get_pointer_to_function(compiled.fndesc.llvm_cfunc_wrapper_name)


def keep_on_disk(dispatcher: Any, cache: Any) -> None:
    """Have Numba use a `KernelCache`. If its API has changed, it compiles in every process."""

    def load(signature: Any, context: Any = None, *_: Any, **__: Any) -> Any:
        with contextlib.suppress(Exception):
            context.refresh()
            return rebuild(context, *pickle.loads(cache.read(signature)))

    def save(signature: Any, compiled: Any = None, *_: Any, **__: Any) -> None:
        with contextlib.suppress(Exception):
            if not compiled.library.has_dynamic_globals:
                cache.write(signature, dumps(reduce(compiled)))

    with contextlib.suppress(ImportError, AttributeError):
        from numba.core.compiler import CompileResult
        from numba.core.serialize import dumps

        rebuild, reduce = CompileResult._rebuild, CompileResult._reduce
        dispatcher._cache.load_overload, dispatcher._cache.save_overload = load, save
