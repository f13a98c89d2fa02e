"""Plays a record's entries again."""

import numpy as np

from zodiac_env.core.batch import Batch
from zodiac_env.core.game import Game
from zodiac_env.records.entries import Entry, Result
from zodiac_env.support.checks import shown
from zodiac_env.support.errors import ParseError

WORTH_COMPILING = 10_000  # actions; NumPy replays fewer before Numba would have compiled


class Replay:
    """Follows a record's entries, and objects to any that does not fit."""

    def __init__(self, game: Game, position: str, length: int) -> None:
        self.batch = Batch.create(game, 1, 0, "numba" if length > WORTH_COMPILING else "numpy")
        self.batch.reset(options={"position": position})
        self.needs_position = False
        self.action = 0  # the latest

    def follow(self, entry: Entry) -> None:
        batch, g = self.batch, self.batch.raw[0]
        if g["done"]:
            raise ParseError("the game is over, so the result must come next")
        if entry.seat is None:
            return self._redeal(entry.text)
        self._require_no_position()
        if entry.seat != g["seat"]:
            raise ParseError(f"seat {g['seat']} is on turn, not seat {entry.seat}")
        round_before, self.action = int(g["round"]), batch.string_to_action(entry.text)
        batch.step(np.array([self.action], np.int64))
        self.needs_position = g["round"] != round_before and not g["done"]
        return None

    def _redeal(self, position: str) -> None:
        if not self.needs_position:
            raise ParseError("a position belongs only at the start of a round")
        batch, reached = self.batch, self.batch.take(0)
        batch.reset(options={"position": position})
        batch.raw["rewards"] = reached.raw["rewards"]
        same = all((batch.raw[k] == reached.raw[k]).all() for k in ("round", "signs"))
        if not same or (batch.scores != reached.scores).any():
            raise ParseError("its round, signs or scores are not those that the game has reached")
        self.needs_position = False

    def _require_no_position(self) -> None:
        if self.needs_position:
            raise ParseError("a new round begins here, so its position must come next")

    def confirm(self, claimed: str) -> Result:
        self._require_no_position()
        result = Result.of(self.batch)
        if claimed.lower().split() != str(result).split():
            raise ParseError(f"the result is given as {shown(claimed)}, but play ends: {result}")
        return result
