"""Intervals that cover the luck of training as well as that of the games.

Scores are (seeds, starts). Every run plays the same starts, so seeds and starts are crossed random
effects, and the starts' luck cancels between two settings.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from zodiac_env.evaluation.intervals import TAIL, Interval, share_interval


class Difference(NamedTuple):
    """Of two settings' mean scores. With one seed on either side, only the first is known."""

    difference: float
    interval: Interval | None = None
    probability: float | None = None  # that the first setting's true mean is the higher


def games_interval(scores: np.ndarray) -> Interval:
    """For these very policies."""
    return share_interval(scores.ravel(), np.tile(np.arange(scores.shape[1]), len(scores)))


def setting_interval(scores: np.ndarray) -> Interval | None:
    """For the mean over all the runs that the setting could give. None from one seed."""
    seeds, starts = scores.shape
    if seeds < 2:
        return None
    by_start, by_seed = scores.mean(axis=0), scores.mean(axis=1)
    noise = (scores - by_start - by_seed[:, None]).var() / max(1, (seeds - 1) * (starts - 1))
    of_starts = max(0.0, by_start.var() / max(1, starts - 1) - noise)
    # Each source gets its own quantile, since three seeds say little about their own spread.
    radius = np.hypot(
        stdtrit(seeds - 1, 1 - TAIL) * np.sqrt(by_seed.var(ddof=1) / seeds),
        stdtrit(max(1, starts - 1), 1 - TAIL) * np.sqrt(of_starts),
    )
    low, high = games_interval(scores)  # which keeps a clean sweep in doubt
    mean = float(scores.mean())
    return float(max(0, min(low, mean - radius))), float(min(1, max(high, mean + radius)))


def difference(first: np.ndarray, second: np.ndarray) -> Difference:
    """Welch's test over seeds, which never counts on less doubt than the games alone leave."""
    gap = float(first.mean() - second.mean())
    if min(len(first), len(second)) < 2:
        return Difference(gap)
    seeds, starts = np.array([len(first), len(second)]), first.shape[1]
    least = 1 / (seeds * starts) ** 2  # as if one start had gone the other way
    parts = np.array([one.mean(axis=1).var(ddof=1) for one in (first, second)]) / seeds + least
    of_games = (first.mean(axis=0) - second.mean(axis=0)).var() / max(1, starts - 1)
    error = np.sqrt(max(parts.sum(), of_games))
    freedom = parts.sum() ** 2 / (parts**2 / (seeds - 1)).sum()
    radius = float(stdtrit(freedom, 1 - TAIL) * error)
    interval = max(-1.0, gap - radius), min(1.0, gap + radius)
    return Difference(gap, interval, float(stdtr(freedom, gap / error)))


def band(curves: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Student's interval at each point of (seeds, points) scores. With one seed it has no width."""
    seeds, mean = len(curves), curves.mean(axis=0)
    if seeds < 2:
        return mean, mean
    radius = stdtrit(seeds - 1, 1 - TAIL) * curves.std(axis=0, ddof=1) / np.sqrt(seeds)
    return (mean - radius).clip(0, 1), (mean + radius).clip(0, 1)
