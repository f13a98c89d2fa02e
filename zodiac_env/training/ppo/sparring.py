"""The environment that learners train in. Its games go on from one round to the next."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from zodiac_env.agents.base import Agent
from zodiac_env.core.game import leads
from zodiac_env.envs.sb3 import SB3Env
from zodiac_env.envs.seats import Seats
from zodiac_env.support.archive import Arrays
from zodiac_env.training.config import PPOConfig
from zodiac_env.training.stored_games import restore_games, stored_games

WIN, LOSS, OTHER = range(3)


class SparringEnv(SB3Env):
    """Shapes rewards, and counts results by opponent.

    The turn limit is the end of the game here: the turns left are observed, so there is no value
    beyond it for SB3 to add. `games` and `facing` are what `unfinished` gave.
    """

    def __init__(
        self,
        seats: Seats,
        config: PPOConfig,
        games: Arrays | None = None,
        facing: Sequence[Agent] = (),
    ) -> None:
        super().__init__(seats)
        self.config = config
        self._carried, self._carried_opponents = games or {}, list(facing)
        self._infos: list[dict[str, Any]] = [{}] * self.num_envs

    def reset(self) -> np.ndarray:
        super().reset()
        seats, games = self.seats, self._carried
        if states := restore_games(games, [seats.game], self.num_envs):
            seats.batch.raw[:] = states[0]
            seats.seat[:] = games["seat"]
            seats.facing = games["facing"] + len(seats.opponents)
            seats.opponents = seats.opponents + self._carried_opponents
        self._leads = leads(seats.batch.scores, seats.seat)
        self._ends = np.zeros((len(seats.opponents), 3), np.int64)
        return seats.observations()

    def step_wait(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[dict[str, Any]]]:
        seats, config = self.seats, self.config
        seats.step(self._actions)
        outcomes, done = (
            seats.batch.outcomes[np.arange(self.num_envs), seats.seat],
            seats.batch.done,
        )
        rewards = outcomes + config.truncation_reward * seats.batch.truncated
        if seats.game.big_lead:
            now = leads(seats.batch.scores, seats.seat)
            rewards += (now - self._leads) * (config.lead_reward / seats.game.big_lead)
            self._leads = now * ~done
        if done.any():
            ends = np.select([outcomes[done] > 0, outcomes[done] < 0], [WIN, LOSS], OTHER)
            np.add.at(self._ends, (seats.facing[done], ends), 1)
            seats.reset(done)
        return seats.observations(), rewards.astype(np.float32), done, self._infos

    def results(self) -> dict[str, np.ndarray]:
        """By opponent: wins, losses and other ends."""
        results: dict[str, np.ndarray] = {}
        for agent, ends in zip(self.seats.opponents, self._ends, strict=True):
            results[agent.name] = results.get(agent.name, 0) + ends
        return results

    def unfinished(self) -> tuple[Arrays, list[str]]:
        """The games in progress, and the names of their opponents."""
        seats = self.seats
        names = np.array([agent.name for agent in seats.opponents])[seats.facing]
        in_use, facing = np.unique(names, return_inverse=True)
        games = stored_games([seats.game], [seats.batch.raw])
        return games | {"seat": seats.seat.copy(), "facing": facing}, in_use.tolist()
