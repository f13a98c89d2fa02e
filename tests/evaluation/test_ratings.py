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


@pytest.mark.slow
def test_intervals_cover_the_known_strengths():
    covered = [
        rating.interval[0] <= TRUE[rating.agent] <= rating.interval[1]
        for seed in range(100)
        for rating in simulated_ratings(2, 200, seed)[:-1]
    ]
    assert 0.91 <= np.mean(covered) <= 0.985


def test_clean_sweeps_give_only_bounds():
    names = [*"abcdefg", "random"]
    meetings = list(itertools.combinations(names, 2))
    ratings = rate(meetings, np.ones((len(meetings), 500)), 2, "random", 0)
    assert [rating.agent for rating in ratings] == names
    for rating in ratings[:-1]:
        assert rating.bound == "at least" and rating.interval == (rating.elo, np.inf)
        assert rating.elo > 0 and rating.lead_interval == (rating.lead, np.inf)


@pytest.mark.parametrize("starts", [10, 100, 10_000])
def test_ratings_do_not_grow_with_the_games(starts):
    meetings = [("strong", "greedy"), ("strong", "random"), ("greedy", "random")]
    scores = np.ones((3, starts))
    scores[0, ::10] = 0
    strong, greedy, random = rate(meetings, scores, 2, "greedy", 0)
    assert strong.elo == pytest.approx(400 * np.log10(9), abs=0.01) and strong.bound is None
    assert (greedy.elo, random.bound) == (0, "at most") and random.elo < -100


def test_two_agents_that_the_same_one_sweeps_are_not_compared():
    ratings = rate([("best", "random"), ("best", "other")], np.ones((2, 50)), 2, "random", 0)
    bounds = {rating.agent: rating.bound for rating in ratings}
    assert bounds == {"best": "at least", "random": None, "other": "unknown"}
