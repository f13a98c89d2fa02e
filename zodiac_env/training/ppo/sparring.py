"""The environment that learners train in, and the probe that rates them."""

from typing import Any

import numpy as np

from zodiac_env.agents.base import Agent
from zodiac_env.core.game import Game, leads
from zodiac_env.envs.sb3 import SB3Env
from zodiac_env.envs.seats import Seats
from zodiac_env.training.config import TrainConfig

WIN, LOSS, OTHER = range(3)


def _own_outcomes(seats: Seats) -> np.ndarray:
    return seats.batch.outcomes[np.arange(len(seats.batch)), seats.seat]


class SparringEnv(SB3Env):
    """Shapes rewards, and counts results by opponent.

    The turn limit is the end of the game here: the turns left are observed, so there is no value
    beyond it for SB3 to add.
    """

    def __init__(self, seats: Seats, opponents: int, config: TrainConfig) -> None:
        super().__init__(seats)
        self.config = config
        self.results = np.zeros((opponents, 3), np.int64)
        self._leads = np.zeros(self.num_envs)
        self._infos: list[dict[str, Any]] = [{}] * self.num_envs

    def step_wait(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[dict[str, Any]]]:
        seats, config = self.seats, self.config
        seats.step(self._actions)
        outcomes, done = _own_outcomes(seats), seats.batch.done
        rewards = outcomes + config.truncation_reward * seats.batch.truncated
        if seats.game.big_lead:
            now = leads(seats.batch.scores, seats.seat)
            rewards += (now - self._leads) * (config.lead_reward / seats.game.big_lead)
            self._leads = now * ~done
        if done.any():
            ends = np.select([outcomes[done] > 0, outcomes[done] < 0], [WIN, LOSS], OTHER)
            drawn = seats.facing[done] - len(seats.opponents)  # the drawn ones come last
            np.add.at(self.results, (drawn, ends), 1)
            seats.reset(done)
        return seats.observations(), rewards.astype(np.float32), done, self._infos


def score_against_greedy(
    agent: Agent, game: Game, sign: str | None, games: int, seed: int
) -> float:
    """A win counts 1 and a truncation a half. One imagined even game keeps it off 0 and 1."""
    seats = Seats(game, games, sign, "greedy")
    seats.reset(seed=seed)
    while not seats.batch.done.all():
        seats.step(agent.act_batch(seats.batch))
    totals = _own_outcomes(seats)
    return float((totals > 0).sum() + seats.batch.truncated.sum() / 2 + 0.5) / (games + 1)
