"""A linear layer for observations, whose numbers are mostly zero. Quicker than BLAS on a CPU."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from zodiac_env.core.compiled.jit import kernel
from zodiac_env.search import lanes
from zodiac_env.search.lanes import LANES

Array = np.ndarray
Rows = tuple[Array, Array, Array]  # where each row's entries end, their columns and their numbers


@kernel
def _compressed(inputs: Array) -> tuple[Rows, Rows]:
    """The numbers that are not zero: by rows, and by columns."""
    (rows, width), flat, count = inputs.shape, inputs.reshape(-1), 0
    places, whole = np.empty(flat.size + LANES, np.uint32), flat.size - flat.size % LANES
    for at in range(0, whole, LANES):
        count = lanes.list_bits(places, count, lanes.nonzero(lanes.load(flat, at)), at)
    for at in range(whole, flat.size):
        places[count], count = at, count + (flat[at] != 0)
    numbers, (owners, columns) = flat[places[:count]], np.divmod(places[:count], np.uint32(width))
    ends, column_ends = np.zeros(rows, np.int64), np.zeros(width + 1, np.int64)
    for at in range(count):
        ends[owners[at]] += 1
        column_ends[columns[at] + 1] += 1
    column_ends, order = np.cumsum(column_ends), np.empty(count, np.int64)
    for at in range(count):
        order[column_ends[columns[at]]] = at
        column_ends[columns[at]] += 1
    return (np.cumsum(ends), columns, numbers), (column_ends[:-1], owners[order], numbers[order])


@kernel
def _product(sparse: Rows, dense: Array, bias: Array) -> Array:
    """`sparse @ dense + bias`, a block of columns at a time, whose sums stay in registers."""
    (ends, columns, numbers), width = sparse, len(bias)
    product, whole = np.empty((len(ends), width), np.float32), width - width % LANES
    source, target = dense.reshape(-1), product.reshape(-1)
    block = np.empty(len(dense) * LANES, np.float32)  # as rows far apart would share cache sets
    for at in range(0, whole, LANES):
        for row in range(len(dense)):
            lanes.store(block, row * LANES, lanes.load(source, row * width + at))
        for row in range(len(ends)):
            total = lanes.load(bias, at)
            for entry in range(np.uint64(ends[row - 1] if row else 0), np.uint64(ends[row])):
                other = lanes.load(block, LANES * np.int64(columns[entry]))
                total = lanes.multiply_add(total, lanes.repeated(numbers[entry]), other)
            lanes.store(target, row * width + at, total)
    for row in range(len(ends) if whole < width else 0):
        product[row, whole:] = bias[whole:]
        for entry in range(ends[row - 1] if row else 0, ends[row]):
            for unit in range(whole, width):
                product[row, unit] += numbers[entry] * dense[columns[entry], unit]
    return product


class _SparseLinear(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: tuple[Rows, Rows], weight: Tensor, bias: Tensor) -> Tensor:
        by_rows, context.by_columns = inputs
        return torch.from_numpy(_product(by_rows, weight.T.contiguous().numpy(), bias.numpy()))

    @staticmethod
    def backward(context: Any, slopes: Tensor) -> tuple[None, Tensor, Tensor]:
        nothing = np.zeros(slopes.shape[1], np.float32)
        total = _product(context.by_columns, slopes.contiguous().numpy(), nothing)
        return None, torch.from_numpy(total).T, slopes.sum(0)


def sparse_linear(inputs: Tensor, *layers: nn.Module) -> list[Tensor]:
    """Each layer's outputs for the same inputs."""
    if not inputs.is_cpu or inputs.requires_grad or torch.is_autocast_enabled("cpu"):
        return [layer(inputs) for layer in layers]
    entries = _compressed(inputs.contiguous().numpy())
    return [_SparseLinear.apply(entries, layer.weight, layer.bias) for layer in layers]
