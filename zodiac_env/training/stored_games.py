"""Games in progress, as the arrays that a checkpoint holds."""

import zlib
from collections.abc import Sequence

import numpy as np

from zodiac_env.core.game import Game
from zodiac_env.support.archive import Arrays


def stored_games(variants: Sequence[Game], states: Sequence[np.ndarray]) -> Arrays:
    """`states` has as many games for each of the `variants`."""
    data = np.frombuffer(b"".join(part.tobytes() for part in states), np.uint8)
    return {"state": data, "layout": _layout(variants, len(states[0]))}


def restore_games(stored: Arrays, variants: Sequence[Game], games: int) -> list[np.ndarray] | None:
    """None if there are none, or they have another layout, as after an edit of the config."""
    if not stored or not np.array_equal(stored["layout"], _layout(variants, games)):
        return None
    return np.split(np.frombuffer(stored["state"].tobytes(), variants[0].dtype), len(variants))


def _layout(variants: Sequence[Game], games: int) -> np.ndarray:
    kinds = repr((variants[0].dtype, [game.options for game in variants]))
    return np.array([games, zlib.crc32(kinds.encode())])
