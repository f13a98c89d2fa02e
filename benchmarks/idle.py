"""Clash players who only spin or only move, to see how soon they are beaten.

python -m benchmarks.match clash champion benchmarks.idle:inner_ring
"""

from typing import Any

import numpy as np

from zodiac_env.games.clash.actions import MOVE, SPAWN, SPIN


def _preferring(wanted: slice | int, masks: np.ndarray, info: dict[str, Any]) -> np.ndarray:
    """At random, and if none of those is legal then any spin or move."""
    scores = 1 + info["rng"].random(masks.shape)
    scores[:, SPIN:SPAWN] += 1
    scores[:, wanted] += 1
    return (scores * masks).argmax(axis=1)


def outer_ring(observations: np.ndarray, masks: np.ndarray, info: dict[str, Any]) -> np.ndarray:
    return _preferring(SPIN, masks, info)


def inner_ring(observations: np.ndarray, masks: np.ndarray, info: dict[str, Any]) -> np.ndarray:
    return _preferring(SPIN + 1, masks, info)


def sun_ring(observations: np.ndarray, masks: np.ndarray, info: dict[str, Any]) -> np.ndarray:
    return _preferring(SPIN + 2, masks, info)


def moves(observations: np.ndarray, masks: np.ndarray, info: dict[str, Any]) -> np.ndarray:
    return _preferring(slice(MOVE, SPAWN), masks, info)
