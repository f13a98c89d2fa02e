"""The two network shapes, run in NumPy. `training.networks` has their torch twins.

Weights go by torch's names and shapes. Each network returns action logits and a value.
"""

import numpy as np

from zodiac_env.agents.archive import Arrays
from zodiac_env.core.game import Game, Items


def _linear(weights: Arrays, name: str, inputs: np.ndarray) -> np.ndarray:
    outputs = inputs @ weights[f"{name}.weight"].T
    outputs += weights[f"{name}.bias"]
    return outputs


def _relu(values: np.ndarray) -> np.ndarray:
    return np.maximum(values, 0, out=values)


def _depth(weights: Arrays) -> int:
    return sum(name.startswith("layers.") for name in weights) // 2


def _flat(weights: Arrays, observations: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    hidden = observations
    for layer in range(_depth(weights)):
        hidden = _relu(_linear(weights, f"layers.{layer}", hidden))
    return _linear(weights, "actions", hidden), _linear(weights, "value", hidden)[:, 0]


def _by_item(weights: Arrays, items: Items, observations: np.ndarray) -> tuple[np.ndarray, ...]:
    """Each layer sees one item beside a summary of the whole position."""
    games, count = len(observations), len(items.inputs)
    padded = np.concatenate([observations, np.zeros((games, 1), np.float32)], axis=1)
    hidden = padded.take(items.inputs, axis=1)
    shared = observations.take(items.shared, axis=1)
    average = np.full(count, 1 / count, np.float32)
    for layer in range(_depth(weights) + 1):
        context = _relu(
            _linear(weights, f"summaries.{layer}", np.concatenate([shared, average @ hidden], 1))
        )
        if layer < _depth(weights):
            flat = hidden.reshape(games * count, -1) @ weights[f"layers.{layer}.weight"].T
            hidden = flat.reshape(games, count, -1)
            bias = _linear(weights, f"contexts.{layer}", context) + weights[f"layers.{layer}.bias"]
            hidden += bias[:, None]
            _relu(hidden)
    logits = _linear(weights, "actions", hidden.reshape(games * count, -1))
    by_kind = logits.reshape(games, count, -1).transpose(0, 2, 1).reshape(games, -1)
    return by_kind, _linear(weights, "value", context)[:, 0]


def forward(weights: Arrays, game: type[Game], observations: np.ndarray) -> tuple[np.ndarray, ...]:
    """(n, actions) logits and (n,) values for float32 observations."""
    if game.items is not None:
        return _by_item(weights, game.items, observations)
    return _flat(weights, observations)
