"""The forward pass of our two network shapes, compiled. `training.networks` has them in torch."""

import functools
import math
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from zodiac_env.core.batch import Batch
from zodiac_env.core.compiled.intrinsics import row_of
from zodiac_env.core.compiled.jit import kernel
from zodiac_env.core.game import Game
from zodiac_env.core.rule import (
    Int,
    Setup,
    State,
    lowest_bit,
    uncounted_inlined_rule,
    uncounted_rule,
)
from zodiac_env.search import lanes
from zodiac_env.search.lanes import LANES, aligned_zeros, padded
from zodiac_env.search.layers import Layers, apply, named, output, pack, through
from zodiac_env.search.oracle import pack_oracle
from zodiac_env.search.playouts import has_players

Array = np.ndarray
Weights = Mapping[str, Array]

# A network's layers are its hidden ones from `first` to `stop`, then `actions` and `value`. One
# that scores by action goes on with `summary`, `context` and `critic`.
ACTIONS, VALUE, SUMMARY, CONTEXT, CRITIC = range(5)
NETWORK = np.dtype([("first", np.int64), ("stop", np.int64), ("squashed", np.bool_)], align=True)
INPUT, SHARED, FIRST_HIDDEN = 2, 3, 4  # rows of `Networks.units`, after the two of `through`


class Networks(NamedTuple):
    """A network for each sign, with room to work in. One thread at a time may use it."""

    layers: Layers
    by_sign: Array  # (signs + 1,) NETWORK; the last is for a seat without a sign
    seen: Array  # (1, size) uint8: the observation
    numbers: Array  # (size,) int16: the same
    units: Array  # (5, widest) float32
    rows: Array  # (actions, features) float32, if it scores by action
    listed: Array  # (actions,) int16: those rows' actions
    logits: Array  # (actions,) float32: the answer, of which only the legal ones are set


class Compiled:
    """Packs weights once. Each use gets room of its own, so threads may share it.

    `by_sign` has indices into `weights`. A `squashed` network's value goes through tanh.
    """

    def __init__(
        self, game: type[Game], weights: Sequence[Weights], squashed: Sequence[bool], by_sign: Array
    ) -> None:
        networks = np.zeros(len(weights), NETWORK)
        layers: list[tuple[Array, Array, bool]] = []
        for index, own in enumerate(weights):
            depth = len(hidden_widths(own))
            networks[index] = len(layers), len(layers) + depth, squashed[index]
            layers += [named(own, f"layers.{layer}") for layer in range(depth)]
            layers += [named(own, name, last=True) for name in ("actions", "value")]
            if game.action_features:
                layers += [named(own, name) for name in ("summary", "context", "critic")]
        self._game, self._layers, self._by_sign = game, pack(layers), networks[by_sign]
        self.size = len(self._layers.weights) // len(weights)
        general = weights[by_sign[-1]]
        self.oracle = (general, pack_oracle(general)) if has_players(game, general) else None

    def __call__(self, batch: Batch) -> tuple[Array, Array]:
        logits = np.zeros((len(batch), self._game.actions), np.float32)
        values = np.empty(len(batch), np.float32)
        _batch_evaluator(self._game)(
            self.with_room(), batch.game.setup, batch.copied(), logits, values
        )
        return logits, values

    def with_room(self) -> Networks:
        game, size = self._game, padded(self._game.observation.size)
        features = padded(game.action_features.features) if game.action_features else 0
        return Networks(
            self._layers.shared(),
            self._by_sign,
            np.zeros((1, size + LANES), np.uint8),  # rules write whole words, past the end
            np.zeros(size, np.int16),
            aligned_zeros(5, len(self._layers.live)),
            aligned_zeros(game.actions, features),
            np.zeros(game.actions, np.int16),
            np.zeros(game.actions, np.float32),
        )


def hidden_widths(weights: Weights) -> list[int]:
    depth = sum(name.startswith("layers.") for name in weights) // 2
    return [np.size(weights.get(f"layers.{layer}.bias", ())) for layer in range(depth)]


def is_network_for(game: type[Game], weights: Weights) -> bool:
    """Whether they have the shapes that compiled code takes on trust."""
    hidden, inputs = hidden_widths(weights), game.observation.size
    last = [inputs, *hidden][-1]
    sizes = {"actions": (last, game.actions), "value": (last, 1)}
    if game.action_features:
        _, context, inputs = game.action_features
        summary, critic = (np.size(weights.get(f"{n}.bias", ())) for n in ("summary", "critic"))
        sizes = {"actions": (last, 1), "summary": (context, summary), "value": (critic, 1)}
        sizes |= {"critic": (context, critic), "context": (summary, hidden[0] if hidden else -1)}
    sizes |= {f"layers.{at}": pair for at, pair in enumerate(pairwise([inputs, *hidden]))}
    return all(
        outputs > 0
        and np.shape(weights.get(f"{name}.weight", ())) == (outputs, inputs)
        and np.shape(weights.get(f"{name}.bias", ())) == (outputs,)
        for name, (inputs, outputs) in sizes.items()
    )


@functools.cache
def _batch_evaluator(game: type[Game]) -> Any:
    evaluate = evaluator_for(game)

    def evaluate_all(
        networks: Networks, setups: Array, states: Array, logits: Array, values: Array
    ) -> None:
        for index in range(len(states)):
            values[index] = evaluate(networks, states[index], setups[0])
            for action in range(logits.shape[1]):
                logits[index, action] = networks.logits[action]

    return kernel(evaluate_all, game.name, allocates=False)


@uncounted_inlined_rule
def _bounded(value: float, squashed: bool) -> float:
    """From -1 to 1, even if the network has overflowed."""
    value = math.tanh(value) if squashed else value
    return min(max(value, -1.0), 1.0) if value == value else 0.0


@functools.cache
def evaluator_for(game: type[Game]) -> Callable[..., float]:
    """A rule `(networks, g, setup)`: sets the logits of the seat on turn, and gives its value."""
    return _by_action(game) if game.action_features else _flat(game)


def _flat(game: type[Game]) -> Callable[..., float]:
    observe, size = game.rules.observe, game.observation.size
    zero, unit = game.observation.affine

    @uncounted_rule
    def evaluate(networks: Networks, g: State, setup: Setup) -> float:
        layers, own, units = networks.layers, networks.by_sign[g.signs[g.seat]], networks.units
        observe(g, setup, np.int64(g.seat), row_of(networks.seen, 0))
        seen, inputs = networks.seen[0], units[INPUT]
        for i in range(size):
            inputs[i] = zero[i] + unit[i] * np.float32(seen[i])
        hidden = units[through(layers, own.first, own.stop, units, INPUT)]
        for word in range(len(g.legal)):
            bits = g.legal[word]
            while bits:
                action = 64 * word + lowest_bit(bits)
                networks.logits[action] = output(layers, own.stop + ACTIONS, hidden, action)
                bits &= bits - 1
        return _bounded(output(layers, own.stop + VALUE, hidden, 0), own.squashed)

    return evaluate


def _by_action(game: type[Game]) -> Callable[..., float]:
    assert game.action_features is not None
    observe, size = game.rules.observe, game.observation.size
    describe = game.action_features.describe

    @uncounted_rule
    def evaluate(networks: Networks, g: State, setup: Setup) -> float:
        layers, own, units = networks.layers, networks.by_sign[g.signs[g.seat]], networks.units
        observe(g, setup, np.int64(g.seat), row_of(networks.seen, 0))
        seen, numbers = networks.seen[0], networks.numbers
        for i in range(size):
            numbers[i] = seen[i]
        count = describe(numbers, units[INPUT], networks.rows, networks.listed)
        apply(layers, own.stop + SUMMARY, units[INPUT], units[0], True)
        apply(layers, own.stop + CONTEXT, units[0], units[SHARED], False)
        for row in range(count):
            apply(layers, own.first, networks.rows[row], units[FIRST_HIDDEN], False)
            _add_and_rectify(units[FIRST_HIDDEN], units[SHARED], layers.table[own.first].outputs)
            hidden = units[through(layers, own.first + 1, own.stop, units, FIRST_HIDDEN)]
            networks.logits[networks.listed[row]] = output(layers, own.stop + ACTIONS, hidden, 0)
        apply(layers, own.stop + CRITIC, units[INPUT], units[0], True)
        return _bounded(output(layers, own.stop + VALUE, units[0], 0), own.squashed)

    return evaluate


@uncounted_inlined_rule
def _add_and_rectify(target: Array, other: Array, size: Int) -> None:
    for at in range(0, size, LANES):
        total = lanes.multiply_add(lanes.load(target, at), lanes.load(other, at), lanes.repeated(1))
        lanes.store(target, at, lanes.relu(total))
