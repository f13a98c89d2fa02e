"""A network's first layer as a table of 8-bit integers, for the search.

Each byte of an observation that is not zero picks a row, by its place and its value, and the rows
are added up as 16-bit integers.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from zodiac_env.core.compiled.numba_private import cgutils
from zodiac_env.core.layout import Layout
from zodiac_env.core.rule import Int, lowest_bit, uncounted_inlined_rule
from zodiac_env.search import lanes
from zodiac_env.search.lanes import LANES, address, aligned_zeros

Array = np.ndarray

WIDTH = 2 * LANES  # units in one pass, whose sums fit the registers of AVX2 and NEON
LARGEST = 127
SUMS, ROW = ir.VectorType(ir.IntType(16), WIDTH), ir.VectorType(ir.IntType(8), WIDTH)
BYTES = ir.VectorType(ir.IntType(8), LANES)


class Embeddings(NamedTuple):
    tables: Array  # (networks, size): a row for each byte's place and value
    scales: Array  # (networks, units) float32
    biases: Array  # (networks, units) float32
    starts: Array  # (places,) uint32: where each place's rows start


_EMPTY = np.zeros((0, 0), np.float32)
NONE = Embeddings(_EMPTY.astype(np.int8), _EMPTY, _EMPTY, np.zeros(0, np.uint32))


def embed(layout: Layout, layers: Sequence[tuple[Array, Array]]) -> Embeddings:
    """From each one's (units, inputs) matrix and its bias."""
    (zero, unit), high = layout.affine, layout.high.astype(np.int64)
    starts, places = np.cumsum([0, *high]), np.repeat(np.arange(layout.size), high)
    steps = (unit[places] * (1 + np.arange(len(places)) - starts[places])).astype(np.float32)
    units = max(-(-len(bias) // WIDTH) * WIDTH for _, bias in layers)
    tables = aligned_zeros(len(layers), units * len(places), dtype=np.int8)
    scales, biases = np.zeros((2, len(layers), units), np.float32)
    for index, (matrix, bias) in enumerate(layers):
        rows = np.zeros((len(places), units), np.float32)
        with np.errstate(all="ignore"):
            rows[:, : len(bias)] = matrix.T[places] * steps[:, None]
            scales[index] = np.maximum(np.abs(rows).max(axis=0) / LARGEST, 1e-30)
            rows = np.rint(rows / scales[index]).astype(np.int8)
            biases[index, : len(bias)] = bias + matrix @ zero
        tables[index] = rows.ravel()
    return Embeddings(tables, scales, biases, (units * starts[:-1]).astype(np.uint32))


@intrinsic
def _nonzero_bytes(typing: Any, array: Any, at: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        place = address(context, builder, signature.args[0], arguments[0], arguments[1], BYTES)
        nonzero = builder.icmp_unsigned("!=", builder.load(place, align=1), BYTES(None))
        return builder.bitcast(nonzero, ir.IntType(LANES))

    return types.int64(array, types.int64), build


@intrinsic
def _sum_rows(typing: Any, table: Any, first: Any, rows: Any, count: Any) -> Any:
    """As two blocks of floats."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        (table, first, rows, count), kinds = arguments, signature.args
        total = cgutils.alloca_once_value(builder, SUMS(None))
        kind = ir.FunctionType(SUMS, [SUMS, SUMS])
        add = cgutils.get_or_insert_function(builder.module, kind, f"llvm.sadd.sat.v{WIDTH}i16")
        with cgutils.for_range(builder, count) as loop:
            at = builder.load(address(context, builder, kinds[2], rows, loop.index, lanes.INDEX))
            at = builder.add(first, builder.zext(at, first.type))
            row = builder.load(address(context, builder, kinds[0], table, at, ROW), align=1)
            row = builder.sext(row, SUMS)
            builder.store(builder.call(add, [builder.load(total), row]), total)
        halves = (range(at, at + LANES) for at in (0, LANES))
        sums = [lanes.chosen(builder, builder.load(total), half) for half in halves]
        floats = [builder.sitofp(each, lanes.VECTOR) for each in sums]
        return context.make_tuple(builder, signature.return_type, floats)

    return types.UniTuple(lanes.BLOCK, 2)(table, types.int64, rows, types.int64), build


@uncounted_inlined_rule
def apply(
    embeddings: Embeddings, which: Int, seen: Array, size: int, units: Int, rows: Array, out: Array
) -> None:
    """`seen` has `size` bytes, and room after them. `rows` is room to list those that count."""
    scales, biases = embeddings.scales[which], embeddings.biases[which]
    starts, count = embeddings.starts, np.uint64(0)
    for at in range(0, size, LANES):
        bits = _nonzero_bytes(seen, at)
        bits &= -1 if size - at >= LANES else (1 << size - at) - 1
        while bits:
            place = np.uint64(at + lowest_bit(bits))
            rows[count] = starts[place] + len(scales) * (seen[place] - 1)
            bits, count = bits & (bits - 1), count + np.uint64(1)
    for at in range(0, units, WIDTH):
        sums = _sum_rows(embeddings.tables[which], at, rows, count)
        for half, start in ((sums[0], at), (sums[1], at + LANES)):
            bias, scale = lanes.load(biases, start), lanes.load(scales, start)
            lanes.store(out, start, lanes.multiply_add(bias, half, scale))
