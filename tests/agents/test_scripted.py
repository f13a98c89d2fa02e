"""The baselines: their strength, their honesty about hidden hands, and their frozen play."""

import json
import pickle
from pathlib import Path

import numpy as np
import pytest

from tests.agents.games import mean_result, play_turn, under_way, win_in_two_actions
from tests.games.astrocards.table import position
from zodiac_env import load_agent
from zodiac_env.agents import scripted

FROZEN = json.loads((Path(__file__).parent / "frozen-play.json").read_text())
ASTROCARDS = ["greedy", "heuristic", "search:4", "mcts:50"]


def played(game, name):
    batch, agent, actions = under_way(game, 3, 10), load_agent(name, seed=0), []
    for _ in range(8):
        actions.append(agent.act_batch(batch))
        batch.step(actions[-1])
    return f"v{batch.game.version}: " + " ".join(map(str, np.ravel(actions)))


@pytest.mark.parametrize("entry", FROZEN)
def test_play_is_frozen_with_the_version(entry):
    assert played(*entry.split()) == FROZEN[entry]


@pytest.mark.parametrize("name", ["greedy", "search:3", "mcts:2000"])
def test_a_win_that_takes_both_actions_is_found(name):
    table = win_in_two_actions()
    for action in table.legal:
        assert win_in_two_actions().play(action).result is None
    assert play_turn(load_agent(name), table).result == "won by side 0"


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, {"players": 4}, {"strategic": True}])
def test_clash_mcts_beats_random_play(options):
    assert mean_result("mcts:60", "random", "clash", 12, **options) > 0.6


@pytest.mark.parametrize("name", ASTROCARDS)
def test_a_choice_does_not_depend_on_hidden_hands(name):
    batch = under_way("astrocards", 24, 30, rounds=2)
    exchanged = batch.determinize(seed=5)
    assert (exchanged.state() != batch.state()).any(axis=1).all()
    assert np.array_equal(load_agent(name).act_batch(exchanged), load_agent(name).act_batch(batch))


def test_greedy_counts_the_set_that_it_can_claim():
    table = position("Tau1 Leo3 Leo4 ecliptic", "Leo2 ecliptic")
    [action] = load_agent("greedy").act_batch(table.batch)
    assert table.batch.action_to_string(action) == "add Tau1"


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"players": 2, "rounds": 2, "clockwise": False},
        {"players": 6, "scoring": "brightness"},
        {"score_openings": True, "ophiuchus": True},
        {"subtract_leftovers": True, "signs": ("leo", "leo", "virgo")},
    ],
)
def test_the_astrocards_ladder_rises(options):
    if not options.get("score_openings"):  # there greedy opens the best sets for others to claim
        assert mean_result("greedy", "random", "astrocards", 2400, **options) > 0.03
    assert mean_result("heuristic", "random", "astrocards", 2400, **options) > 0.03
    assert mean_result("heuristic", "greedy", "astrocards", 2400, **options) > 0.03


@pytest.mark.slow
@pytest.mark.parametrize("name", ["search:4", "mcts:60"])
def test_astrocards_search_beats_random_play(name):
    assert mean_result(name, "random", "astrocards", 200, players=2) > 0.1


@pytest.mark.parametrize("name", ASTROCARDS)
@pytest.mark.parametrize("points", [0, -5])
def test_cards_worth_nothing_or_less_are_still_played(name, points):
    options = {"scoring": lambda card: points, "reward": "score"}
    assert np.sign(mean_result(name, name, "astrocards", 2, **options)) == np.sign(points)


def test_a_seed_repeats_the_play_and_survives_pickling():
    batch, agent = under_way("clash", 40, 4), load_agent("mcts:8", seed=3)
    twin, actions = pickle.loads(pickle.dumps(agent)), agent.act_batch(batch)
    assert np.array_equal(twin.act_batch(batch), actions)
    assert not np.array_equal(load_agent("mcts:8", seed=4).act_batch(batch), actions)


def test_a_long_search_returns_to_python_after_each_game(monkeypatch):
    sizes = []

    def run(setup, state, *rest):
        sizes.append(len(state))
        return np.zeros(len(state), np.int64)

    monkeypatch.setattr(scripted, "_compiled", lambda *_: run)
    load_agent("search:6").act_batch(under_way("clash", 3, 0))
    assert sizes == [1, 1, 1]
