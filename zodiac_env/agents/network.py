"""The two network shapes, run without torch. `training.networks` has their torch twins."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from zodiac_env.core.game import Game
from zodiac_env.support.archive import Arrays


def _skipping_zeros(inputs: np.ndarray, matrix: np.ndarray, bias: np.ndarray) -> np.ndarray:
    """`inputs @ matrix + bias`. Most inputs and most ReLUs are zero, so this beats BLAS."""
    outputs = np.empty((len(inputs), len(bias)), np.float32)
    live = np.empty(inputs.shape[1] + 1, np.uint64)
    for row in range(len(inputs)):
        count = 0
        for i in range(inputs.shape[1]):
            live[count] = i
            count += inputs[row, i] != 0
        for j in range(len(bias)):
            outputs[row, j] = bias[j]
        # Four inputs at a time, since storing the sums costs more than adding them.
        for first in range(0, count - 3, 4):
            a, b, c, d = live[first], live[first + 1], live[first + 2], live[first + 3]
            w, x, y, z = inputs[row, a], inputs[row, b], inputs[row, c], inputs[row, d]
            for j in range(len(bias)):
                total = outputs[row, j] + w * matrix[a, j] + x * matrix[b, j]
                outputs[row, j] = total + y * matrix[c, j] + z * matrix[d, j]
        for i in live[count - count % 4 : count]:
            value = inputs[row, i]
            for j in range(len(bias)):
                outputs[row, j] += value * matrix[i, j]
    return outputs


@functools.cache
def _compiled(function: Callable[..., Any]) -> Any:
    from zodiac_env.core.compiled.jit import kernel

    return kernel(function)


def describe_actions(game: type[Game], observations: np.ndarray) -> tuple[np.ndarray, ...]:
    """`ActionFeatures.describe`, of observations as floats."""
    assert game.action_features is not None
    return _compiled(game.action_features.describe)(game.observation.integers(observations))


def _relu(values: np.ndarray) -> np.ndarray:
    return np.maximum(values, 0, out=values)


class Network:
    """Gives (n, actions) logits and (n,) values. Weights come with torch's names and shapes."""

    def __init__(self, weights: Arrays, game: type[Game]) -> None:
        self._game = game
        self._depth = sum(name.startswith("layers.") for name in weights) // 2
        self._layers = {
            name: (
                np.ascontiguousarray(weights[f"{name}.weight"].T),
                weights[f"{name}.bias"].copy(),
            )
            for name in {key.rpartition(".")[0] for key in weights}
        }

    def __call__(self, observations: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if self._game.action_features is not None:
            return self._by_action(observations)
        hidden = observations
        for layer in range(self._depth):
            hidden = _relu(self._sparse(f"layers.{layer}", hidden))
        return self._sparse("actions", hidden), self._dense("value", hidden)[:, 0]

    def _dense(self, name: str, inputs: np.ndarray) -> np.ndarray:
        matrix, bias = self._layers[name]
        outputs = inputs @ matrix
        outputs += bias
        return outputs

    def _sparse(self, name: str, inputs: np.ndarray) -> np.ndarray:
        matrix, bias = self._layers[name]
        if bias.ndim != 1 or matrix.shape != (inputs.shape[1], len(bias)):
            raise ValueError(f"layer {name} does not fit its inputs")
        return _compiled(_skipping_zeros)(inputs, matrix, bias)

    def _by_action(self, observations: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        contexts, rows, places = describe_actions(self._game, observations)
        summaries = self._dense("context", _relu(self._dense("summary", contexts)))
        hidden = self._dense("layers.0", rows)
        hidden += summaries.take(places // self._game.actions, axis=0)
        for layer in range(1, self._depth):
            hidden = self._dense(f"layers.{layer}", _relu(hidden))
        logits = np.zeros((len(observations), self._game.actions), np.float32)
        logits.ravel()[places] = self._dense("actions", _relu(hidden)).reshape(len(places))
        return logits, self._dense("value", _relu(self._dense("critic", contexts)))[:, 0]
