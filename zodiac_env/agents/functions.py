"""A user's function of observations and masks, as an agent."""

import inspect
import weakref
from collections.abc import Callable
from typing import Any

import numpy as np

from zodiac_env.agents.base import Agent
from zodiac_env.agents.blame import users_code
from zodiac_env.agents.importing import identity_of_code
from zodiac_env.core.batch import Batch
from zodiac_env.core.game import Game
from zodiac_env.support.arguments import actions_array
from zodiac_env.support.errors import IllegalActionError, OptionError
from zodiac_env.support.identity import Identity


class FunctionAgent(Agent):
    """Calls `function(observations, masks)`, with `info=` too if it has such a parameter."""

    def __init__(self, name: str, function: Callable[..., Any], seed: int | None = 0) -> None:
        super().__init__(name, seed)
        self.function, self._wants_info = function, _wants_info(name, function)
        self._histories: weakref.WeakKeyDictionary[Batch, _History] = weakref.WeakKeyDictionary()

    def _data(self) -> dict[str, Any]:
        return {**vars(self), "_histories": None}

    def _restore(self, data: dict[str, Any]) -> None:
        vars(self).update(data, _histories=weakref.WeakKeyDictionary())

    def identity(self, game: Game) -> Identity:
        return identity_of_code(self.function)

    def choose(self, batch: Batch, rows: np.ndarray, keys: np.ndarray) -> np.ndarray:
        games = batch if len(rows) == len(batch) else batch.take(rows)
        observations, masks = batch.game.observation.floats(games.observe()), games.action_mask()
        extra = {"info": self._info(batch, rows, keys)} if self._wants_info else {}
        with users_code(f"agent {self.name}"):
            answer = self.function(observations, masks.copy(), **extra)
        try:
            actions = actions_array(answer, len(rows))
            inside = (actions >= 0) & (actions < batch.game.actions)
            legal = inside & masks[np.arange(len(rows)), actions * inside]
            if not legal.all():
                wrong = legal.argmin()
                raise batch.refusal(int(rows[wrong]), int(actions[wrong]))
        except IllegalActionError as error:
            raise IllegalActionError(f"agent {self.name} gave a bad answer: {error}") from None
        return actions

    def _info(self, batch: Batch, rows: np.ndarray, keys: np.ndarray) -> dict[str, Any]:
        if batch not in self._histories:
            self._histories[batch] = _History(batch)
        state = batch.raw.take(rows)
        return {
            "batch": id(batch),
            "game": rows.copy(),
            "seat": batch.seat[rows],
            "start": self._histories[batch].starts(rows, state, batch.game.clock(state)),
            "rng": np.random.default_rng(keys[:1].view(np.uint64)),
        }


def _wants_info(name: str, function: Callable[..., Any]) -> bool:
    try:
        signature = inspect.signature(function)
    except (TypeError, ValueError):  # written in C, and will speak for itself
        return False
    wanted = "info" in signature.parameters
    try:
        signature.bind(None, None, **({"info": None} if wanted else {}))
    except TypeError:
        raise OptionError(
            f"agent {name} must take (observations, masks) or (observations, masks, info), or as "
            f"a network (observations), not {signature}"
        ) from None
    return wanted


class _History:
    """The episode in which each seat of a batch last played, and its first and latest time."""

    def __init__(self, batch: Batch) -> None:
        shape = 3, len(batch), batch.players
        self.episode, self.first, self.latest = np.zeros(shape, np.int64)

    def starts(self, rows: np.ndarray, state: np.ndarray, time: np.ndarray) -> np.ndarray:
        """Whether each of these positions is its seat's first of a game.

        Only the game's clock shows a reset to the same seed.
        """
        at = rows, state["seat"]
        starts = state["chance"] != self.episode[at]
        starts |= (time < self.latest[at]) | (time == self.first[at])
        self.episode[at], self.latest[at] = state["chance"], time
        self.first[at] = np.where(starts, time, self.first[at])
        return starts
