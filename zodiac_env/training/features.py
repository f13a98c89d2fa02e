"""The two network shapes, run without torch. `training.networks` has their torch twins."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from zodiac_env.core.game import Game
from zodiac_env.support.archive import Arrays

ROWS_A_GAME = 12  # a first guess at the legal actions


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


@functools.cache
def _describer(game: type[Game]) -> Any:
    from zodiac_env.core.compiled.jit import kernel

    assert game.action_features is not None
    (describe, context, features), actions = game.action_features, game.actions

    def describe_all(observations: np.ndarray) -> tuple[np.ndarray, ...]:
        games, count = len(observations), 0
        contexts, listed = np.empty((games, context), np.float32), np.empty(actions, np.int16)
        rows = np.empty((ROWS_A_GAME * games + actions, features), np.float32)
        places = np.empty(actions * games, np.int64)
        for index in range(games):
            if count + actions > len(rows):
                rows = np.concatenate((rows, rows))
            for row in range(describe(observations[index], contexts[index], rows[count:], listed)):
                places[count] = actions * index + listed[row]
                count += 1
        return contexts, rows[:count], places[:count]

    return kernel(describe_all, game.name)


def describe_actions(game: type[Game], observations: np.ndarray) -> tuple[np.ndarray, ...]:
    """From observations as floats: contexts, a row for each legal action, and the rows' places.

    A place is `actions * the game's index + action`.
    """
    return _describer(game)(game.observation.integers(observations))


def _relu(values: np.ndarray) -> np.ndarray:
    return np.maximum(values, 0, out=values)


class Network:
    """Gives (n, actions) logits and (n,) values. Weights come with torch's names and shapes."""

    _squashed = False  # as in the first release's pickles

    def __init__(self, weights: Arrays, game: type[Game], squashed: bool = False) -> None:
        self._game, self._squashed = game, squashed
        self._depth = sum(name.startswith("layers.") for name in weights) // 2
        self._layers = {
            name: (
                np.ascontiguousarray(weights[f"{name}.weight"].T),
                weights[f"{name}.bias"].copy(),
            )
            for name in {key.rpartition(".")[0] for key in weights}
        }

    def __call__(self, observations: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        logits, values = (self._by_action if self._game.action_features else self._flat)(
            observations
        )
        return logits, np.tanh(values) if self._squashed else values

    def _flat(self, observations: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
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
