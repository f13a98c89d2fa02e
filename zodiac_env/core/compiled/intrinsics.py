"""What the primitives in `rule` compile to for one game."""

import functools
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, overload

from zodiac_env.core import rule
from zodiac_env.core.compiled.numba_private import cgutils, processor

compiles = functools.partial(overload, jit_options={"forceinline": True}, strict=False)
OF_A_WORD = types.int64(types.int64)
CACHE_LINE = 64  # bytes
BIT, BYTE, LANE, WORD = (ir.IntType(width) for width in (1, 8, 32, 64))


@compiles(rule.where)
def _where(condition: Any, yes: Any, no: Any) -> Any:
    return lambda condition, yes, no: yes if condition else no


@compiles(rule.anywhere)
def _anywhere(condition: Any) -> Any:
    return lambda condition: bool(condition)


@compiles(rule.when)
def _when(condition: Any, effect: Any, g: Any, *arguments: Any) -> Any:
    def run(condition: Any, effect: Any, g: Any, *arguments: Any) -> None:
        if condition:
            effect(g, *arguments)

    return run


@compiles(rule.value_when)
def _value_when(condition: Any, function: Any, *arguments: Any) -> Any:
    return lambda condition, function, *arguments: function(*arguments) if condition else 0


@compiles(rule.lookup)
def _lookup(table: Any, index: Any) -> Any:
    return lambda table, index: table[np.uint64(index)]


@intrinsic
def _population(typing: Any, bits: Any) -> Any:
    return OF_A_WORD, lambda context, builder, signature, words: builder.ctpop(*words)


@intrinsic
def _trailing_zeros(typing: Any, bits: Any) -> Any:
    return OF_A_WORD, lambda context, builder, signature, words: builder.cttz(*words, BIT(0))


@compiles(rule.count_bits)
def _count_bits(bits: Any) -> Any:
    return lambda bits: _population(bits)


@compiles(rule.lowest_bit)
def _lowest_bit(bits: Any) -> Any:
    return lambda bits: _trailing_zeros(bits)


@intrinsic
def _deposit(typing: Any, source: Any, places: Any) -> Any:
    """x86's PDEP: the source's low bits, moved in order to the set bits of `places`."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind = ir.FunctionType(WORD, [WORD, WORD])
        pdep = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.bmi.pdep.64")
        return builder.call(pdep, arguments)

    return types.int64(types.int64, types.int64), build


@compiles(rule.nth_bit)
def _nth_bit(bits: Any, n: Any) -> Any:
    if "+bmi2" in processor()[2].split(","):
        return lambda bits, n: _trailing_zeros(_deposit(1 << n, bits) | -1 << 63)
    return lambda bits, n: rule.nth_bit_by_halving(bits, n)


def _vector_store(width: Any, lane: ir.IntType) -> Any:
    """A store of a word's first `width` lanes, a byte each, as a few SIMD instructions."""
    if not isinstance(width, types.IntegerLiteral):
        return None
    size, lanes = width.literal_value, 64 // lane.width

    @intrinsic
    def store(typing: Any, out: Any, at: Any, word: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            row, offset, value = arguments
            vector = builder.bitcast(value, ir.VectorType(lane, lanes))
            vector = builder.zext(vector, ir.VectorType(BYTE, lanes))
            first = ir.Constant(ir.VectorType(LANE, size), list(range(size)))
            vector = builder.shuffle_vector(vector, vector, first)
            target = builder.bitcast(builder.gep(row, [offset]), vector.type.as_pointer())
            builder.store(vector, target, align=1)
            return context.get_dummy_value()

        return types.none(out, types.int64, types.int64), build

    return lambda out, at, word, width: store(out, at, word)


@compiles(rule.write_bits, prefer_literal=True)
def _write_bits(out: Any, at: Any, word: Any, width: Any) -> Any:
    return _vector_store(width, BIT)


@compiles(rule.write_bytes, prefer_literal=True)
def _write_bytes(out: Any, at: Any, word: Any, width: Any) -> Any:
    return _vector_store(width, BYTE)


@intrinsic
def row_of(typing: Any, table: Any, index: Any) -> Any:
    """A bare pointer to a row of a C-ordered table of bytes, which costs no reference count."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(signature.args[0])(context, builder, arguments[0])
        width = cgutils.unpack_tuple(builder, array.shape)[1]
        return builder.gep(array.data, [builder.mul(arguments[1], width)])

    return types.CPointer(types.uint8)(table, types.int64), build


@intrinsic(prefer_literal=True)
def scratch(typing: Any, size: Any) -> Any:
    """A pointer to `size` (a constant) 16-bit integers on the stack, with nothing in them yet."""
    if not isinstance(size, types.IntegerLiteral):
        return None

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        with builder.goto_entry_block():
            return builder.alloca(ir.IntType(16), size.literal_value)

    return types.CPointer(types.int16)(size), build


@intrinsic
def prefetch(typing: Any, array: Any, index: Any) -> Any:
    """Start bringing an item of an array into the processor's cache. Any index is safe."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        first = builder.bitcast(builder.gep(data, [arguments[1]]), BYTE.as_pointer())
        kind = ir.FunctionType(ir.VoidType(), [first.type, LANE, LANE, LANE])
        hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        to_read, nearest_cache, not_code = LANE(0), LANE(3), LANE(1)
        size = context.get_abi_sizeof(context.get_data_type(array.dtype))
        for offset in (*range(0, size - 1, CACHE_LINE), size - 1):
            builder.call(
                hint, [builder.gep(first, [WORD(offset)]), to_read, nearest_cache, not_code]
            )
        return context.get_dummy_value()

    return types.none(array, types.int64), build
