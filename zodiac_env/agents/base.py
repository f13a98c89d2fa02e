"""What every agent can do."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from zodiac_env.core.batch import Batch
from zodiac_env.core.chance import mix, root_key
from zodiac_env.core.game import Game
from zodiac_env.core.signs import SIGNS
from zodiac_env.support.arguments import selection
from zodiac_env.support.errors import OptionError, ZodiacError


class Agent(ABC):
    """A player for any seat. Its choices follow from its seed, its calls and what it sees."""

    def __init__(self, name: str, seed: int | None = None) -> None:
        self.name = name
        self.reseed(seed)

    def __repr__(self) -> str:
        return f"<Agent {self.name}>"

    def reseed(self, seed: int | None) -> None:
        self._key, self._calls = root_key(seed), 0

    def act(self, env: Any) -> int:
        """The action for the seat on turn in one of this package's AEC or Gymnasium envs."""
        batch = getattr(getattr(env, "unwrapped", env), "batch", None)
        if not isinstance(batch, Batch) or len(batch) != 1:
            raise OptionError("act takes one zodiac_env environment; for a batch, use act_batch")
        if batch.done[0]:
            raise ZodiacError("the game is over, so there is no action to choose")
        return int(self.act_batch(batch)[0])

    def act_batch(self, batch: Batch, where: Any = None) -> np.ndarray:
        """(n,) int64 actions for the seats on turn: 0 in finished or unselected games."""
        if not isinstance(batch, Batch):
            raise OptionError("act_batch takes a batch from make_batch; for an env, use act")
        playing = ~batch.done
        if where is not None:
            playing &= selection("where", where, len(batch))
        self._calls += 1
        rows = playing.nonzero()[0]
        actions = np.zeros(len(batch), np.int64)
        if len(rows):
            actions[rows] = self.choose(batch, rows, mix(self._key + self._calls, rows))
        return actions

    @abstractmethod
    def choose(self, batch: Batch, rows: np.ndarray, keys: np.ndarray) -> np.ndarray:
        """An action for each of these unfinished games, random only through its key."""

    def check(self, game: Game) -> None:  # noqa: B027
        """Raise if this agent cannot play the game."""

    def signs(self, game: Game) -> tuple[str, ...]:
        """The signs that it was made to play."""
        return SIGNS

    def judge(self, batch: Batch) -> tuple[np.ndarray, np.ndarray] | None:
        """(n, actions) move probabilities and (n,) values, if this agent has a network."""
        return None
