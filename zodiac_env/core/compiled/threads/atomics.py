"""What threads need in compiled code and Numba lacks: atomic words, and calls by address."""

import os
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from zodiac_env.core.compiled.numba_private import cgutils

WORD, ORDER = ir.IntType(64), "seq_cst"
TASK = ir.FunctionType(WORD, [WORD] * 3)  # (packed arguments, start, stop)

offer_core = types.ExternalFunction(
    "SwitchToThread" if os.name == "nt" else "sched_yield", types.int32()
)


def _cell(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    kind = signature.args[0]
    table = context.make_array(kind)(context, builder, arguments[0])
    return cgutils.get_item_pointer(context, builder, kind, table, arguments[1:3])


@intrinsic
def read(typing: Any, table: Any, row: Any, column: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load_atomic(_cell(context, builder, signature, arguments), ORDER, 8)

    return types.int64(table, types.int64, types.int64), build


@intrinsic
def add(typing: Any, table: Any, row: Any, column: Any, amount: Any) -> Any:
    """Returns what the cell held before."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        cell = _cell(context, builder, signature, arguments)
        return builder.atomic_rmw("add", cell, arguments[3], ORDER)

    return types.int64(table, types.int64, types.int64, types.int64), build


@intrinsic
def exchange(typing: Any, table: Any, row: Any, column: Any, old: Any, new: Any) -> Any:
    """Write `new` if the cell holds `old`, and say whether it did."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        cell = _cell(context, builder, signature, arguments)
        return builder.extract_value(builder.cmpxchg(cell, *arguments[3:], ORDER), 1)

    return types.boolean(table, *[types.int64] * 4), build


@intrinsic
def as_task(typing: Any, loop: Any, arguments: Any) -> Any:
    """Two addresses with which `run_task` calls `loop(start, stop, *arguments)` on any thread.

    `loop` is the address of a function's C wrapper. The pair is good until the caller returns.
    """

    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        packed = cgutils.alloca_once_value(builder, cgutils.pack_struct(builder, values))
        task = ir.Function(builder.module, TASK, builder.module.get_unique_name("task"))
        task.linkage = "internal"
        inside = ir.IRBuilder(task.append_basic_block())
        found = inside.load(inside.inttoptr(task.args[0], packed.type))
        rest = cgutils.unpack_tuple(inside, inside.extract_value(found, 1), len(arguments))
        kind = ir.FunctionType(WORD, [WORD, WORD, *(value.type for value in rest)])
        callee = inside.inttoptr(inside.extract_value(found, 0), kind.as_pointer())
        inside.ret(inside.call(callee, [*task.args[1:], *rest]))
        addresses = [builder.ptrtoint(pointer, WORD) for pointer in (task, packed)]
        return context.make_tuple(builder, signature.return_type, addresses)

    return types.UniTuple(types.int64, 2)(types.int64, arguments), build


@intrinsic
def run_task(typing: Any, task: Any, packed: Any, start: Any, stop: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.call(builder.inttoptr(values[0], TASK.as_pointer()), values[1:])

    return types.int64(*[types.int64] * 4), build
