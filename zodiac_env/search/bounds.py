"""PUCT's choice among a node's edges, eight at a time. Only compiled."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from zodiac_env.core.compiled.numba_private import cgutils
from zodiac_env.search.lanes import INDEX, address, folded, spread

WIDTH = 8  # so the arrays must reach this far past their last edge
FLOATS, PLACES = ir.VectorType(ir.FloatType(), WIDTH), ir.VectorType(INDEX, WIDTH)


@intrinsic
def highest_bound(
    typing: Any, q: Any, pull: Any, first: Any, count: Any, reach: Any, guess: Any
) -> Any:
    """The first index with the highest `q + reach * pull`, with `guess` for a NaN in `q`."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first, count, reach, guess = arguments[2:]
        reach, guess = spread(builder, reach, WIDTH), spread(builder, guess, WIDTH)
        ends = spread(builder, builder.trunc(count, INDEX), WIDTH)
        tops = cgutils.alloca_once_value(builder, FLOATS(float("-inf")))
        places = cgutils.alloca_once_value(builder, PLACES(0))
        with cgutils.for_range_slice(builder, count.type(0), count, count.type(WIDTH)) as (at, _):
            start = builder.add(first, at)
            means, pulls = (
                builder.load(address(context, builder, kind, array, start, FLOATS), align=4)
                for kind, array in zip(signature.args, arguments[:2], strict=False)
            )
            means = builder.select(builder.fcmp_unordered("uno", means, means), guess, means)
            bounds = builder.fadd(means, builder.fmul(reach, pulls))
            here = spread(builder, builder.trunc(at, INDEX), WIDTH)
            here = builder.add(here, PLACES(list(range(WIDTH))))
            higher = builder.fcmp_ordered(">", bounds, builder.load(tops))
            higher = builder.and_(higher, builder.icmp_signed("<", here, ends))
            builder.store(builder.select(higher, bounds, builder.load(tops)), tops)
            builder.store(builder.select(higher, here, builder.load(places)), places)

        def larger(left: Any, right: Any) -> Any:
            return builder.select(builder.fcmp_ordered(">", left, right), left, right)

        def earlier(left: Any, right: Any) -> Any:
            return builder.select(builder.icmp_signed("<", left, right), left, right)

        top = spread(builder, folded(builder, builder.load(tops), larger), WIDTH)
        is_top = builder.fcmp_ordered("==", builder.load(tops), top)
        best = folded(builder, builder.select(is_top, builder.load(places), ends), earlier)
        return builder.add(first, builder.zext(best, first.type))

    whole, real = types.uint64, types.float32
    return whole(q, pull, whole, whole, real, real), build
