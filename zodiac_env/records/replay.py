"""Plays a record's entries again."""

from collections.abc import Sequence

import numpy as np

from zodiac_env.core.batch import Batch
from zodiac_env.core.game import Game
from zodiac_env.records.record import Record, clean_names
from zodiac_env.support.errors import ParseError

WORTH_COMPILING = 10_000  # actions; NumPy replays fewer before Numba would have compiled


class Replay:
    """Follows a record's entries, and objects to any that does not fit."""

    def __init__(self, game: Game, players: Sequence[str], position: str, length: int) -> None:
        self.batch = Batch.create(game, 1, 0, "numba" if length > WORTH_COMPILING else "numpy")
        self.batch.reset(options={"position": position})
        self.states = [self.batch.raw[0].copy()]
        self.played: list[int] = []
        self.needs_position = False
        self.players = list(players)
        self.earlier: dict[int, tuple[str, ...]] = {}  # who sat until so many actions
        self.resigned: int | None = None

    def follow(self, seat: int | None, text: str) -> None:
        """A seat's action, or without a seat the position at which a new round starts."""
        batch, before = self.batch, self.states[-1]
        self._require_play()
        if seat is None:
            return self._redeal(text)
        self._require_no_position()
        if seat != before["seat"]:
            raise ParseError(f"seat {before['seat']} is on turn, not seat {seat}")
        self.played.append(batch.string_to_action(text))
        batch.step(self.played[-1:])
        self.states.append(after := batch.raw[0].copy())
        self.needs_position = after["round"] != before["round"] and not after["done"]
        return None

    def seat(self, seat: int, name: str) -> None:
        """Someone else takes a seat over."""
        if self.played:
            self.earlier.setdefault(len(self.played), self._names())
        self.players[seat] = name

    def resign(self, seat: int) -> None:
        self._require_play()
        self.resigned = seat

    def record(self) -> Record:
        self._require_no_position()
        played, earlier = (np.array(self.states), tuple(self.played)), tuple(self.earlier.items())
        return Record(self.batch.game, self._names(), *played, earlier, self.resigned)

    def _names(self) -> tuple[str, ...]:
        return clean_names(self.players, self.batch.players)

    def _require_play(self) -> None:
        if self.states[-1]["done"] or self.resigned is not None:
            raise ParseError("the game is over, so the result must come next")

    def _redeal(self, position: str) -> None:
        if not self.needs_position:
            raise ParseError("a position belongs only at the start of a round")
        batch, reached = self.batch, self.batch.take(0)
        batch.reset(options={"position": position})
        batch.raw["rewards"] = reached.raw["rewards"]
        same = all((batch.raw[k] == reached.raw[k]).all() for k in ("round", "signs"))
        if not same or (batch.scores != reached.scores).any():
            raise ParseError("its round, signs or scores are not those that the game has reached")
        self.states[-1], self.needs_position = batch.raw[0].copy(), False

    def _require_no_position(self) -> None:
        if self.needs_position:
            raise ParseError("a new round begins here, so its position must come next")
