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

from zodiac_env.core.compiled.numba_private import cgutils, processor

LANES = 64  # fits the registers of AVX2 and NEON, with some to spare
CACHE_LINE = 64  # bytes
VECTOR, INDEX = ir.VectorType(ir.FloatType(), LANES), ir.IntType(32)
HALVES = ir.VectorType(ir.HalfType(), LANES)
ZEROS, FUSED = VECTOR(None), ["contract"]
_BITS = np.arange(256)[:, None] >> np.arange(8) & 1
PLACES_BY_BYTE = np.argsort(1 - _BITS, kind="stable").astype(np.uint8)  # its set bits' come first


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


def address(context: Any, builder: Any, array_type: Any, array: Any, at: Any, kind: Any) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [at]), kind.as_pointer())


def _address(context: Any, builder: Any, signature: Any, arguments: Any, kind: Any = VECTOR) -> Any:
    return address(context, builder, signature.args[0], arguments[0], arguments[1], kind)


def chosen(builder: Any, vector: Any, indices: Any) -> Any:
    order = ir.VectorType(INDEX, len(indices))(list(indices))
    return builder.shuffle_vector(vector, vector, order)


def spread(builder: Any, number: Any, width: int) -> Any:
    zeros = ir.VectorType(number.type, width)(None)
    return chosen(builder, builder.insert_element(zeros, number, INDEX(0)), [0] * width)


def folded(builder: Any, vector: Any, combine: Any) -> Any:
    """All lanes combined, by halves."""
    while (half := vector.type.count // 2) > 0:
        vector = combine(*(chosen(builder, vector, range(at, at + half)) for at in (0, half)))
    return builder.extract_element(vector, INDEX(0))


@intrinsic
def load(typing: Any, array: Any, at: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4)

    return BLOCK(array, types.int64), build


@intrinsic
def load_halves(typing: Any, array: Any, at: Any) -> Any:
    """From float16, which Numba lacks, held as uint16; or from uint32 that `paired` made."""
    if array.dtype == types.uint32:
        return BLOCK(array, types.int64), _load_pairs

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        halves = builder.load(_address(context, builder, signature, arguments, HALVES), align=2)
        system, _, features = processor()
        if system.startswith("x86") and "+f16c" not in features:
            return _widened_by_shifts(builder, halves)
        return builder.fpext(halves, VECTOR)

    return BLOCK(array, types.int64), build


def paired(blocks: np.ndarray) -> np.ndarray:
    """Floats as bfloat16, two to a word. A shift widens those, in half the time of float16."""
    words = np.ascontiguousarray(blocks, np.float32).view(np.uint32).reshape(-1, 2, LANES // 2)
    rounded = (words + 0x8000) & 0xFFFF_0000
    return (rounded[:, 0] >> 16 | rounded[:, 1]).ravel()


def _load_pairs(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    (array, at), words = arguments, ir.VectorType(INDEX, LANES // 2)
    place = address(context, builder, signature.args[0], array, builder.lshr(at, at.type(1)), words)
    both = builder.load(place, align=4)
    halves = builder.shl(both, words(16)), builder.and_(both, words(-0x1_0000))
    order = ir.VectorType(INDEX, LANES)(list(range(LANES)))
    return builder.bitcast(builder.shuffle_vector(*halves, order), VECTOR)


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
        return spread(builder, arguments[0], LANES)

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
def list_bits(typing: Any, array: Any, count: Any, bits: Any, first: Any) -> Any:
    """Append `first` + each set bit's index to `count` uint32, and give their new number.

    It takes no branch, as none could be foreseen, and writes up to 8 numbers too many.
    """

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array, count, bits, first = arguments
        row, wide = ir.VectorType(ir.IntType(8), 8), ir.VectorType(INDEX, 8)
        table = cgutils.make_bytearray(PLACES_BY_BYTE.tobytes())
        table = context.insert_unique_const(builder.module, "places_by_byte", table)
        table, firsts = builder.bitcast(table, row.as_pointer()), builder.trunc(first, INDEX)
        for shift in range(0, LANES, 8):
            byte = builder.and_(builder.lshr(bits, bits.type(shift)), bits.type(255))
            places = builder.zext(builder.load(builder.gep(table, [byte]), align=1), wide)
            places = builder.add(places, builder.add(spread(builder, firsts, 8), wide(shift)))
            end = address(context, builder, signature.args[0], array, count, wide)
            builder.store(places, end, align=4)
            count = builder.add(count, builder.ctpop(byte))
        return count

    return types.int64(array, types.int64, types.int64, types.int64), build


@intrinsic
def summed(typing: Any, block: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return folded(builder, arguments[0], builder.fadd)

    return types.float32(BLOCK), build
