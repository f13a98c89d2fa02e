"""A played game, and its text, which docs/playing.md describes."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from zodiac_env.core.batch import Batch
from zodiac_env.core.game import Game
from zodiac_env.registry import changed_options
from zodiac_env.rendering.film import notebook_html
from zodiac_env.rendering.history import History, Lineups
from zodiac_env.rendering.scene import Scene
from zodiac_env.rendering.words import told_apart
from zodiac_env.support.checks import items, printable
from zodiac_env.support.errors import OptionError
from zodiac_env.support.files import PathLike, check_unused, write_text
from zodiac_env.support.pickling import Pickled

FORMAT = 2  # which added resigning and changes of player
MAX_NAME = 200


class Entry(NamedTuple):
    seat: int | None  # None for a position
    text: str


class Result(NamedTuple):
    status: str  # finished, resigned, truncated or unfinished
    winners: tuple[int, ...]  # seats
    scores: tuple[float, ...]  # by seat; empty in a game without points

    def __str__(self) -> str:
        lists = {"winners": self.winners, "scores": self.scores}
        words = (f"{k}={','.join(f'{n:.15g}' for n in v)}" for k, v in lists.items() if v)
        return " ".join([self.status, *words])


class Step(NamedTuple):
    """One action of a record. The batches hold one game each, and are the caller's to keep."""

    before: Batch
    action: int
    text: str
    after: Batch


@dataclass(frozen=True, eq=False)
class Record(Pickled):
    """Made by `env.record()`, `Recorder.record` and `load_record`."""

    game: Game
    players: tuple[str, ...]  # names by seat
    states: np.ndarray  # before each action, and at the end
    played: tuple[int, ...]
    earlier: Lineups = ()  # who sat before `players`, if seats changed hands
    resigned: int | None = None  # the seat that gave up

    def __repr__(self) -> str:
        return f"Record(players={self.players}, result={self.result!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and self.to_text() == other.to_text()

    @property
    def actions(self) -> list[str]:
        return list(map(self.game.action_to_string, self.states, self.played))

    @property
    def entries(self) -> tuple[Entry, ...]:
        """The start, the actions, and the position after each that chance follows."""
        entries = [Entry(None, self.game.write_position(self.states[0]))]
        for before, text, after in zip(self.states, self.actions, self.states[1:], strict=False):
            entries.append(Entry(int(before["seat"]), text))
            if after["round"] != before["round"] and not after["done"]:
                entries.append(Entry(None, self.game.write_position(after)))
        return tuple(entries)

    @property
    def result(self) -> Result:
        game, end = self.game, self.states[-1:]
        scores = tuple(game.scores(end)[0].tolist()) if game.has_points else ()
        status = "unfinished" if self.resigned is None else "resigned"
        if end["done"][0]:
            status = "truncated" if end["truncated"][0] else "finished"
        return Result(status, Scene(game, end[0], resigned=self.resigned).winners, scores)

    def start(self) -> Batch:
        """A batch of one at the first position."""
        return Batch.of(self.game, self.states[0])

    def replay(self) -> Batch:
        """A batch of one at the last position."""
        return Batch.of(self.game, self.states[-1])

    def steps(self) -> Iterator[Step]:
        for at, (action, text) in enumerate(zip(self.played, self.actions, strict=True)):
            before, after = (Batch.of(self.game, g) for g in self.states[at : at + 2])
            yield Step(before, action, text, after)

    def history(self) -> History:
        """As the drawings take it."""
        earlier = tuple((until, told_apart(names)) for until, names in self.earlier)
        played = list(self.states), list(self.played)
        return History(self.game, told_apart(self.players), *played, earlier, self.resigned)

    def _repr_html_(self) -> str | None:
        return notebook_html(self.history())

    def to_text(self) -> str:
        """In the earliest format that can hold it, which more releases read."""
        version = FORMAT if self.earlier or self.resigned is not None else 1
        lines = [
            f"zodiac record {version}",
            f"game: {self.game.name} v{self.game.version}",
            f"options: {json.dumps(changed_options(self.game))}",
            *self._play(),
            *[f"resigned: {self.resigned}"] * (self.resigned is not None),
            f"result: {self.result}",
        ]
        return "\n".join(lines) + "\n"

    def _play(self) -> Iterator[str]:
        """The entries, and each player's name from where they sit down."""
        names_at = History(self.game, self.players, [], earlier=self.earlier).names_at
        yield from (f"player {seat}: {name}" for seat, name in enumerate(names_at(0)))
        played = 0
        for seat, text in self.entries:
            yield f"{'position' if seat is None else seat}: {text}"
            if seat is not None:
                before, now = names_at(played), names_at(played := played + 1)
                yield from (
                    f"player {k}: {name}" for k, name in enumerate(now) if name != before[k]
                )

    def save(self, path: PathLike, overwrite: bool = False) -> None:
        check_unused(path, overwrite)
        write_text(path, self.to_text())


def clean_names(players: Sequence[str] | None, seats: int) -> tuple[str, ...]:
    if players is None:
        return tuple(f"player_{seat}" for seat in range(seats))
    names = items("players", players)
    if len(names) != seats:
        raise OptionError(f"players needs {seats} names, one for each seat, not {len(names)}")
    safe = (printable(str(name), " ")[:MAX_NAME] for name in names)
    return tuple(" ".join(name.split()) or "unnamed" for name in safe)
