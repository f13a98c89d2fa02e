import itertools
import tracemalloc

import pytest

from zodiac_env import clash_v0, make_batch, timing
from zodiac_env.registry import GAMES


def test_rates_are_interleaved_and_leave_out_the_first_run():
    calls = []

    def workload(name, counts):
        steps = iter(counts)
        return lambda: calls.append(name) or next(steps)

    workloads = {"a": workload("a", [1000, 3, 1, 8]), "b": workload("b", [0, 5, 5, 5])}
    measured = timing.rates(workloads, seconds=4, runs=3, clock=itertools.count().__next__)
    assert measured == {"a": (3, 1, 8), "b": (5, 5, 5)}
    assert "".join(calls) == "abababab"


def test_a_batch_counts_the_moves_that_it_plays():
    batch = make_batch("clash", 100, seed=0, max_turns=10_000)
    play = timing.batch_workload(batch)
    before = batch.raw["draws"].sum()
    assert play() == batch.raw["draws"].sum() - before > 0


def test_the_aec_loop_counts_moves_and_not_departures():
    assert timing.aec_workload(clash_v0.env(max_turns=3))() == 3 * 2


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_a_game_takes_under_a_kilobyte_and_playing_takes_no_more(game):
    timing.batch_workload(make_batch(game, 1))
    games = 20_000
    tracemalloc.start()
    try:
        play = timing.batch_workload(make_batch(game, games, seed=0))
        held = tracemalloc.get_traced_memory()[0]
        for _ in range(50):
            play()
        assert tracemalloc.get_traced_memory()[0] - held < games / 10
    finally:
        tracemalloc.stop()
    assert held < 1024 * games


@pytest.mark.parametrize(
    ("number", "text"), [(9_416_000, "9.42M"), (999_800, "1M"), (312_400, "312k"), (87.25, "87.2")]
)
def test_short_numbers(number, text):
    assert timing.short(number) == text
