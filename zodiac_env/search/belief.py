"""How likely each deal is, given that the policy has played to this position. Only compiled.

It is a table of log odds for the classes of `BeliefFeatures`, which self-play's true deals teach.
"""

import functools
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from zodiac_env.core.chance import mix
from zodiac_env.core.game import Game
from zodiac_env.core.rule import Int, Setup, State, uncounted_rule

Array = np.ndarray

NAME = "belief"  # its key in a policy's file
SCALE = 20.0  # log odds for a weight of 1, so that it learns as fast as the networks
LARGEST = 20.0  # log odds


class Belief(NamedTuple):
    odds: Array  # (classes + 1,)
    tables: Array  # the game's own


def table_of(game: type[Game], weights: Mapping[str, Array]) -> Array:
    """A policy that has none takes all the deals that fit as equally likely."""
    assert game.oracle_features is not None
    return weights.get(f"{NAME}.weight", np.zeros(game.oracle_features.belief.classes))


def belief_of(game: type[Game], weights: Mapping[str, Array], tables: Array) -> Belief:
    log_odds = SCALE * np.append(table_of(game, weights), 0.0)
    return Belief(np.exp(log_odds.clip(-LARGEST, LARGEST)), tables)


@functools.cache
def dealer_for(game: type[Game]) -> Callable[..., None]:
    """A rule `(belief, g, setup, key)` that redraws what the seat on turn cannot see."""
    assert game.oracle_features is not None
    determinize, redeal = game.rules.determinize, game.oracle_features.belief.redeal

    @uncounted_rule
    def deal(belief: Belief, g: State, setup: Setup, key: Int) -> None:
        g.chance, g.draws = key, 0
        determinize(g, setup, np.int64(g.seat))
        redeal(g, setup, belief.tables, belief.odds, mix(key, -1))

    return deal
