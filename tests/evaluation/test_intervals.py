import numpy as np
import pytest
from scipy import stats

from zodiac_env import evaluate
from zodiac_env.evaluation.intervals import mean_interval, share_interval


def pairs_of(values):
    return values.ravel().astype(float), np.repeat(np.arange(len(values)), values.shape[1])


def width(interval):
    return interval[1] - interval[0]


def independent(random, starts):
    return random.random((starts, 2)) < 0.7, 0.7


def start_favours_an_agent(random, starts):
    return random.random((starts, 2)) < random.beta(0.35, 0.15, (starts, 1)), 0.7


def start_favours_a_seat(random, starts):
    luck = random.uniform(-0.45, 0.45, (starts, 1)) * [1, -1]
    return random.random((starts, 2)) < 0.52 + luck, 0.52


def nearly_a_sweep(random, starts):
    return random.random((starts, 2)) < 0.98, 0.98


@pytest.mark.slow
@pytest.mark.parametrize("starts", [30, 500])
@pytest.mark.parametrize(
    "simulate", [independent, start_favours_an_agent, start_favours_a_seat, nearly_a_sweep]
)
def test_the_interval_covers_the_true_rate(simulate, starts):
    random, covered = np.random.default_rng(0), 0
    for _ in range(1000):
        wins, truth = simulate(random, starts)
        low, high = share_interval(*pairs_of(wins))
        covered += low <= truth <= high
    assert 930 <= covered <= (970 if starts == 500 else 999)


@pytest.mark.parametrize(
    ("game", "agent", "options"),
    [("clash", "greedy", {"max_turns": 20}), ("astrocards", "random", {"players": 4})],
)
@pytest.mark.slow
def test_an_agent_against_itself_covers_par_95_times_in_100(game, agent, options):
    runs, sides = 200, options.get("players", 2)
    result = evaluate(game, agent, agent, games=runs * 40 * sides, workers=1, **options)
    parts = np.split(result.matches[0].played, runs)
    intervals = [share_interval(part["score"], part["pair"]) for part in parts]
    assert 0.92 <= np.mean([low <= result.par <= high for low, high in intervals]) <= 0.99


def test_a_game_played_twice_counts_once():
    wins = np.arange(400) < 280
    once = share_interval(*pairs_of(wins[:, None]))
    assert once == pytest.approx(stats.binomtest(280, 400).proportion_ci(method="wilson"), abs=1e-3)
    assert share_interval(*pairs_of(np.stack([wins, wins], 1))) == pytest.approx(once)


def test_luck_that_cancels_narrows_the_interval_but_never_to_nothing():
    split = share_interval(*pairs_of(np.tile([True, False], (500, 1))))
    assert 0.003 < width(split) < 0.01 and split[0] < 0.5 < split[1]


def test_a_sweep_leaves_doubt():
    assert share_interval(*pairs_of(np.ones((500, 2)))) == pytest.approx((0.9924, 1), abs=1e-4)
    assert share_interval(*pairs_of(np.zeros((1, 2)))) == pytest.approx((0, 0.7935), abs=1e-4)


def test_a_mean_has_students_interval_over_pairs():
    values = np.random.default_rng(0).normal(size=(12, 4))
    expected = stats.ttest_1samp(values.mean(axis=1), 0).confidence_interval()
    assert mean_interval(*pairs_of(values)) == pytest.approx(expected)
    assert mean_interval(*pairs_of(values[:1])) is None
