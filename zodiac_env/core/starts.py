"""Positions that a user gives games to start from, as text or in a file."""

import os
from collections.abc import Iterable, Mapping

import numpy as np

from zodiac_env.core.batch import MAX_TEXT, Batch
from zodiac_env.core.game import Game
from zodiac_env.core.signs import SIGNS
from zodiac_env.support.checks import shown
from zodiac_env.support.errors import OptionError, ParseError
from zodiac_env.support.files import PathLike, exists, read_text

Starts = PathLike | Iterable[str]  # a file with a position on each line, a position, or several


def start_positions(starts: Starts) -> dict[str, str]:
    """Their texts, by the place that an error would name."""
    if isinstance(starts, str) and "=" in starts and not exists(starts):
        found: dict[str, object] = {"starts": starts}
    elif isinstance(starts, str | os.PathLike):
        # A spreadsheet puts quotes round a line with commas, and may add empty cells.
        lines = (line.strip(" \t\xa0\"',;") for line in read_text(starts, "starts").split("\n"))
        found = {f"{starts}, line {n}": t for n, t in enumerate(lines, 1) if t and t[0] != "#"}
    elif isinstance(starts, Iterable) and not isinstance(starts, bytes | Mapping):
        found = {f"starts[{index}]": text for index, text in enumerate(starts)}
    else:
        raise OptionError(f"starts takes positions or a file of them, not {shown(starts)}")
    if not found:
        raise OptionError(f"there is no position in starts: {shown(starts)}")
    for place, text in found.items():
        if not isinstance(text, str) or len(text) > MAX_TEXT:
            raise ParseError(f"{place}: a position must be a line of text, not {shown(text)}")
    return {place: str(text) for place, text in found.items()}


def read_starts(game: Game, starts: Starts | None, sign: str | None = None) -> np.ndarray | None:
    """Their states. The game's `signs` replace theirs, and `sign` picks those that have it."""
    if starts is None:
        return None
    positions = start_positions(starts)
    states = Batch.create(game, 1, 0, "numpy").raw.repeat(len(positions))
    for row, (place, text) in enumerate(positions.items()):
        try:
            game.read_position(states[row : row + 1], text)
        except ParseError as error:
            raise ParseError(f"{place}: {error}") from None
    if game.signs:
        game.set_signs(states, np.array(game.read_signs(game.signs)))
    if sign and not len(states := states[(states["signs"] == SIGNS.index(sign)).any(axis=1)]):
        raise OptionError(f"none of the starts has a seat for {sign}")
    return states
