"""Dense layers for one position at a time, inside compiled code.

Most inputs and most ReLUs are zero, so a layer adds up the rows of the others. An output layer is
stored by output, so that only the legal actions' logits need be worked out.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from zodiac_env.core.rule import Int, uncounted_inlined_rule, uncounted_rule
from zodiac_env.search import lanes
from zodiac_env.search.lanes import LANES, aligned_zeros, padded

Array = np.ndarray

LAYER = np.dtype([(name, np.int64) for name in ("at", "biases_at", "inputs", "outputs")])


class Layers(NamedTuple):
    weights: Array  # (size,) float16, as in a policy's file: loading them is most of the work
    biases: Array  # (size,) float32
    table: Array  # (layers,) LAYER: each one's places in those, and its padded sizes
    live: Array  # (widest,) uint32: room to list the inputs that are not zero

    def shared(self) -> "Layers":
        """The same weights with room of their own, for one thread."""
        return self._replace(live=np.empty_like(self.live))


def pack(layers: Sequence[tuple[Array, Array, bool]], coarse: bool = False) -> Layers:
    """From each layer's (outputs, inputs) matrix, its bias, and whether it is an output layer.

    `coarse` weights have 8 bits of precision in place of 11, and are quicker.
    """
    table, places = np.zeros(len(layers), LAYER), dict[int, int]()
    parts: list[Array] = []
    biases: list[Array] = []
    for index, (matrix, bias, last) in enumerate(layers):
        outputs, inputs = padded(len(bias)), padded(matrix.shape[1])
        if id(matrix) not in places:  # networks that share a layer share it in the cache too
            places[id(matrix)] = index
            table[index] = sum(map(len, parts)), sum(map(len, biases)), inputs, outputs
            whole: Array = np.zeros((outputs, inputs), np.float32 if coarse else np.float16)
            with np.errstate(all="ignore"):
                whole[: len(bias), : matrix.shape[1]] = matrix
            if not last:  # for each block of outputs, a row for each input
                whole = whole.reshape(-1, LANES, inputs).transpose(0, 2, 1)
            parts.append(whole.ravel())
            biases.append(np.concatenate([bias, np.zeros(outputs - len(bias), np.float32)]))
        table[index] = table[places[id(matrix)]]
    parts = [lanes.paired(part) if coarse else part.view(np.uint16) for part in parts]
    weights = np.concatenate(
        parts, out=aligned_zeros(sum(map(len, parts)), dtype=parts[0].dtype.type)
    )
    live = np.zeros(max(table["inputs"]) + LANES, np.uint32)
    return Layers(weights, np.concatenate(biases, dtype=np.float32), table, live)


def named(weights: Mapping[str, Array], name: str, last: bool = False) -> tuple[Array, Array, bool]:
    """One of torch's layers, as `pack` takes it."""
    return weights[f"{name}.weight"], weights[f"{name}.bias"], last


@uncounted_inlined_rule
def _list_live(source: Array, size: Int, live: Array) -> Int:
    count = 0
    for at in range(0, size, LANES):
        count = lanes.list_bits(live, count, lanes.nonzero(lanes.load(source, at)), at)
    return count


@uncounted_inlined_rule
def _add_row(total: Any, layers: Layers, first: Int, source: Array, index: Int) -> Any:
    row = lanes.load_halves(layers.weights, first + LANES * np.int64(index))
    return lanes.multiply_add(total, lanes.repeated(source[np.uint64(index)]), row)


@uncounted_rule
def apply(layers: Layers, index: Int, source: Array, target: Array, rectified: bool) -> None:
    layer, live = layers.table[index], layers.live
    count = _list_live(source, layer.inputs, live)
    for at in range(0, layer.outputs, LANES):
        total, first = lanes.load(layers.biases, layer.biases_at + at), layer.at + at * layer.inputs
        for k in range(count):
            total = _add_row(total, layers, first, source, live[k])
        lanes.store(target, at, lanes.relu(total) if rectified else total)


@uncounted_inlined_rule
def output(layers: Layers, index: Int, source: Array, which: Int) -> float:
    """One output of an output layer."""
    layer, total = layers.table[np.uint64(index)], lanes.repeated(0)
    for at in range(0, layer.inputs, LANES):
        row = lanes.load_halves(layers.weights, layer.at + which * layer.inputs + at)
        total = lanes.multiply_add(total, lanes.load(source, at), row)
    return lanes.summed(total) + layers.biases[np.uint64(layer.biases_at + which)]


@uncounted_inlined_rule
def through(layers: Layers, first: Int, stop: Int, units: Array, row: Int) -> Int:
    """Apply these layers with their ReLUs to a row of `units`, working in rows 0 and 1.

    Returns the row that has the result.
    """
    for index in range(first, stop):
        apply(layers, index, units[row], units[index & 1], True)
        row = index & 1
    return row
