"""By simulation: runs differ in strength, and starts in luck, which all runs share."""

import numpy as np
import pytest
from scipy.special import expit

from zodiac_env.experiments.seed_statistics import difference, games_interval, setting_interval

TRIALS, STARTS = 1000, 100


def simulated(rng, seeds, seed_spread, luck):
    """Scores over pairs of games, whose true mean is a half."""
    odds = expit(seed_spread * rng.normal(size=(seeds, 1)) + luck)
    return rng.binomial(2, odds) / 2


@pytest.mark.slow
@pytest.mark.parametrize("seeds", [2, 3, 10])
@pytest.mark.parametrize(("seed_spread", "start_spread"), [(0, 0), (0.5, 0), (0.1, 2), (0.5, 1)])
def test_the_intervals_cover(seeds, seed_spread, start_spread):
    rng, means, gaps = np.random.default_rng(0), [], []
    for _ in range(TRIALS):
        luck = start_spread * rng.normal(size=STARTS)
        one, other = (simulated(rng, seeds, seed_spread, luck) for _ in range(2))
        means.append(setting_interval(one))
        gaps.append(difference(one, other).interval)
    for intervals, truth in ((means, 0.5), (gaps, 0)):
        assert np.mean([low <= truth <= high for low, high in intervals]) > 0.93


def test_an_interval_over_games_alone_does_not():
    rng = np.random.default_rng(0)
    intervals = [games_interval(simulated(rng, 3, 0.5, np.zeros(STARTS))) for _ in range(300)]
    assert np.mean([low <= 0.5 <= high for low, high in intervals]) < 0.6


def test_a_real_difference_is_found_and_a_sweep_stays_in_doubt():
    rng = np.random.default_rng(0)
    better, worse = (simulated(rng, 5, 0.1, np.full(STARTS, edge)) for edge in (1, 0))
    assert (
        difference(better, worse).probability > 0.99 and difference(better, worse).interval[0] > 0.1
    )
    assert difference(worse, better).probability < 0.01
    assert setting_interval(np.ones((3, 10)))[0] < 0.95
    assert difference(np.ones((3, 10)), np.ones((3, 10))).probability == 0.5
