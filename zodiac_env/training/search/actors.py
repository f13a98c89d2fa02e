"""An actor plays a few games that go on from round to round. One task runs one for a while."""

from typing import NamedTuple

import numpy as np

from zodiac_env.agents.base import Agent
from zodiac_env.agents.policies import Policies
from zodiac_env.core.batch import Batch
from zodiac_env.core.game import Game
from zodiac_env.core.signs import SIGNS
from zodiac_env.evaluation.seating import seat_agents
from zodiac_env.support.archive import Arrays
from zodiac_env.training.search import matchups

OLDEST_AT_FIRST = 80  # random steps, so that a run's first games do not all move in step
SIGNED_SHARE = 0.25  # of the games of a policy for any sign, where signs are optional


class Task(NamedTuple):
    game: Game
    network: Policies  # of one policy, which plays every seat; its sign holds one of them
    rivals: np.ndarray | None  # in a league, as `matchups.rival_weights` gives them
    playout_weights: Arrays  # those of `playouts.PREFIXES`, in a game that has them
    teacher: Agent | None
    states: np.ndarray | None  # of the games in progress
    starts: np.ndarray | None  # the states that they begin from, if not drawn ones
    games: int
    steps: int  # in each game
    simulations: int
    playout_steps: int
    deals: int
    random_actions: float
    td_lambda: float
    cheap_moves: float
    discount: float
    regret_weight: float
    seed: int


class Played(NamedTuple):
    examples: Arrays  # each with a row for each position
    states: np.ndarray
    finished: int  # games
    truncated: int
    tally: np.ndarray  # in a league, that of `matchups`


class Actor:
    def __init__(self, task: Task) -> None:
        self.task, self.rng = task, np.random.default_rng(task.seed)
        self.network = task.network
        self.tally = np.zeros((2, len(matchups.PAIRS)))
        self.finished = self.truncated = 0
        if task.states is not None:
            self.batch = Batch(task.game, task.states.copy(), "numba", 1, task.starts)
        else:
            self.batch = Batch.create(task.game, task.games, task.seed, starts=task.starts)
            self._start(np.ones(task.games, bool))
            ages = self.rng.integers(OLDEST_AT_FIRST, size=task.games)
            for age in range(OLDEST_AT_FIRST if task.starts is None else 0):
                self.batch.step(self.batch.random_actions(), ages > age)
                self._start(self.batch.done)

    def keys(self, count: int | None = None) -> np.ndarray:
        return self.rng.integers(2**62, size=count or len(self.batch))

    def step(self, actions: np.ndarray) -> None:
        """Play these, but for a few random ones, which show the networks what mistakes lead to."""
        drawn = self.rng.random(len(actions)) < self.task.random_actions
        self.batch.step(np.where(drawn, self.batch.random_actions(), actions))

    def replace_finished(self) -> None:
        self.finished += int(self.batch.live.done.sum())
        self.truncated += int(self.batch.truncated.sum())
        if self.task.rivals is not None and self.batch.live.done.any():
            self.tally += matchups.tally(self.batch)
        self._start(self.batch.done)

    def played(self, examples: Arrays) -> Played:
        return Played(examples, self.batch.raw, self.finished, self.truncated, self.tally)

    def _start(self, which: np.ndarray) -> None:
        if not which.any():
            return
        game, sign, rng, signs = self.task.game, self.network.policies[0].sign, self.rng, None
        if self.task.rivals is not None and not game.signs:
            signs = matchups.drawn_signs(game, self.task.rivals, len(which), rng)
        elif not (sign or game.needs_signs or game.signs) and rng.random() < SIGNED_SHARE:
            sign = SIGNS[rng.integers(len(SIGNS))]
        if sign and not (game.signs and game.is_uneven):  # a handicap goes by the seat
            by_side = seat_agents(game, (sign,), SIGNS, len(which), int(rng.integers(2**31))).signs
            signs = by_side[rng.integers(len(by_side), size=len(which)), np.arange(len(which))]
        self.batch.reset_from(which, None, None, signs)
