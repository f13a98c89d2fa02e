"""The shapes of our networks, which are read off their weights.

A flat network has `layers.N`, `actions` and `value`. With a `gate`, its first layer is the ReLU of
`layers.0` times that. One that scores by action also has `summary`, `context` and `critic`. Either
may have `by_sign`: for each sign, what is added to one layer when the seat observes it as its own.
"""

from collections.abc import Mapping
from itertools import pairwise

import numpy as np

from zodiac_env.core.game import Game
from zodiac_env.core.signs import SIGNS

Weights = Mapping[str, np.ndarray]
PARTS = ("weight", "bias")


def hidden_widths(weights: Weights) -> list[int]:
    depth = sum(name.startswith("layers.") for name in weights) // 2
    return [np.size(weights.get(f"layers.{layer}.bias", ())) for layer in range(depth)]


def is_gated(weights: Weights) -> bool:
    return "gate.weight" in weights


def is_by_sign(weights: Weights) -> bool:
    return "by_sign.weight" in weights


def signs_layer(by_action: bool, depth: int) -> str:
    """The one that `by_sign` adds to."""
    return "context" if by_action else "layers.1" if depth > 1 else "actions"


def for_sign(weights: Weights, sign: int) -> Weights:
    """Without `by_sign`: the network of a seat that observes this sign, or none for 12."""
    shared = {name: array for name, array in weights.items() if not name.startswith("by_sign.")}
    if is_by_sign(weights) and sign < len(SIGNS):
        layer = signs_layer("context.weight" in weights, len(hidden_widths(weights)))
        for part in PARTS:
            shared[f"{layer}.{part}"] = (
                weights[f"{layer}.{part}"] + weights[f"by_sign.{part}"][sign]
            )
    return shared


def has_layers(weights: Weights, sizes: Mapping[str, tuple[int, ...]]) -> bool:
    """Whether each named layer has a matrix of that shape, outputs first, and a bias to suit."""
    return all(
        min(shape) > 0
        and np.shape(weights.get(f"{name}.weight", ())) == shape
        and np.shape(weights.get(f"{name}.bias", ())) == shape[:-1]
        for name, shape in sizes.items()
    )


def is_network_for(game: type[Game], weights: Weights) -> bool:
    """Whether they have the shapes that compiled code takes on trust."""
    if not (hidden := hidden_widths(weights)):
        return False
    inputs = game.observation.size
    sizes: dict[str, tuple[int, ...]] = {
        "actions": (game.actions, hidden[-1]),
        "value": (1, hidden[-1]),
    }
    if game.action_features:
        _, context, inputs = game.action_features
        summary, critic = (np.size(weights.get(f"{n}.bias", ())) for n in ("summary", "critic"))
        sizes = {"actions": (1, hidden[-1]), "summary": (summary, context), "value": (1, critic)}
        sizes |= {"critic": (critic, context), "context": (hidden[0], summary)}
    sizes |= {f"layers.{at}": pair[::-1] for at, pair in enumerate(pairwise([inputs, *hidden]))}
    if is_gated(weights):
        sizes["gate"] = (0,) if game.action_features else sizes["layers.0"]
    if is_by_sign(weights):
        own = sizes[signs_layer(bool(game.action_features), len(hidden))]
        sizes["by_sign"] = len(game.observation.own_sign), *own
    return has_layers(weights, sizes)
