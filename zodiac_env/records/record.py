"""A played game, and its text.

    zodiac record 1
    game: clash v0
    options: {"max_turns": 1}
    player 0: person
    player 1: greedy
    position: signs=leo,pisces rings=3,0,5 movers=leo/pisces seat=0 turns_left=1
    0: place virgo
    0: spin outer
    result: truncated

Another position follows each action after which chance acts, such as the last one of a round.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from zodiac_env.core.batch import Batch
from zodiac_env.core.game import Game
from zodiac_env.records.entries import Entry, Result
from zodiac_env.records.replay import Replay
from zodiac_env.registry import changed_options
from zodiac_env.rendering.film import notebook_html
from zodiac_env.rendering.history import History
from zodiac_env.rendering.words import told_apart
from zodiac_env.support.files import PathLike, check_unused, write_text

FORMAT = 1


class Step(NamedTuple):
    """One action of a record. The batches hold one game each, and are the caller's to keep."""

    before: Batch
    action: int
    text: str
    after: Batch


@dataclass(frozen=True, eq=False)
class Record:
    """Made by `env.record()`, `Recorder.record` and `load_record`."""

    game: Game = field(repr=False)
    players: tuple[str, ...]  # names by seat
    entries: tuple[Entry, ...] = field(repr=False)
    result: Result

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and self.to_text() == other.to_text()

    @property
    def actions(self) -> list[str]:
        return [entry.text for entry in self.entries if entry.seat is not None]

    def start(self) -> Batch:
        """A batch of one at the first position."""
        return Replay(self.game, self.entries[0].text, len(self.entries)).batch

    def steps(self) -> Iterator[Step]:
        replay = Replay(self.game, self.entries[0].text, len(self.entries))
        for entry in self.entries[1:]:
            if entry.seat is not None:
                before, text = replay.batch.take(0), entry.text
            replay.follow(entry)
            if not replay.needs_position:
                yield Step(before, replay.action, text, replay.batch.take(0))

    def history(self) -> History:
        """As the drawings take it."""
        steps = list(self.steps())
        states = [batch.raw[0] for batch in (self.start(), *(step.after for step in steps))]
        names = tuple(told_apart(self.players))
        return History(self.game, names, states, [step.action for step in steps])

    def _repr_html_(self) -> str | None:
        return notebook_html(self.history())

    def replay(self) -> Batch:
        """Play every action, check the result, and return a batch of one at the last position."""
        replay = Replay(self.game, self.entries[0].text, len(self.entries))
        for entry in self.entries[1:]:
            replay.follow(entry)
        replay.confirm(str(self.result))
        return replay.batch

    def to_text(self) -> str:
        lines = [
            f"zodiac record {FORMAT}",
            f"game: {self.game.name} v{self.game.version}",
            f"options: {json.dumps(changed_options(self.game))}",
            *(f"player {seat}: {name}" for seat, name in enumerate(self.players)),
            *(f"{'position' if seat is None else seat}: {text}" for seat, text in self.entries),
            f"result: {self.result}",
        ]
        return "\n".join(lines) + "\n"

    def save(self, path: PathLike, overwrite: bool = False) -> None:
        check_unused(path, overwrite)
        write_text(path, self.to_text())
