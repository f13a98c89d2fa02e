"""What every agent can do."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from zodiac_env.agents.analysis import Candidate, Opinion, blank_appraisals, candidates
from zodiac_env.core.batch import Batch
from zodiac_env.core.chance import mix, root_key
from zodiac_env.core.game import Game
from zodiac_env.core.player import Player
from zodiac_env.support.arguments import selection
from zodiac_env.support.errors import OptionError, ZodiacError

ONLY_ROW = np.zeros(1, np.int64)


class Agent(Player, ABC):
    """A player for any seat. Its choices follow from its seed, its calls and what it sees."""

    def __init__(self, name: str, seed: int | None = None) -> None:
        self.name = name
        self.reseed(seed)

    def __repr__(self) -> str:
        return f"<Agent {self.name}>"

    def reseed(self, seed: int | None) -> None:
        self._key, self._calls = root_key(seed), 0

    def fresh(self) -> "Agent":
        """This agent, or a copy that keeps nothing from earlier searches."""
        return self

    def act(self, env: Any) -> int:
        """The action for the seat on turn in one of this package's AEC or Gymnasium envs."""
        return int(self.act_batch(_one_game(env, "act"))[0])

    def analyse(self, env: Any) -> list[Candidate]:
        """The legal actions of the seat on turn, best first, as far as this agent knows them.

        It takes an env or a batch of one game. The first is what `act` would now play, and
        analysing does not change the agent's later choices.
        """
        batch = _one_game(env, "analyse")
        self.check(batch.game)
        return candidates(batch, self.opinion(batch, mix(self._key + self._calls + 1, ONLY_ROW)))

    def opinion(self, batch: Batch, keys: np.ndarray) -> Opinion:
        """Of a batch of one unfinished game. A network values the action that it chooses."""
        choice = int(self.choose(batch, ONLY_ROW, keys)[0])
        appraisals = blank_appraisals(batch.game.actions)
        if known := self.predict(batch):
            appraisals["probability"], appraisals["value"][choice] = known[0][0], known[1][0]
        return Opinion(choice, appraisals, {})

    def act_batch(self, batch: Batch, where: Any = None) -> np.ndarray:
        """(n,) int64 actions for the seats on turn: 0 in finished or unselected games."""
        if not isinstance(batch, Batch):
            raise OptionError("act_batch takes a batch from make_batch; for an env, use act")
        playing = ~batch.done
        if where is not None:
            playing &= selection("where", where, len(batch))
        rows = playing.nonzero()[0]
        keys = self._next_keys(rows)
        actions = np.zeros(len(batch), np.int64)
        if len(rows):
            actions[rows] = self.choose(batch, rows, keys)
        return actions

    def _next_keys(self, rows: np.ndarray) -> np.ndarray:
        self._calls += 1
        return mix(self._key + self._calls, rows)

    @abstractmethod
    def choose(self, batch: Batch, rows: np.ndarray, keys: np.ndarray) -> np.ndarray:
        """An action for each of these unfinished games, random only through its key."""

    def settings_in_use(self, game: Game) -> dict[str, Any]:
        """For reports: how it searches or samples, if it does."""
        return {}

    def predict(self, batch: Batch) -> tuple[np.ndarray, np.ndarray] | None:
        """(n, actions) move probabilities and (n,) values, if this agent has a network."""
        return None


def _one_game(env: Any, method: str) -> Batch:
    own = method == "analyse" and isinstance(env, Batch)
    batch = env if own else getattr(getattr(env, "unwrapped", env), "batch", None)
    if not isinstance(batch, Batch) or len(batch) != 1:
        other = "for a batch, use act_batch" if method == "act" else "or a batch of one game"
        raise OptionError(f"{method} takes one zodiac_env environment; {other}")
    if batch.done[0]:
        raise ZodiacError("the game is over, so there is no action to choose")
    return batch
