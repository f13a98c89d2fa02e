"""A linear layer for observations, whose numbers are mostly zero. Quicker than BLAS on a CPU."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from zodiac_env.core.compiled.jit import kernel

Array = np.ndarray


@kernel
def _places(inputs: Array) -> Array:
    """The row and column of each number that is not zero."""
    places, count = np.empty((inputs.size + 1, 2), np.uint32), 0
    for row in range(len(inputs)):
        for column in range(inputs.shape[1]):
            if inputs[row, column] != 0:
                places[count, 0], places[count, 1] = row, column
                count += 1
    return places[:count]


@kernel
def _add_rows(inputs: Array, places: Array, source: Array, target: Array, into: int) -> None:
    """`target += inputs @ source`, or with `into` 1 the same of the inputs transposed."""
    for place in places:
        factor, to, row = inputs[place[0], place[1]], place[into], place[1 - into]
        for unit in range(source.shape[1]):
            target[to, unit] += factor * source[row, unit]


class _SparseLinear(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, inputs: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        context.inputs = numbers = inputs.contiguous().numpy()
        context.places, outputs = _places(numbers), bias.repeat(len(inputs), 1)
        _add_rows(numbers, context.places, weight.T.contiguous().numpy(), outputs.numpy(), 0)
        return outputs

    @staticmethod
    def backward(context: Any, slopes: Tensor) -> tuple[None, Tensor, Tensor]:
        total = slopes.new_zeros(context.inputs.shape[1], slopes.shape[1])
        _add_rows(context.inputs, context.places, slopes.contiguous().numpy(), total.numpy(), 1)
        return None, total.T, slopes.sum(0)


def sparse_linear(layer: nn.Module, inputs: Tensor) -> Tensor:
    if not inputs.is_cpu or inputs.requires_grad or torch.is_autocast_enabled("cpu"):
        return layer(inputs)
    return _SparseLinear.apply(inputs, layer.weight, layer.bias)
