"""Runs a graph in JAX."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from jax import lax

from zodiac_env.core.traced.graph import Lane, Node, in_order

MOST_REPEATED = 24  # operations that are cheaper to repeat than their result is to keep


def _converting(dtype: type) -> Callable[[Any], Any]:
    return lambda value: lax.convert_element_type(value, dtype)


OPERATIONS: dict[Any, Any] = {
    "add": lax.add,
    "sub": lax.sub,
    "mul": lax.mul,
    "divide": lax.div,
    "round": lax.round,
    "and": lax.bitwise_and,
    "or": lax.bitwise_or,
    "xor": lax.bitwise_xor,
    "left": lax.shift_left,
    "right": lax.shift_right_logical,
    "signed_right": lax.shift_right_arithmetic,
    "count": lax.population_count,
    "equal": lax.eq,
    "unequal": lax.ne,
    "less": lax.lt,
    "select": lax.select,
    "number": _converting(np.int32),  # of a flag
    "integer": _converting(np.int32),
    "float": _converting(np.float32),
    "bits": lambda value: lax.bitcast_convert_type(value, np.int32),
    "from_bits": lambda value: lax.bitcast_convert_type(value, np.float32),
}
CONSTANTS = {int: np.int32, float: np.float32, bool: np.bool_}


class Program:
    """A function from the input nodes' values to the output lanes'."""

    def __init__(
        self, inputs: Sequence[Node], outputs: Sequence[Lane], most_repeated: float = MOST_REPEATED
    ) -> None:
        self.inputs, self.outputs = inputs, outputs
        self.nodes = in_order(outputs, inputs)
        self._kept = _worth_keeping(self.nodes, outputs, most_repeated)

    def __call__(self, *arguments: Any) -> list[Any]:
        values = dict(zip(self.inputs, arguments, strict=True))

        def value_of(lane: Lane) -> Any:
            return values[lane] if isinstance(lane, Node) else CONSTANTS[type(lane)](lane)

        for each in self.nodes:
            operation = OPERATIONS.get(each.operation, each.operation)
            value = operation(*map(value_of, each.arguments))
            values[each] = kept(value) if each in self._kept else value
        return [value_of(lane) for lane in self.outputs]


def _worth_keeping(nodes: list[Node], outputs: Sequence[Lane], most_repeated: float) -> set[Node]:
    """Those that are used more than once, and would be dear to work out for each use."""
    uses = Counter([*outputs, *(part for each in nodes for part in each.arguments)])
    worth: set[Node] = set()
    made_from: dict[Lane, set[Node]] = {}
    for each in nodes:
        if each.operation in OPERATIONS:
            parts = {each}.union(*(made_from.get(part, ()) for part in each.arguments))
            if uses[each] > 1 and len(parts) > most_repeated:
                worth.add(each)
            else:
                made_from[each] = parts
    return worth


def kept(value: Any) -> Any:
    """The same value, which XLA will now work out only once.

    XLA's CPU compiler makes a kernel for each result, and repeats in it all the cheap operations
    that lead there, barriers or not. It repeats no division, and LLVM sees that this one is by 1.
    """
    if value.dtype == np.float32:
        return value
    number, one = lax.convert_element_type(value, np.int32), np.int32(1)
    number = lax.div(number, lax.bitwise_and(lax.bitwise_or(number, one), one))
    return lax.convert_element_type(number, value.dtype)


def varying(values: Sequence[Any], like: Sequence[Any]) -> list[Any]:
    """The same values, each of which seems to depend on all of `like`.

    Under `shard_map`, a loop may not begin with a constant and go on with a device's own value.
    """
    zero = sum(lax.mul(lax.convert_element_type(other, np.int32), np.int32(0)) for other in like)
    return [value + lax.convert_element_type(zero, value.dtype) for value in values]
