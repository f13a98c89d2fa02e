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

PREFIX = "oracle."  # of its weights' names, among a policy's
HIDDEN = (64, 64)
SCALE = 8.0  # points for an output of 1
INPUT = 2  # the first row of `Oracle.units` that holds a seat's features
# The square of how far a total is still in doubt, in the units of `OracleFeatures.points`.
DOUBT_AT_END, DOUBT_IN_PLAY, DOUBT_A_POINT, DOUBT_A_ROUND = 0.02, 0.3, 0.1, 5.0


class Oracle(NamedTuple):
    """With room to work in. One thread at a time may use it."""

    layers: Layers
    units: Array  # (INPUT + seats, widest) float32
    to_come: Array  # (seats,) float32: the answer


def pack_oracle(weights: Mapping[str, Array]) -> Layers:
    hidden = [named(weights, f"{PREFIX}layers.{index}") for index in range(len(HIDDEN))]
    return pack([*hidden, named(weights, f"{PREFIX}value", last=True)])


def oracle_with_room(game: Game, packed: Layers) -> Oracle:
    units = aligned_zeros(INPUT + game.players, padded(len(packed.live)))
    return Oracle(packed.shared(), units, np.zeros(game.players, np.float32))


@functools.cache
def foreteller_for(game: type[Game]) -> Callable[..., None]:
    """A rule `(oracle, g, setup)` that sets `to_come`."""
    assert game.oracle_features is not None
    describe = game.oracle_features.describe

    @uncounted_rule
    def foretell(oracle: Oracle, g: State, setup: Setup) -> None:
        layers, units, last = oracle.layers, oracle.units, len(oracle.layers.table) - 1
        describe(g, setup, units[INPUT:])
        for seat in range(len(oracle.to_come)):
            hidden = units[through(layers, 0, last, units, INPUT + seat)]
            oracle.to_come[seat] = SCALE * output(layers, last, hidden, 0)

    return foretell


@functools.cache
def odds_for(game: type[Game]) -> Callable[..., float]:
    """A rule `(oracle, g, setup, root)`: the odds in `g` that the seat on turn in `root` wins.

    It leaves each seat's expected total in `to_come`.
    """
    assert game.oracle_features is not None
    foretell, (_, _, points, later_rounds) = foreteller_for(game), game.oracle_features

    @uncounted_rule
    def odds(oracle: Oracle, g: State, setup: Setup, root: State) -> float:
        totals, doubt = oracle.to_come, DOUBT_AT_END + DOUBT_A_ROUND * later_rounds(root, setup)
        if g.done or g.round != root.round:
            totals[:] = 0
        else:
            foretell(oracle, g, setup)
            doubt += DOUBT_IN_PLAY + DOUBT_A_POINT * abs(totals.sum()) / len(totals)
        for seat in range(len(totals)):
            totals[seat] += points(g, setup, seat)
        return _softmax_at(totals, np.int64(root.seat), math.sqrt(doubt))

    return odds


@uncounted_rule
def _softmax_at(totals: Array, seat: Int, spread: float) -> float:
    whole = 0.0
    for other in range(len(totals)):
        whole += math.exp(min((totals[other] - totals[seat]) / spread, 50.0))
    return 1 / whole if whole == whole else 0.0


@uncounted_rule
def lead(totals: Array, seat: Int) -> float:
    return (len(totals) * totals[seat] - totals.sum()) / (len(totals) - 1)


def value_of_odds(odds: Array, players: int) -> Array:
    """A winner gets 1, and the others share -1."""
    return odds - (1 - odds) / (players - 1)
