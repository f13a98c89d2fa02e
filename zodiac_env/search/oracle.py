"""A network that sees every hand: the points to come, and the odds of winning that follow.

It cuts play-outs short. It is only ever shown training games and sampled deals. Only compiled.
"""

import functools
import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from zodiac_env.core.game import Game
from zodiac_env.core.rule import Int, Setup, State, uncounted_rule
from zodiac_env.search.lanes import aligned_zeros, padded
from zodiac_env.search.layers import Layers, named, output, pack, through

Array = np.ndarray

NAMES = "oracle.layers.0", "oracle.layers.1", "oracle.value"  # of its layers, among a policy's
HIDDEN = (64, 64)
SCALE = 8.0  # points for an output of 1
INPUT = 2  # the first row of `Oracle.units` that holds a seat's features
# The square of how far a total is still in doubt, in the units of `OracleFeatures.points`.
DOUBT_AT_END, DOUBT_IN_PLAY, DOUBT_A_POINT, DOUBT_A_ROUND = 0.1, 0.5, 0.1, 5.0
LEAD_WEIGHT = 0.025  # the odds of winning that one such unit of lead counts as


class Oracle(NamedTuple):
    """With room to work in. One thread at a time may use it."""

    layers: Layers
    units: Array  # (INPUT + seats, widest) float32
    totals: Array  # (seats,) float32: the points that it expects at the round's end


def pack_oracle(weights: Mapping[str, Array]) -> Layers:
    return pack([named(weights, name, last=name == NAMES[-1]) for name in NAMES])


def oracle_with_room(game: Game, packed: Layers) -> Oracle:
    units = aligned_zeros(INPUT + game.players, padded(len(packed.live)))
    return Oracle(packed.shared(), units, np.zeros(game.players, np.float32))


@functools.cache
def outlook_for(game: type[Game]) -> Callable[..., tuple[float, float]]:
    """A rule `(oracle, g, setup, root)` that sets `totals`.

    For the seat on turn in `root`, it gives the odds of winning in `g`, and the stake: what one
    more point would add to those odds, and `LEAD_WEIGHT`.
    """
    assert game.oracle_features is not None
    describe, _, points, later_rounds = game.oracle_features

    @uncounted_rule
    def outlook(oracle: Oracle, g: State, setup: Setup, root: State) -> tuple[float, float]:
        (layers, units, totals), last = oracle, len(oracle.layers.table) - 1
        doubt = DOUBT_AT_END + DOUBT_A_ROUND * later_rounds(root, setup)
        if g.done or g.round != root.round:
            totals[:] = 0
        else:
            describe(g, setup, units[INPUT:])
            for seat in range(len(totals)):
                hidden = units[through(layers, 0, last, units, INPUT + seat)]
                totals[seat] = SCALE * output(layers, last, hidden, 0)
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
