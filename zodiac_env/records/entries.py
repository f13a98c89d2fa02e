"""What a record holds: the players' names, actions and positions as text, and the result."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from zodiac_env.core.batch import Batch
from zodiac_env.core.game import Game
from zodiac_env.support.checks import items, printable
from zodiac_env.support.errors import OptionError

MAX_NAME = 200


class Entry(NamedTuple):
    seat: int | None  # None for a position
    text: str


class Result(NamedTuple):
    status: str  # finished, truncated or unfinished
    winners: tuple[int, ...]  # seats
    scores: tuple[float, ...]  # by seat; empty in a game without points

    @classmethod
    def of(cls, batch: Batch) -> "Result":
        """How the first game of a batch stands after its latest action."""
        scores = tuple(batch.scores[0].tolist()) if batch.game.has_points else ()
        if not batch.done[0] or batch.truncated[0]:
            return cls("truncated" if batch.done[0] else "unfinished", (), scores)
        return cls("finished", tuple(np.flatnonzero(batch.outcomes[0] >= 0).tolist()), scores)

    def __str__(self) -> str:
        lists = {"winners": self.winners, "scores": self.scores}
        words = (f"{k}={','.join(f'{n:.15g}' for n in v)}" for k, v in lists.items() if v)
        return " ".join([self.status, *words])


def entries_of(game: Game, before: np.void, action: int, after: np.void) -> list[Entry]:
    """An action as a record has it, with the position that follows if chance has acted."""
    entries = [Entry(int(before["seat"]), game.action_to_string(before, action))]
    if after["round"] != before["round"] and not after["done"]:
        entries.append(Entry(None, game.write_position(after)))
    return entries


def clean_names(players: Sequence[str] | None, seats: int) -> tuple[str, ...]:
    if players is None:
        return tuple(f"player_{seat}" for seat in range(seats))
    names = items("players", players)
    if len(names) != seats:
        raise OptionError(f"players needs {seats} names, one for each seat, not {len(names)}")
    safe = (printable(str(name), " ")[:MAX_NAME] for name in names)
    return tuple(" ".join(name.split()) or "unnamed" for name in safe)
