"""Guided search adds the rules' certainties to what its guide believes."""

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
from zodiac_env.agents.base import Agent
from zodiac_env.agents.guided import GuidedAgent
from zodiac_env.search import guided


class Guide(Agent):
    """Likes all actions alike, and values a position by the function that it is given."""

    def __init__(self, value=None):
        super().__init__("guide")
        self.value, self.sizes = value, []

    def choose(self, batch, rows, keys):
        raise AssertionError("a guide only judges")

    def predict(self, batch):
        assert not batch.done.any()
        self.sizes.append(len(batch))
        masks = batch.action_mask()
        values = self.value(batch) if self.value else np.zeros(len(batch))
        return masks / masks.sum(axis=1, keepdims=True), values


def lead_in_stars(batch):
    stars = np.bitwise_count(batch.raw["stars"]).astype(int)
    return np.tanh((stars[:, 0] - stars[:, 1]) * (1 - 2 * (batch.seat % 2)) / 2)


def lead_in_points(batch):
    scores = batch.scores
    return np.tanh((scores[np.arange(len(batch)), batch.seat] - scores.mean(axis=1)) / 50)


def test_a_win_in_this_turn_needs_no_network():
    guide = Guide()
    assert play_turn(GuidedAgent(guide, 1), win_in_two_actions()).result == "won by side 0"
    assert guide.sizes == []


def test_a_threat_is_stopped_even_with_one_simulation():
    greedy = load_agent("greedy")
    assert play_turn(greedy, threat_to_stop().play("place chiron", "move gemini")).result
    table = play_turn(GuidedAgent(Guide(), 1), threat_to_stop())
    assert play_turn(greedy, table).result is None


@pytest.mark.parametrize("options", [{}, {"players": 4}, {"strategic": True}])
def test_values_count_for_the_side_on_turn(options):
    batch = under_way("clash", 6, 0, **options)
    side, agent, rival = batch.seat % 2, GuidedAgent(Guide(lead_in_stars), 40), load_agent("random")
    for _ in range(16):
        own = batch.seat % 2 == side
        batch.step(agent.act_batch(batch, own) + rival.act_batch(batch, ~own))
    leads = lead_in_stars(batch) * np.where(batch.seat % 2 == side, 1, -1)
    assert leads.mean() > 0.3


def test_lost_and_truncated_games_are_played_to_the_end():
    assert mean_result(GuidedAgent(Guide(), 2), "search:3", "clash", 6, max_turns=30) < 0


def test_the_network_is_called_once_a_simulation_for_all_games():
    guide = Guide()
    GuidedAgent(guide, 10).act_batch(under_way("clash", 5, 2))
    assert guide.sizes == [5] * 11


def test_a_batch_searched_in_parts_or_after_pickling_plays_the_same(monkeypatch):
    batch, agent = under_way("clash", 5, 20), GuidedAgent(Guide(lead_in_stars), 12)
    twin, whole = pickle.loads(pickle.dumps(agent)), agent.act_batch(batch)
    monkeypatch.setattr(guided, "TREE_BYTES", 1)
    assert np.array_equal(twin.act_batch(batch), whole)


def test_a_choice_does_not_depend_on_hidden_hands():
    batch = under_way("astrocards", 16, 30, rounds=2)
    choices = [
        GuidedAgent(Guide(lead_in_points), 30).act_batch(games)
        for games in (batch, batch.determinize(seed=5))
    ]
    assert np.array_equal(*choices)


@pytest.mark.parametrize("reward", ["outcome", "score"])
def test_the_end_of_a_game_counts_exactly(reward):
    # Only adding both cards at once claims the set before the rival goes out with its last one.
    table = position("Tau1 Tau2 ecliptic", "Leo4 ecliptic", reward=reward)
    [action] = GuidedAgent(Guide(), 30).act_batch(table.batch)
    assert table.batch.action_to_string(action) == "add Tau1 Tau2"


def test_a_guide_that_judges_wrongly_is_named():
    with pytest.raises(ZodiacError, match="guide must judge"):
        GuidedAgent(Guide(lambda batch: 0.0), 4).act_batch(under_way("clash", 2, 0))
