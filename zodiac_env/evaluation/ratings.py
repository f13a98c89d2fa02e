"""Elo-scale ratings: a Bradley–Terry fit, with intervals from a Bayesian bootstrap over starts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from zodiac_env.evaluation.intervals import TAIL, Interval

ELO = 400 / np.log(10)
PRIOR_PAIRS = 0.5  # won and lost, added to each match, so that a sweep has a finite rating
DRAWS = 1000
MAX_BLOCKS = 2000


@dataclass(frozen=True)
class Rating:
    """`lead` is over the next agent down. It is free of the doubt about the anchor."""

    agent: str
    elo: float
    interval: Interval
    lead: float | None
    lead_interval: Interval | None


def rate(
    meetings: Sequence[tuple[str, str]], scores: np.ndarray, sides: int, anchor: str, seed: int
) -> list[Rating]:
    """Best first. `scores` is (meetings, starts): the first agent's mean score on each start.

    One agent of strength a, at a table of k - 1 agents of strength b, scores a / (a + (k - 1) b).
    """
    names = list(dict.fromkeys([anchor, *(name for meeting in meetings for name in meeting)]))
    design = np.zeros((len(meetings), len(names)))
    for row, (agent, opponent) in zip(design, meetings, strict=True):
        row[names.index(agent)] += 1
        row[names.index(opponent)] -= 1

    won, lost = _resampled(scores, np.random.default_rng(seed))
    strengths = _fit(design[:, 1:], won, lost, -np.log(sides - 1))
    elos = ELO * np.pad(strengths, ((0, 0), (1, 0)))
    order = np.argsort(-elos[0], kind="stable")
    ratings = []
    for index, below in zip(order, [*order[1:], None], strict=True):
        lead = (None, None) if below is None else _estimate(elos[:, index] - elos[:, below])
        ratings.append(Rating(names[index], *_estimate(elos[:, index]), *lead))
    return ratings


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
        curvature += 1e-9 * np.eye(design.shape[1])
        step = np.linalg.solve(curvature, slope[..., None])[..., 0]
        change = np.abs(step @ design.T).max(axis=1, keepdims=True)
        strengths += step / np.maximum(1, change)
        if change.max() < 1e-6:
            break
    return strengths


def _estimate(values: np.ndarray) -> tuple[float, Interval]:
    low, high = np.quantile(values[1:], [TAIL, 1 - TAIL])
    return float(values[0]), (float(min(low, values[0])), float(max(high, values[0])))
