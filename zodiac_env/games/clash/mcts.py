"""UCT for Clash. This is only compiled."""

import numpy as np

from zodiac_env.core.rule import Int, Setup, State, rule
from zodiac_env.core.uct import uct
from zodiac_env.games.clash.observation import determinize
from zodiac_env.games.clash.rules import play


@rule
def _result(g: State, setup: Setup, seat: Int) -> float:
    return g.rewards[seat]


@rule
def mcts(g: State, setup: Setup, simulations: Int, key: Int, scratch: np.ndarray) -> Int:
    return uct(g, setup, simulations, key, scratch, play, determinize, _result)
