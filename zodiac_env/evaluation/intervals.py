"""Confidence intervals for games that were played in pairs, and how they are written."""

import numpy as np
from scipy.special import ndtri, stdtrit

CONFIDENCE = 0.95
TAIL = (1 - CONFIDENCE) / 2
# Half a pair of the most variable kind is added to the spread, so that a sweep, or pairs that all
# split evenly, still leave an interval about as wide as the rule of three gives.
PRIOR_PAIRS = 0.5

Interval = tuple[float, float]


def share_interval(values: np.ndarray, pairs: np.ndarray) -> Interval:
    """For a mean of values in 0..1: Wilson's interval, at the sample size that pairs are worth.

    Games that go the same way in both seats are worth as little as one. Where the luck of the start
    cancels, they are worth more than their number.
    """
    games, share = len(values), float(values.mean())
    spread, count = _spread_between_pairs(values, pairs)
    size = games / count
    design_effect = (spread + PRIOR_PAIRS * size**2) / (
        games * share * (1 - share) + PRIOR_PAIRS * size
    )
    padding = ndtri(1 - TAIL) ** 2 * design_effect / games
    centre = (share + padding / 2) / (1 + padding)
    radius = np.sqrt(padding * share * (1 - share) + padding**2 / 4) / (1 + padding)
    return float(np.clip(centre - radius, 0, share)), float(np.clip(centre + radius, share, 1))


def mean_interval(values: np.ndarray, pairs: np.ndarray) -> Interval | None:
    """Student's interval over pairs, or None for a single pair."""
    spread, count = _spread_between_pairs(values, pairs)
    if count < 2:
        return None
    radius = stdtrit(count - 1, 1 - TAIL) * np.sqrt(spread) / len(values)
    return float(values.mean() - radius), float(values.mean() + radius)


def _spread_between_pairs(values: np.ndarray, pairs: np.ndarray) -> tuple[float, int]:
    """The cluster-robust variance of the values' sum, and the number of pairs."""
    _, pair = np.unique(pairs, return_inverse=True)
    excess = np.bincount(pair, values - values.mean())
    count = len(excess)
    return float(excess @ excess) * count / max(1, count - 1), count


def percent(share: float, interval: Interval | None) -> str:
    around = " ({:.1f}-{:.1f})".format(*np.multiply(100, interval)) if interval else ""
    return f"{100 * share:.1f}{around}"


def signed(value: float | None, interval: Interval | None, digits: int = 0) -> str:
    """An interval with an infinite end is written as a bound."""
    if value is None:
        return ""
    low, high, own = (f"{number:z.{digits}f}" for number in (*(interval or (0, 0)), value))
    if interval and np.isinf(interval).any():
        return "unknown" if np.isnan(value) else f"at {'least' if own == low else 'most'} {own}"
    return f"{own} ({low} to {high})" if interval else own
