"""Elo-scale ratings: a Bradley–Terry fit, with intervals from a Bayesian bootstrap over starts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse.csgraph import shortest_path
from scipy.special import expit

from zodiac_env.evaluation.intervals import TAIL, Interval
from zodiac_env.support.pickling import Pickled

ELO = 400 / np.log(10)
PRIOR_PAIRS = 0.5  # won and lost, added to each match, so that a sweep leaves a finite bound
SWEEP = 0.02  # a side that scores no more than this says only that it is far weaker
DRAWS = 1000
MAX_BLOCKS = 2000


@dataclass(frozen=True)
class Rating(Pickled):
    """`lead` is over the next agent down. Across a sweep, a figure is its interval's finite end."""

    agent: str
    elo: float
    interval: Interval
    lead: float | None
    lead_interval: Interval | None

    @property
    def bound(self) -> str | None:
        """What `elo` is, if only sweeps connect the agent to the anchor."""
        no_low, no_high = np.isinf(self.interval)
        return (None, "at least", "at most", "unknown")[2 * no_low + no_high]


def rate(
    meetings: Sequence[tuple[str, str]], scores: np.ndarray, sides: int, anchor: str, seed: int
) -> list[Rating]:
    """Best first. `scores` is (meetings, starts): the first agent's mean score on each start.

    One agent of strength a, at a table of k - 1 agents of strength b, scores a / (a + (k - 1) b).
    """
    names = list(dict.fromkeys([anchor, *(name for meeting in meetings for name in meeting)]))
    first, second = np.array([[names.index(name) for name in pair] for pair in meetings]).T
    design, means = np.eye(len(names))[first] - np.eye(len(names))[second], scores.mean(axis=1)
    scored = np.zeros((len(names), len(names)))
    scored[first, second] += means > SWEEP
    scored[second, first] += means < 1 - SWEEP
    has_floor = np.isfinite(shortest_path(scored))  # the row's lead over the column
    contested = has_floor & has_floor.T

    won, lost = _resampled(scores, np.random.default_rng(seed))
    offset, inner = -np.log(sides - 1), contested[first, second]
    overall = ELO * _fit(design, won, lost, offset)
    won[0], lost[0] = won[0] - PRIOR_PAIRS, lost[0] - PRIOR_PAIRS  # it would shrink short matches
    within = ELO * _fit(design[inner], won[:, inner], lost[:, inner], offset)

    def gap(one: int, other: int) -> tuple[float, Interval]:
        elos = within if contested[one, other] else overall
        fitted, *draws = (elos[:, one] - elos[:, other]).tolist()
        low, high = np.quantile(draws, [TAIL, 1 - TAIL]).tolist()
        if contested[one, other]:
            return fitted, (min(low, fitted), max(high, fitted))
        if has_floor[one, other]:
            return low, (low, np.inf)
        return (high, (-np.inf, high)) if has_floor[other, one] else (np.nan, (-np.inf, np.inf))

    # Agents that contest each other stay together, in the order of their own games.
    groups = contested @ overall[0] / contested.sum(axis=1)
    order = np.lexsort([-within[0], -groups.round(6)]).tolist()
    leads = [*map(gap, order, order[1:]), (None, None)]
    return [Rating(names[i], *gap(i, 0), *lead) for i, lead in zip(order, leads, strict=True)]


def _resampled(scores: np.ndarray, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """(1 + DRAWS, meetings) pairs won and lost: as played, then with starts weighted at random.

    All matches share their starts, so they share the weights too.
    """
    meetings, starts = scores.shape
    edges = np.linspace(0, starts, min(starts, MAX_BLOCKS) + 1).astype(np.int64)
    weights = random.exponential(size=(1 + DRAWS, len(edges) - 1))
    priors = random.gamma(PRIOR_PAIRS, size=(2, 1 + DRAWS, meetings))
    weights[0], priors[:, 0] = 1, PRIOR_PAIRS
    won, lost = (np.add.reduceat(part, edges[:-1], axis=1) for part in (scores, 1 - scores))
    return weights @ won.T + priors[0], weights @ lost.T + priors[1]


def _fit(design: np.ndarray, won: np.ndarray, lost: np.ndarray, offset: float) -> np.ndarray:
    """Maximum likelihood for all draws at once, by Newton steps of limited length."""
    strengths = np.zeros((len(won), design.shape[1]))
    for _ in range(200):
        odds = strengths @ design.T + offset
        winning, losing = expit(odds), expit(-odds)
        slope = (won * losing - lost * winning) @ design
        curvature = (design.T * ((won + lost) * winning * losing)[:, None, :]) @ design
        curvature += 1e-6 * np.eye(design.shape[1])  # only differences are determined
        step = np.linalg.solve(curvature, slope[..., None])[..., 0]
        change = np.abs(step @ design.T).max(axis=1, keepdims=True, initial=0)
        strengths += step / np.maximum(1, change)
        if change.max() < 1e-6:
            break
    return strengths
