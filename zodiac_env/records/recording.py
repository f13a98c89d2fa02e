"""Makes records of games as they are played."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from zodiac_env.core.batch import Batch
from zodiac_env.records.record import Record, clean_names
from zodiac_env.support.arguments import selection
from zodiac_env.support.checks import whole_number
from zodiac_env.support.errors import IllegalActionError, OptionError, ZodiacError
from zodiac_env.support.pickling import Pickled

NO_ACTION = -1


class Recorder(Pickled):
    """Steps a batch and remembers its games from now on. Text is made only by `record`."""

    def __init__(self, batch: Batch) -> None:
        if not isinstance(batch, Batch):
            raise OptionError("a Recorder takes a batch from make_batch; an env has record()")
        self.batch = batch
        self._starts = batch.raw.copy()
        self._steps: list[np.ndarray] = []  # (n,) int16 actions, or NO_ACTION
        self._first = np.zeros(len(batch), np.int64)  # where each game begins in _steps

    def step(self, actions: Any, where: Any = None) -> None:
        acting = ~self.batch.live.done
        self.batch.step(actions, where)
        if where is not None:
            acting &= np.asarray(where)
        self._steps.append(np.where(acting, np.asarray(actions).astype(np.int16), NO_ACTION))

    def reset(self, which: Any = None, seed: int | None = None, options: Any = None) -> None:
        """`batch.reset`. The games that it ends can no longer be recorded."""
        games = len(self.batch)
        chosen = np.ones(games, bool) if which is None else selection("which", which, games)
        self.batch.reset(chosen, seed, options)
        self._starts[chosen] = self.batch.raw[chosen]
        self._first[chosen] = len(self._steps)
        forgotten = self._first.min()
        del self._steps[:forgotten]
        self._first -= forgotten

    def record(self, index: int = 0, players: Sequence[str] | None = None) -> Record:
        """One game so far. `players` are names by seat."""
        row = whole_number("the game's index", index, 0, len(self.batch) - 1)
        actions = (int(step[row]) for step in self._steps[self._first[row] :])
        played = [action for action in actions if action != NO_ACTION]
        return record_since(self._starts[row : row + 1], played, self.batch.take(row), players)


def record_since(
    start: np.ndarray, actions: Iterable[int], now: Batch, players: Sequence[str] | None
) -> Record:
    """The record that leads from `start`, a state array of one, to `now`, a batch of one."""
    if start["done"][0]:
        raise ZodiacError("the game was over before recording began")
    batch = now.take(0)  # with the deals that were given for later rounds
    batch.raw[:] = start
    states, played = [start[0]], tuple(map(int, actions))
    with suppress(IllegalActionError):
        for action in played:
            batch.step(np.array([action], np.int64))
            states.append(batch.raw[0].copy())
        if batch.position() == now.position():
            return Record(now.game, clean_names(players, now.players), np.array(states), played)
    raise ZodiacError("the game cannot be recorded: its batch was stepped or reset directly")
