"""Reads a record's text, and names the line of any fault."""

import json
import re
import sys

from zodiac_env.core.game import Game
from zodiac_env.records.record import FORMAT, Record
from zodiac_env.records.replay import Replay
from zodiac_env.registry import game_class, make_game, typed_options
from zodiac_env.support.checks import one_of, shown
from zodiac_env.support.errors import ParseError, ZodiacError
from zodiac_env.support.files import MAX_TEXT_BYTES, PathLike, opened_file, read_text

VERSIONS = range(1, FORMAT + 1)
HEADINGS = [f"zodiac record {version}\ngame: ".encode() for version in VERSIONS]


def load_record(path: PathLike) -> Record:
    """Read a record and check it by replaying it."""
    with opened_file(path, "the record") as file:
        is_ours = file.read(len(HEADINGS[0])) in HEADINGS  # then as long as any that we may write
    limit = sys.maxsize if is_ours else MAX_TEXT_BYTES
    return parse_record(read_text(path, "the record", limit), str(path))


def parse_record(text: str, source: str = "the record", reads_files: bool = True) -> Record:
    """Without `reads_files`, a record whose options name a file is refused."""
    lines = _Lines(text)
    try:
        return _read(lines, reads_files)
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


def _read(lines: _Lines, reads_files: bool) -> Record:
    game = _read_game(lines, reads_files)
    names = [lines.value(f"player {seat}") for seat in range(game.players)]
    replay = Replay(game, names, lines.value("position"), len(lines.rest))
    seats = {str(seat): seat for seat in range(game.players)}
    while (line := lines.next())[0] != "result":
        key, text = line
        if re.fullmatch("position|[0-9]{1,3}", key):
            replay.follow(None if key == "position" else int(key), text)
        elif key.removeprefix("player ") in seats:
            replay.seat(seats[key.removeprefix("player ")], text)
        elif key == "resigned":
            replay.resign(seats[one_of("seat", text, seats)])
        else:
            raise ParseError(f"expected 'SEAT: ACTION', a position or the result, not {shown(key)}")
    record = replay.record()
    if line[1].lower().split() != str(record.result).split():
        raise ParseError(f"the result is given as {shown(line[1])}, but play ends: {record.result}")
    if lines.rest:
        lines.next()
        raise ParseError("nothing may follow the result")
    return record


def _read_game(lines: _Lines, reads_files: bool) -> Game:
    heading = lines.rest and re.fullmatch("zodiac record ([0-9]{1,9})", lines.next()[0])
    if not heading:
        raise ParseError("this is not a game record, which begins as in 'zodiac record 1'")
    if int(heading[1]) not in VERSIONS:
        raise ParseError(
            f"the record has format {heading[1]}, and this version reads 1 to {FORMAT}"
        )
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
    options = typed_options(options)
    for key in () if reads_files else kind.file_options:
        if isinstance(options.get(key), str):
            raise ParseError(f"its {key} names a file, and here a record must hold all it needs")
    return make_game(kind.name, options)
