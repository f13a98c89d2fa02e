import itertools

import numpy as np
import pytest

from zodiac_env.evaluation.ratings import rate

TRUE = {"random": 0, "weak": 150, "fair": 400, "strong": 520}


def simulated_ratings(sides, starts, seed):
    random = np.random.default_rng(seed)
    meetings = list(itertools.permutations(TRUE, 2))
    odds = np.array([10 ** ((TRUE[a] - TRUE[b]) / 400) for a, b in meetings]) / (sides - 1)
    scores = random.binomial(sides, (odds / (1 + odds))[:, None], (len(meetings), starts)) / sides
    return rate(meetings, scores, sides, "random", seed)


@pytest.mark.parametrize("sides", [2, 4, 6])
def test_ratings_recover_known_strengths(sides):
    ratings = simulated_ratings(sides, 5000, seed=0)
    assert [rating.agent for rating in ratings] == ["strong", "fair", "weak", "random"]
    assert {rating.agent: rating.elo for rating in ratings} == pytest.approx(TRUE, abs=8)
    assert [rating.lead for rating in ratings[:-1]] == pytest.approx([120, 250, 150], abs=8)
    assert (ratings[-1].elo, ratings[-1].interval, ratings[-1].lead) == (0, (0, 0), None)


def test_intervals_cover_the_known_strengths():
    covered = [
        rating.interval[0] <= TRUE[rating.agent] <= rating.interval[1]
        for seed in range(100)
        for rating in simulated_ratings(2, 200, seed)[:-1]
    ]
    assert 0.91 <= np.mean(covered) <= 0.985


def test_clean_sweeps_stay_finite_and_in_order():
    names = [*"abcdefg", "random"]
    meetings = list(itertools.combinations(names, 2))
    ratings = rate(meetings, np.ones((len(meetings), 500)), 2, "random", 0)
    assert [rating.agent for rating in ratings] == names
    for rating in ratings[:-1]:
        assert 0 < rating.interval[0] < rating.elo < rating.interval[1] < 30_000
