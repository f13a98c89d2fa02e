"""Blocks of 64 floats as one value in compiled code.

LLVM keeps a block in whatever vector registers the processor has, on x86 and ARM alike. Left to
itself it would store a layer's sums after every input, which costs more than adding them.
"""

import math
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

from zodiac_env.core.compiled.numba_private import processor

LANES = 64  # fits the registers of AVX2 and NEON, with some to spare
CACHE_LINE = 64  # bytes
VECTOR, INDEX = ir.VectorType(ir.FloatType(), LANES), ir.IntType(32)
HALVES = ir.VectorType(ir.HalfType(), LANES)
ZEROS, FUSED = VECTOR(None), ["contract"]


class BlockType(types.Type):
    def __init__(self) -> None:
        super().__init__("block")


BLOCK = BlockType()
register_model(BlockType)(lambda manager, kind: models.PrimitiveModel(manager, kind, VECTOR))


def padded(size: int) -> int:
    return -(-size // LANES) * LANES


def aligned_zeros(*shape: int, dtype: type = np.float32) -> np.ndarray:
    """It starts on a cache line, so that no load straddles two."""
    size = math.prod(shape)
    room: np.ndarray = np.zeros(size + CACHE_LINE, dtype)
    start = -room.ctypes.data % CACHE_LINE // room.itemsize
    return room[start : start + size].reshape(shape)


def _address(context: Any, builder: Any, signature: Any, arguments: Any, kind: Any = VECTOR) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.bitcast(builder.gep(array.data, [arguments[1]]), kind.as_pointer())


def _lanes(builder: Any, vector: Any, indices: Any) -> Any:
    order = ir.VectorType(INDEX, len(indices))(list(indices))
    return builder.shuffle_vector(vector, vector, order)


@intrinsic
def load(typing: Any, array: Any, at: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4)

    return BLOCK(array, types.int64), build


@intrinsic
def load_halves(typing: Any, array: Any, at: Any) -> Any:
    """From float16, which Numba lacks, held as uint16."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        halves = builder.load(_address(context, builder, signature, arguments, HALVES), align=2)
        system, _, features = processor()
        if system.startswith("x86") and "+f16c" not in features:
            return _widened_by_shifts(builder, halves)
        return builder.fpext(halves, VECTOR)

    return BLOCK(array, types.int64), build


def _widened_by_shifts(builder: Any, halves: Any) -> Any:
    """Without F16C, as in many virtual machines, LLVM would call a routine that Numba lacks."""
    shorts, words = (ir.VectorType(ir.IntType(bits), LANES) for bits in (16, 32))
    moved = builder.shl(builder.sext(builder.bitcast(halves, shorts), words), words(13))
    small = builder.bitcast(builder.and_(moved, words(~0x7000_0000)), VECTOR)
    return builder.fmul(small, VECTOR(2.0 ** (127 - 15)))  # the two exponents' biases


@intrinsic
def store(typing: Any, array: Any, at: Any, block: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=4)
        return context.get_dummy_value()

    return types.none(array, types.int64, BLOCK), build


@intrinsic
def repeated(typing: Any, number: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _lanes(builder, builder.insert_element(ZEROS, arguments[0], INDEX(0)), [0] * LANES)

    return BLOCK(types.float32), build


@intrinsic
def multiply_add(typing: Any, total: Any, left: Any, right: Any) -> Any:
    """`total + left * right`"""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.fadd(arguments[0], builder.fmul(*arguments[1:], flags=FUSED), flags=FUSED)

    return BLOCK(BLOCK, BLOCK, BLOCK), build


@intrinsic
def relu(typing: Any, block: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", arguments[0], ZEROS), arguments[0], ZEROS)

    return BLOCK(BLOCK), build


@intrinsic
def nonzero(typing: Any, block: Any) -> Any:
    """A bit for each lane that is not zero."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.bitcast(builder.fcmp_ordered("!=", arguments[0], ZEROS), ir.IntType(LANES))

    return types.int64(BLOCK), build


@intrinsic
def summed(typing: Any, block: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector = arguments[0]
        while (half := vector.type.count // 2) > 0:
            low, high = (_lanes(builder, vector, range(at, at + half)) for at in (0, half))
            vector = builder.fadd(low, high)
        return builder.extract_element(vector, INDEX(0))

    return types.float32(BLOCK), build
