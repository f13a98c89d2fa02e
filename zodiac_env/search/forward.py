"""The forward pass of our two network shapes, compiled. `training.networks` has them in torch."""

import functools
import math
import threading
from collections.abc import Callable, Sequence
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
from zodiac_env.core.signs import SIGNS
from zodiac_env.search import embedding, lanes
from zodiac_env.search.embedding import Embeddings
from zodiac_env.search.lanes import LANES, aligned_zeros, padded
from zodiac_env.search.layers import Layers, apply, named, output, pack, through
from zodiac_env.search.oracle import pack_oracle
from zodiac_env.search.playouts import has_players
from zodiac_env.search.shapes import Weights, for_sign, hidden_widths, is_by_sign, is_gated

Array = np.ndarray

# A network's layers are its hidden ones from `first` to `stop`, then `actions` and `value`. One
# that scores by action goes on with `summary`, `context` and `critic`.
ACTIONS, VALUE, SUMMARY, CONTEXT, CRITIC = range(5)
NETWORK = np.dtype(
    [
        *((name, np.int64) for name in ("first", "stop", "policy")),
        ("squashed", "?"),
        ("gated", "?"),
    ],
    align=True,
)
INPUT, SHARED, FIRST_HIDDEN = 2, 3, 4  # rows of `Networks.units`, after the two of `through`
SLOTS = len(SIGNS) + 1  # the last is for a seat without a sign


class Networks(NamedTuple):
    """A network for each sign, with room to work in. One thread at a time may use it."""

    layers: Layers
    embeddings: Embeddings  # if there are any, they stand in for the first layers
    by_sign: Array  # (SLOTS, SLOTS) NETWORK, by the seat's sign and by the one that it observes
    seen: Array  # (1, size) uint8: the observation
    numbers: Array  # (size,) int16: the same
    places: Array  # (size,) uint32: room for `embedding.apply`
    units: Array  # (5, widest) float32
    rows: Array  # (actions, features) float32, if it scores by action
    listed: Array  # (actions,) int16: those rows' actions
    logits: Array  # (actions,) float32: the answer, of which only the legal ones are set


class Compiled:
    """Packs weights once. Each thread gets room of its own, so threads may share it.

    `by_sign` has indices into `weights`. A `squashed` network's value goes through tanh.
    """

    def __init__(
        self, game: type[Game], weights: Sequence[Weights], squashed: Sequence[bool], by_sign: Array
    ) -> None:
        networks, self._firsts = np.zeros((len(weights), SLOTS), NETWORK), [*map(_first, weights)]
        layers: list[tuple[Array, Array, bool]] = []
        for index, whole in enumerate(weights):
            depth = len(hidden_widths(whole))
            for sign in range(SLOTS if is_by_sign(whole) else 1):
                own, span = for_sign(whole, sign), (len(layers), len(layers) + depth)
                networks[index, sign:] = *span, index, squashed[index], is_gated(own)
                layers += [(*self._firsts[index], False)]
                layers += [named(own, f"layers.{layer}") for layer in range(1, depth)]
                layers += [named(own, name, last=True) for name in ("actions", "value")]
                if game.action_features:
                    layers += [named(own, name) for name in ("summary", "context", "critic")]
        self._game, self._by_sign = game, networks[by_sign]
        self._packed = functools.cache(functools.partial(pack, layers))
        self._rooms = threading.local()
        self.size = sum(array.size for array in for_sign(weights[0], 0).values())
        general = weights[by_sign[-1]]
        self.oracle = (general, pack_oracle(general)) if has_players(game, general) else None

    def __call__(self, batch: Batch) -> tuple[Array, Array]:
        logits = np.zeros((len(batch), self._game.actions), np.float32)
        values = np.empty(len(batch), np.float32)
        _batch_evaluator(self._game)(
            self.with_room(quantised=False), batch.game.setup, batch.copied(), logits, values
        )
        return logits, values

    @functools.cached_property
    def _embeddings(self) -> Embeddings:
        return embedding.embed(self._game.observation, self._firsts)

    def with_room(self, quantised: bool) -> Networks:
        """A network that is `quantised` is quicker, and not quite the same."""
        rooms = vars(self._rooms).setdefault("by_kind", {})
        if quantised not in rooms:
            rooms[quantised] = self._new_room(quantised)
        return rooms[quantised]

    def _new_room(self, quantised: bool) -> Networks:
        game, size = self._game, padded(self._game.observation.size)
        features = padded(game.action_features.features) if game.action_features else 0
        layers = self._packed(quantised)
        return Networks(
            layers.shared(),
            self._embeddings if quantised and not game.action_features else embedding.NONE,
            self._by_sign,
            np.zeros((1, size + LANES), np.uint8),  # rules write whole words, past the end
            np.zeros(size, np.int16),
            np.zeros(size, np.uint32),
            aligned_zeros(5, max(len(layers.live), *layers.table["outputs"]) + LANES),
            aligned_zeros(game.actions, features),
            np.zeros(game.actions, np.int16),
            np.zeros(game.actions, np.float32),
        )


def _first(weights: Weights) -> tuple[Array, Array]:
    """The first layer. A gate's outputs follow its own, from the start of a block."""
    matrix, bias, _ = named(weights, "layers.0")
    if not is_gated(weights):
        return matrix, bias
    spare = padded(len(bias)) - len(bias)
    return (
        np.concatenate(
            [np.pad(each, ((0, spare), (0, 0))) for each in (matrix, weights["gate.weight"])]
        ),
        np.concatenate([np.pad(each, (0, spare)) for each in (bias, weights["gate.bias"])]),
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


def _observer(game: type[Game]) -> Callable[..., Int]:
    """A rule `(networks, g, setup)`: observes for the seat on turn, and gives its sign's slot."""
    observe, signs = game.rules.observe, game.observation.own_sign
    start, count = signs.start, len(signs)
    least = round(1 / float(game.observation.affine[1][start])) if signs else 0

    @uncounted_inlined_rule
    def look(networks: Networks, g: State, setup: Setup) -> Int:
        observe(g, setup, np.int64(g.seat), row_of(networks.seen, 0))
        shown = SLOTS - 1
        for sign in range(count):
            shown = sign if networks.seen[0, start + sign] >= least else shown
        return shown

    return look


def _flat(game: type[Game]) -> Callable[..., float]:
    look, size = _observer(game), game.observation.size
    zero, unit = game.observation.affine

    @uncounted_inlined_rule
    def evaluate(networks: Networks, g: State, setup: Setup) -> float:
        own = networks.by_sign[g.signs[g.seat], look(networks, g, setup)]
        layers, units = networks.layers, networks.units
        seen, inputs, first = networks.seen[0], units[INPUT], units[SHARED]
        width = layers.table[own.first].outputs
        if len(networks.embeddings.tables):
            embedding.apply(
                networks.embeddings, own.policy, seen, size, width, networks.places, first
            )
        else:
            for i in range(size):
                inputs[i] = zero[i] + unit[i] * np.float32(seen[i])
            apply(layers, own.first, inputs, first, False)
        _activate(first, units[FIRST_HIDDEN], width >> own.gated, own.gated)
        hidden = units[through(layers, own.first + 1, own.stop, units, FIRST_HIDDEN)]
        for word in range(len(g.legal)):
            bits = g.legal[word]
            while bits:
                action = 64 * word + lowest_bit(bits)
                networks.logits[action] = output(layers, own.stop + ACTIONS, hidden, action)
                bits &= bits - 1
        return _bounded(output(layers, own.stop + VALUE, hidden, 0), own.squashed)

    return evaluate


@uncounted_inlined_rule
def _activate(units: Array, target: Array, size: Int, gated: bool) -> None:
    for at in range(0, size, LANES):
        block = lanes.relu(lanes.load(units, at))
        if gated:
            block = lanes.multiply_add(lanes.repeated(0), block, lanes.load(units, size + at))
        lanes.store(target, at, block)


def _by_action(game: type[Game]) -> Callable[..., float]:
    assert game.action_features is not None
    look, size = _observer(game), game.observation.size
    describe = game.action_features.describe

    @uncounted_rule
    def evaluate(networks: Networks, g: State, setup: Setup) -> float:
        own = networks.by_sign[g.signs[g.seat], look(networks, g, setup)]
        layers, units = networks.layers, networks.units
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
