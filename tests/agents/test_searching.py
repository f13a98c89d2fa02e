"""A search adds the rules' certainties to what its network believes."""

import pickle

import numpy as np
import pytest

from tests.agents.games import (
    mean_result,
    play_turn,
    threat_to_stop,
    under_way,
    win_in_two_actions,
)
from tests.games.astrocards.table import position
from zodiac_env import ZodiacError, load_agent
from zodiac_env.agents.searching import SearchAgent
from zodiac_env.search import memory
from zodiac_env.search.network import Network

pytestmark = pytest.mark.slow


class Even(Network):
    """Likes all actions alike, and values a position by the function that it is given."""

    def __init__(self, value=None):
        self.name, self.value, self.sizes = "even", value, []

    def __call__(self, batch):
        assert not batch.done.any()
        self.sizes.append(len(batch))
        values = self.value(batch) if self.value else np.zeros(len(batch))
        return np.zeros((len(batch), batch.game.actions)), values


def searching(network, simulations):
    return SearchAgent(network, {"simulations": simulations, "c_puct": 1.5, "prove_leaves": True})


def lead_in_stars(batch):
    stars = np.bitwise_count(batch.raw["stars"]).astype(int)
    return np.tanh((stars[:, 0] - stars[:, 1]) * (1 - 2 * (batch.seat % 2)) / 2)


def lead_in_points(batch):
    scores = batch.scores
    return np.tanh((scores[np.arange(len(batch)), batch.seat] - scores.mean(axis=1)) / 50)


def test_a_win_in_this_turn_needs_no_network():
    network = Even()
    assert play_turn(searching(network, 1), win_in_two_actions()).result == "won by side 0"
    assert network.sizes == []


def test_a_threat_is_stopped_even_with_one_simulation():
    greedy = load_agent("greedy")
    assert play_turn(greedy, threat_to_stop().play("place chiron", "move gemini")).result
    table = play_turn(searching(Even(), 1), threat_to_stop())
    assert play_turn(greedy, table).result is None


@pytest.mark.parametrize("options", [{}, {"players": 4}, {"strategic": True}])
def test_values_count_for_the_side_on_turn(options):
    batch = under_way("clash", 6, 0, **options)
    side, agent, rival = batch.seat % 2, searching(Even(lead_in_stars), 40), load_agent("random")
    for _ in range(16):
        own = batch.seat % 2 == side
        batch.step(agent.act_batch(batch, own) + rival.act_batch(batch, ~own))
    leads = lead_in_stars(batch) * np.where(batch.seat % 2 == side, 1, -1)
    assert leads.mean() > 0.3


def test_lost_and_truncated_games_are_played_to_the_end():
    assert mean_result(searching(Even(), 2), "search:3", "clash", 6, max_turns=30) < 0


def test_the_network_is_called_at_most_once_a_simulation_for_all_games():
    network = Even()
    searching(network, 10).act_batch(under_way("clash", 20, 2))
    assert network.sizes[:3] == [20] * 3 and len(network.sizes) == 11


@pytest.mark.parametrize("game", ["clash", "astrocards"])
def test_a_batch_searched_in_parts_or_after_pickling_plays_the_same(monkeypatch, game):
    batch, agent = under_way(game, 5, 20), searching(Even(), 12)
    twin, whole = pickle.loads(pickle.dumps(agent)), agent.act_batch(batch)
    for limit in ("KEPT_BYTES", "SPARE_BYTES"):
        monkeypatch.setattr(memory, limit, 1)
    assert np.array_equal(twin.act_batch(batch), whole)


def test_a_choice_does_not_depend_on_hidden_hands():
    batch = under_way("astrocards", 16, 30, rounds=2)
    choices = [
        searching(Even(lead_in_points), 30).act_batch(games)
        for games in (batch, batch.determinize(seed=5))
    ]
    assert np.array_equal(*choices)


@pytest.mark.parametrize("reward", ["outcome", "score"])
def test_the_end_of_a_game_counts_exactly(reward):
    # Only adding both cards at once claims the set before the rival goes out with its last one.
    table = position("Tau1 Tau2 ecliptic", "Leo4 ecliptic", reward=reward)
    [action] = searching(Even(), 30).act_batch(table.batch)
    assert table.batch.action_to_string(action) == "add Tau1 Tau2"


def test_a_network_of_the_wrong_shape_is_named():
    with pytest.raises(ZodiacError, match=r"agent <lambda> must.*\(logits, values\)"):
        load_agent(lambda seen: (seen, 0), simulations=4).act_batch(under_way("clash", 2, 0))


@pytest.mark.parametrize(
    ("game", "name"),
    [
        ("clash", "champion:24"),
        ("clash", "champion:24+root=gumbel"),
        ("astrocards", "champion:8"),
        ("astrocards", "champion:8+root=puct"),
        ("astrocards", "pretrained+mcts:8+root=gumbel"),
    ],
)
def test_a_search_gives_arrays_for_every_game(game, name):
    batch = under_way(game, 48, 60 if game == "clash" else 45)
    found, legal, live = load_agent(name).search(batch), batch.action_mask(), ~batch.done
    assert np.array_equal(found.actions, load_agent(name).act_batch(batch))
    np.testing.assert_allclose(found.policy.sum(axis=1), live, atol=1e-4)
    assert not any(array[~legal].any() for array in (found.policy, found.q, found.visits))
    assert np.abs(found.q).max() <= 1 and np.abs(found.values).max() <= 1
    assert found.policy[live, found.actions[live]].all() and found.visits.any()
    if name == "champion:24":
        assert found.visits.sum(axis=1).max() == 24


def test_settings_are_spelt_in_the_name_and_come_before_the_files_own():
    game = under_way("clash", 1, 0).game
    agent = load_agent("pretrained+mcts:8", c_puct=2, root="Gumbel")
    assert agent.name == "pretrained+mcts:8+c_puct=2+root=gumbel"
    settings = load_agent(agent.name).settings(game)
    assert settings == agent.settings(game)
    assert (settings.c_puct, settings.prior_temperature) == (2, 2)
    assert load_agent("champion + c_puct=1").settings(game).simulations == 256


@pytest.mark.parametrize("name", ["champion:0", "champion:16"])
def test_a_temperature_makes_like_games_differ(name):
    batch = under_way("clash", 1, 4).take([0] * 64)
    # With its own c_puct, so short a search visits one action only, and leaves nothing to draw.
    steady = load_agent(name, **({"root_noise": 0, "c_puct": 0.5} if name.endswith("6") else {}))
    assert len(set(steady.act_batch(batch))) == 1
    assert len(set(load_agent(steady, temperature=2).act_batch(batch))) > 1


@pytest.mark.parametrize(
    ("game", "name", "message"),
    [
        ("clash", "champion:0+c_puct=1", r"also give \+mcts"),
        ("clash", "champion+cpuct=1", "Did you mean 'c_puct'"),
        ("clash", "champion+temperature=nan", "must be a number from 0"),
        ("clash", "champion+root=lookahead", "has no oracle"),
        ("astrocards", "champion+c_puct=1", "also give root=puct"),
    ],
)
def test_a_setting_that_would_do_nothing_is_refused(game, name, message):
    with pytest.raises(ZodiacError, match=message):
        load_agent(name).act_batch(under_way(game, 8, 4))
