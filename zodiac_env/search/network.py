"""The two network shapes of `agents.network`, for one position at a time inside compiled code."""

import functools
import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from zodiac_env.core.compiled.intrinsics import row_of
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

Array = np.ndarray
Weights = Mapping[str, Array]

# A network's layers are its hidden ones from `first` to `stop`, then `actions` and `value`. One
# that judges by action goes on with `summary`, `context` and `critic`.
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
    rows: Array  # (actions, features) float32, if it judges by action
    listed: Array  # (actions,) int16: those rows' actions
    logits: Array  # (actions,) float32: the answer, of which only the legal ones are set


def pack_networks(
    game: type[Game], weights: Sequence[Weights], squashed: Sequence[bool], by_sign: Array
) -> tuple[Layers, Array]:
    """`by_sign` has indices into `weights`. A `squashed` network's value goes through tanh."""
    networks = np.zeros(len(weights), NETWORK)
    layers: list[tuple[Array, Array, bool]] = []
    for index, own in enumerate(weights):
        depth = sum(name.startswith("layers.") for name in own) // 2
        networks[index] = len(layers), len(layers) + depth, squashed[index]
        layers += [named(own, f"layers.{layer}") for layer in range(depth)]
        layers += [named(own, name, last=True) for name in ("actions", "value")]
        if game.action_features:
            layers += [named(own, name) for name in ("summary", "context", "critic")]
    return pack(layers), networks[by_sign]


def with_room(game: type[Game], packed: Layers, by_sign: Array) -> Networks:
    size = padded(game.observation.size)
    features = padded(game.action_features.features) if game.action_features else 0
    return Networks(
        packed.shared(),
        by_sign,
        np.zeros((1, size + LANES), np.uint8),  # rules write whole words, past the end
        np.zeros(size, np.int16),
        aligned_zeros(5, len(packed.live)),
        aligned_zeros(game.actions, features),
        np.zeros(game.actions, np.int16),
        np.zeros(game.actions, np.float32),
    )


@uncounted_inlined_rule
def _bounded(value: float, squashed: bool) -> float:
    """From -1 to 1, even if the network has overflowed."""
    value = math.tanh(value) if squashed else value
    return min(max(value, -1.0), 1.0) if value == value else 0.0


@functools.cache
def judge_for(game: type[Game]) -> Callable[..., float]:
    """A rule `(networks, g, setup)`: sets the logits of the seat on turn, and gives its value."""
    return _judge_by_action(game) if game.action_features else _judge_flat(game)


def _judge_flat(game: type[Game]) -> Callable[..., float]:
    observe, size = game.rules.observe, game.observation.size
    zero, one = game.observation.floats(np.repeat([[0], [1]], size, axis=1))
    unit = one - zero

    @uncounted_rule
    def judge(networks: Networks, g: State, setup: Setup) -> float:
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

    return judge


def _judge_by_action(game: type[Game]) -> Callable[..., float]:
    score_actions = scorer_for(game)

    @uncounted_rule
    def judge(networks: Networks, g: State, setup: Setup) -> float:
        layers, own, units = networks.layers, networks.by_sign[g.signs[g.seat]], networks.units
        score_actions(networks, g, setup)
        apply(layers, own.stop + CRITIC, units[INPUT], units[0], True)
        return _bounded(output(layers, own.stop + VALUE, units[0], 0), own.squashed)

    return judge


@functools.cache
def describer_for(game: type[Game]) -> Callable[..., Int]:
    """A rule `(networks, g, setup)`: sets the inputs for each legal action, and counts them."""
    assert game.action_features is not None
    observe, size = game.rules.observe, game.observation.size
    describe = game.action_features.describe

    @uncounted_rule
    def describe_actions(networks: Networks, g: State, setup: Setup) -> Int:
        observe(g, setup, np.int64(g.seat), row_of(networks.seen, 0))
        seen, numbers = networks.seen[0], networks.numbers
        for i in range(size):
            numbers[i] = seen[i]
        return describe(numbers, networks.units[INPUT], networks.rows, networks.listed)

    return describe_actions


@functools.cache
def scorer_for(game: type[Game]) -> Callable[..., Int]:
    """A rule `(networks, g, setup)`: sets the logit of each legal action, and counts them."""
    describe = describer_for(game)

    @uncounted_rule
    def score_actions(networks: Networks, g: State, setup: Setup) -> Int:
        layers, own, units = networks.layers, networks.by_sign[g.signs[g.seat]], networks.units
        count = describe(networks, g, setup)
        apply(layers, own.stop + SUMMARY, units[INPUT], units[0], True)
        apply(layers, own.stop + CONTEXT, units[0], units[SHARED], False)
        for row in range(count):
            apply(layers, own.first, networks.rows[row], units[FIRST_HIDDEN], False)
            _add_and_rectify(units[FIRST_HIDDEN], units[SHARED], layers.table[own.first].outputs)
            hidden = units[through(layers, own.first + 1, own.stop, units, FIRST_HIDDEN)]
            networks.logits[networks.listed[row]] = output(layers, own.stop + ACTIONS, hidden, 0)
        return count

    return score_actions


@uncounted_inlined_rule
def _add_and_rectify(target: Array, other: Array, size: Int) -> None:
    for at in range(0, size, LANES):
        total = lanes.multiply_add(lanes.load(target, at), lanes.load(other, at), lanes.repeated(1))
        lanes.store(target, at, lanes.relu(total))
