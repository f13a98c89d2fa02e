"""A played game as a small text file that replays without the random generator.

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
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from zodiac_env.core.arguments import selection
from zodiac_env.core.batch import Batch
from zodiac_env.core.checks import items, shown, whole_number
from zodiac_env.core.errors import IllegalActionError, OptionError, ParseError, ZodiacError
from zodiac_env.core.files import PathLike, read_text, write_text
from zodiac_env.core.game import Game
from zodiac_env.registry import game_class, make_game

FORMAT = 1
MAX_NAME = 200
WORTH_COMPILING = 10_000  # actions; NumPy replays fewer before Numba would have compiled
NO_ACTION = -1


class Entry(NamedTuple):
    seat: int | None  # None for a position
    text: str


class Step(NamedTuple):
    """One action of a record. The batches hold one game each, and are the caller's to keep."""

    before: Batch
    action: int
    text: str
    after: Batch


class Result(NamedTuple):
    status: str  # finished, truncated or unfinished
    winners: tuple[int, ...]  # seats
    scores: tuple[float, ...]  # by seat; empty in a game without points

    @classmethod
    def of(cls, batch: Batch) -> "Result":
        """How the first game of a batch stands after its latest action."""
        has_points = type(batch.game).scores is not Game.scores
        scores = tuple(batch.scores[0].tolist()) if has_points else ()
        if not batch.done[0] or batch.truncated[0]:
            return cls("truncated" if batch.done[0] else "unfinished", (), scores)
        merit = np.array(scores or batch.rewards[0])
        return cls("finished", tuple(np.flatnonzero(merit == merit.max()).tolist()), scores)

    def __str__(self) -> str:
        lists = {"winners": self.winners, "scores": self.scores}
        words = (f"{k}={','.join(f'{n:.15g}' for n in v)}" for k, v in lists.items() if v)
        return " ".join([self.status, *words])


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
        return _Replay(self.game, self.entries[0].text, len(self.entries)).batch

    def steps(self) -> Iterator[Step]:
        replay = _Replay(self.game, self.entries[0].text, len(self.entries))
        for entry in self.entries[1:]:
            if entry.seat is not None:
                before, text = replay.batch.take(0), entry.text
            replay.follow(entry)
            if not replay.needs_position:
                yield Step(before, replay.action, text, replay.batch.take(0))

    def replay(self) -> Batch:
        """Play every action, check the result, and return a batch of one at the last position."""
        replay = _Replay(self.game, self.entries[0].text, len(self.entries))
        for entry in self.entries[1:]:
            replay.follow(entry)
        replay.confirm(str(self.result))
        return replay.batch

    def to_text(self) -> str:
        defaults = type(self.game)().options
        options = {key: value for key, value in self.game.options.items() if value != defaults[key]}
        lines = [
            f"zodiac record {FORMAT}",
            f"game: {self.game.name} v{self.game.version}",
            f"options: {json.dumps(options)}",
            *(f"player {seat}: {name}" for seat, name in enumerate(self.players)),
            *(f"{'position' if seat is None else seat}: {text}" for seat, text in self.entries),
            f"result: {self.result}",
        ]
        return "\n".join(lines) + "\n"

    def save(self, path: PathLike, overwrite: bool = False) -> None:
        if not overwrite and Path(path).expanduser().exists():
            raise OptionError(f"{path} exists: choose another name, or pass overwrite=True")
        write_text(path, self.to_text())


def entries_of(game: Game, before: np.void, action: int, after: np.void) -> list[Entry]:
    """An action as a record has it, with the position that follows if chance has acted."""
    entries = [Entry(int(before["seat"]), game.action_to_string(before, action))]
    if after["round"] != before["round"] and not after["done"]:
        entries.append(Entry(None, game.write_position(after)))
    return entries


def record_since(
    start: np.ndarray, actions: Iterable[int], now: Batch, players: Sequence[str] | None
) -> Record:
    """The record that leads from `start`, a state array of one, to `now`, a batch of one."""
    if start["done"][0]:
        raise ZodiacError("the game was over before recording began")
    batch = now.take(0)  # with the deals that were given for later rounds
    batch._state[:] = start
    g, entries = batch._state[0], [Entry(None, batch.position())]
    with suppress(IllegalActionError):
        for action in actions:
            before = g.copy()
            batch.step(np.array([action], np.int64))
            entries += entries_of(now.game, before, action, g)
        if batch.position() == now.position():
            return Record(
                now.game, clean_names(players, now.players), (*entries,), Result.of(batch)
            )
    raise ZodiacError("the game cannot be recorded: its batch was stepped or reset directly")


def clean_names(players: Sequence[str] | None, seats: int) -> tuple[str, ...]:
    if players is None:
        return tuple(f"player_{seat}" for seat in range(seats))
    names = items("players", players)
    if len(names) != seats:
        raise OptionError(f"players needs {seats} names, one for each seat, not {len(names)}")
    printable = ("".join(c if c.isprintable() else " " for c in str(name)) for name in names)
    return tuple(" ".join(name[:MAX_NAME].split()) or "unnamed" for name in printable)


class Recorder:
    """Steps a batch and remembers its games from now on. Text is made only by `record`."""

    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        self._starts = batch._state.copy()
        self._steps: list[np.ndarray] = []  # (n,) int16 actions, or NO_ACTION
        self._first = np.zeros(len(batch), np.int64)  # where each game begins in _steps

    def step(self, actions: Any, where: Any = None) -> None:
        acting = ~self.batch._done
        self.batch.step(actions, where)
        if where is not None:
            acting &= np.asarray(where)
        self._steps.append(np.where(acting, np.asarray(actions).astype(np.int16), NO_ACTION))

    def reset(self, which: Any = None, seed: int | None = None, options: Any = None) -> None:
        """`batch.reset`. The games that it ends can no longer be recorded."""
        chosen = self.batch._all if which is None else selection("which", which, len(self.batch))
        self.batch.reset(chosen, seed, options)
        self._starts[chosen] = self.batch._state[chosen]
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


class _Replay:
    """Follows a record's entries, and objects to any that does not fit."""

    def __init__(self, game: Game, position: str, length: int) -> None:
        self.batch = Batch.create(game, 1, 0, "numba" if length > WORTH_COMPILING else "numpy")
        self.batch.reset(options={"position": position})
        self.needs_position = False
        self.action = NO_ACTION

    def follow(self, entry: Entry) -> None:
        batch, g = self.batch, self.batch._state[0]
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
        batch._state["rewards"] = reached._state["rewards"]
        same = all((batch._state[k] == reached._state[k]).all() for k in ("round", "signs"))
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


def load_record(path: PathLike) -> Record:
    """Read a record and check it by replaying it."""
    return parse_record(read_text(path, "the record"), str(path))


def parse_record(text: str, source: str = "the record") -> Record:
    lines = _Lines(text)
    try:
        return _read(lines)
    except ZodiacError as error:
        raise ParseError(f"{source}, line {lines.number}: {error}") from None


class _Lines:
    """The `key: value` lines of a record, without blank lines and comments."""

    def __init__(self, text: str) -> None:
        numbered = enumerate((line.strip() for line in text.split("\n")), 1)
        self.rest = [(n, line) for n, line in numbered if line and not line.startswith("#")][::-1]
        self.number = 1

    def next(self) -> tuple[str, str]:
        if not self.rest:
            raise ParseError("the record stops here, before its result")
        self.number, line = self.rest.pop()
        key, _, value = line.partition(":")
        return " ".join(key.lower().split()), value.strip()

    def value(self, wanted: str) -> str:
        key, value = self.next()
        if key != wanted:
            raise ParseError(f"expected '{wanted}: ...', not {shown(key)}")
        return value


def _read(lines: _Lines) -> Record:
    game = _read_game(lines)
    names = [lines.value(f"player {seat}") for seat in range(game.players)]
    entries = [Entry(None, lines.value("position"))]
    replay = _Replay(game, entries[0].text, len(lines.rest))
    entries[0] = Entry(None, replay.batch.position())
    while (line := lines.next())[0] != "result":
        key, text = line
        if key == "position":
            replay.follow(Entry(None, text))
            entries.append(Entry(None, replay.batch.position()))
        elif re.fullmatch("[0-9]{1,3}", key):
            before = replay.batch._state[0].copy()
            replay.follow(Entry(int(key), text))
            entries.append(Entry(int(key), game.action_to_string(before, replay.action)))
        else:
            raise ParseError(f"expected 'SEAT: ACTION', a position or the result, not {shown(key)}")
    result = replay.confirm(line[1])
    if lines.rest:
        lines.next()
        raise ParseError("nothing may follow the result")
    return Record(game, clean_names(names, game.players), tuple(entries), result)


def _read_game(lines: _Lines) -> Game:
    heading = lines.rest and re.fullmatch("zodiac record ([0-9]{1,9})", lines.next()[0])
    if not heading:
        raise ParseError(f"this is not a game record, which begins 'zodiac record {FORMAT}'")
    if int(heading[1]) != FORMAT:
        raise ParseError(f"the record has format {heading[1]}, and this version reads {FORMAT}")
    named = re.fullmatch(r"(\S+)\s+v([0-9]{1,9})", lines.value("game").lower())
    if not named:
        raise ParseError("write the game with its version, as in 'game: clash v0'")
    kind = game_class(named[1])
    if int(named[2]) > kind.version:
        raise ParseError(f"{kind.name} v{named[2]} is newer than this package's v{kind.version}")
    text = lines.value("options")
    try:
        options = json.loads(text)
    except (ValueError, RecursionError):
        options = None
    if not isinstance(options, dict):
        raise ParseError(f"options must be a JSON object, not {shown(text)}")
    return make_game(kind.name, options)
