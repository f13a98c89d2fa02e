"""Games in progress, as the arrays that a checkpoint holds."""

import zlib
from collections.abc import Sequence

import numpy as np

from zodiac_env.core.game import Game
from zodiac_env.support.archive import Arrays


def stored_games(tables: Sequence[Game], states: Sequence[np.ndarray]) -> Arrays:
    """`states` has as many games for each of the `tables`."""
    data = np.frombuffer(b"".join(part.tobytes() for part in states), np.uint8)
    return {"state": data, "layout": _layout(tables, len(states[0]))}


def restore_games(stored: Arrays, tables: Sequence[Game], games: int) -> list[np.ndarray] | None:
    """None if there are none, or they are of an earlier release or an edited config."""
    if not stored or not np.array_equal(stored["layout"], _layout(tables, games)):
        return None
    return np.split(np.frombuffer(stored["state"].tobytes(), tables[0].dtype), len(tables))


def _layout(tables: Sequence[Game], games: int) -> np.ndarray:
    kinds = repr((tables[0].dtype, [game.options for game in tables]))
    return np.array([games, zlib.crc32(kinds.encode())])
