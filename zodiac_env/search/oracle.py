"""A network that sees every hand: the points to come, and the odds of winning that follow.

It cuts play-outs short. It is only ever shown training games and sampled deals. Only compiled.
"""

import functools
import math
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from zodiac_env.core.game import Game
from zodiac_env.core.rule import (
    Int,
    Setup,
    State,
    lowest_bit,
    uncounted_inlined_rule,
    uncounted_rule,
    without_lowest,
)
from zodiac_env.search import lanes
from zodiac_env.search.lanes import LANES, aligned_zeros, padded

Array = np.ndarray

NAMES = "oracle.layers.0", "oracle.layers.1", "oracle.value"  # of its layers, among a policy's
HIDDEN = (LANES, LANES)
SCALE = 8.0  # points for an output of 1
# Rows of its packed weights. Each layer has its bias, and then a row for each input.
VALUE, SECOND, FIRST = 0, 2, 3 + LANES
# The square of how far a total is still in doubt, in the units of `OracleFeatures.points`.
DOUBT_AT_END, DOUBT_IN_PLAY, DOUBT_A_POINT, DOUBT_A_ROUND = 0.1, 0.5, 0.1, 5.0
LEAD_WEIGHT = 0.025  # the odds of winning that one such unit of lead counts as


class Oracle(NamedTuple):
    """With room to work in. One thread at a time may use it."""

    weights: Array  # float32, which is twice as quick as `layers` for a network that stays in cache
    inputs: Array  # (seats, padded features) float32
    hidden: Array  # (LANES,) float32
    totals: Array  # (seats,) float32: the points that it expects at the round's end
    tables: Array  # the game's own


def pack_oracle(weights: Mapping[str, Array]) -> Array:
    first, second, value = ((weights[f"{n}.bias"], weights[f"{n}.weight"]) for n in NAMES)
    rows = np.vstack(
        [value[0].repeat(LANES), value[1], second[0], second[1].T, first[0], first[1].T]
    )
    packed = aligned_zeros(rows.size)
    packed[:] = rows.ravel()
    return packed


def oracle_with_room(game: Game, packed: Array) -> Oracle:
    own = game.oracle_features
    assert own is not None
    room = aligned_zeros(game.players, padded(own.features)), aligned_zeros(LANES)
    return Oracle(packed, *room, np.zeros(game.players, np.float32), own.tabulate(game.setup[0]))


@uncounted_inlined_rule
def _layer(weights: Array, row: Int, inputs: Array) -> Any:
    total = lanes.load(weights, LANES * row)
    for first in range(0, len(inputs), LANES):
        live = lanes.nonzero(lanes.load(inputs, first))
        while live:
            index, live = first + lowest_bit(live), without_lowest(live)
            own = lanes.load(weights, LANES * (row + 1 + index))
            total = lanes.multiply_add(total, lanes.repeated(inputs[np.uint64(index)]), own)
    return lanes.relu(total)


@uncounted_inlined_rule
def _points_to_come(weights: Array, inputs: Array, hidden: Array) -> float:
    lanes.store(hidden, 0, _layer(weights, FIRST, inputs))
    last = _layer(weights, SECOND, hidden), lanes.load(weights, LANES * (VALUE + 1))
    return SCALE * (weights[VALUE] + lanes.summed(lanes.multiply_add(lanes.repeated(0), *last)))


@functools.cache
def outlook_for(game: type[Game]) -> Callable[..., tuple[float, float]]:
    """A rule `(oracle, g, setup, root)` that sets `totals`.

    For the seat on turn in `root`, it gives the odds of winning in `g`, and the stake: what one
    more point would add to those odds, and `LEAD_WEIGHT`.
    """
    assert game.oracle_features is not None
    describe, _, points, later_rounds, *_ = game.oracle_features

    @uncounted_rule
    def outlook(oracle: Oracle, g: State, setup: Setup, root: State) -> tuple[float, float]:
        weights, inputs, hidden, totals, tables = oracle
        doubt = DOUBT_AT_END + DOUBT_A_ROUND * later_rounds(root, setup)
        if g.done or g.round != root.round:
            totals[:] = 0
        else:
            describe(g, setup, tables, inputs)
            for seat in range(len(totals)):
                totals[seat] = _points_to_come(weights, inputs[seat], hidden)
            doubt += DOUBT_IN_PLAY + DOUBT_A_POINT * abs(totals.sum()) / len(totals)
        for seat in range(len(totals)):
            totals[seat] += points(g, setup, seat)
        odds = softmax_at(totals, np.int64(root.seat), math.sqrt(doubt))
        return odds, LEAD_WEIGHT + (odds * (1 - odds) / math.sqrt(doubt) if odds else 0.0)

    return outlook


@uncounted_rule
def softmax_at(totals: Array, seat: Int, spread: float) -> float:
    whole = 0.0
    for other in range(len(totals)):
        whole += math.exp(min((totals[other] - totals[seat]) / spread, 50.0))
    return 1 / whole if whole == whole else 0.0


def value_of_odds(odds: Array, players: int) -> Array:
    """A winner gets 1, and the others share -1."""
    return odds - (1 - odds) / (players - 1)


def odds_of_value(values: Array, players: int) -> Array:
    return (values * (players - 1) + 1) / players
