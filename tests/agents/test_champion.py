import numpy as np
import pytest

from tests.agents.games import under_way
from zodiac_env import evaluate, load_agent

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("options", [{}, {"players": 4}, {"strategic": True}])
def test_it_beats_a_clash_searcher_that_it_never_met(options):
    result = evaluate("clash", "champion", "search:2", 40, workers=1, **options)
    assert result.score_interval[0] > 0.6 and result.matches[0].trained_against is False


@pytest.mark.parametrize("options", [{}, {"players": 2, "rounds": 2}, {"signs": ["leo"] * 6}])
def test_it_is_above_par_in_astrocards(options):
    result = evaluate("astrocards", "champion:0", "greedy", 1200, workers=1, **options)
    assert result.score_interval[0] > result.par


def test_no_scripted_agent_took_part():
    assert all([*p.notes["met"]] == ["self-play"] for p in load_agent("champion").network.policies)


@pytest.mark.parametrize("name", ["champion:0", "champion:8", "champion"])
@pytest.mark.parametrize("options", [{"rounds": 2}, {"players": 6, "subtract_leftovers": True}])
def test_it_never_reads_a_hidden_hand(name, options):
    batch = under_way("astrocards", 24, 30, **options)
    other = batch.determinize(seed=5)
    assert np.array_equal(load_agent(name).act_batch(batch), load_agent(name).act_batch(other))
    assert load_agent(name).analyse(batch.take(0)) == load_agent(name).analyse(other.take(0))


def test_looking_ahead_changes_some_choices():
    batch = under_way("astrocards", 64, 30)
    assert (
        load_agent("champion").act_batch(batch) != load_agent("champion:0").act_batch(batch)
    ).any()
