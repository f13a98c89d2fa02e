"""The network inside the compiled search is the one that the policy's file describes."""

import os
import signal
import threading

import numpy as np
import pytest

from tests.agents.games import mean_result, under_way
from zodiac_env import load_agent, rollout
from zodiac_env.agents.searching import SearchAgent
from zodiac_env.search.forward import Compiled
from zodiac_env.search.network import Network

pytestmark = pytest.mark.slow


class ThroughPython(Network):
    def __init__(self, network):
        self.name, self.network, self.calls = "through Python", network, 0

    def __call__(self, batch):
        self.calls += 1
        return self.network(batch)


@pytest.fixture
def whole_weights(monkeypatch):
    usual = Compiled.with_room
    monkeypatch.setattr(Compiled, "with_room", lambda self, quantised: usual(self, False))


@pytest.mark.parametrize("name", ["champion:0", "pretrained"])
@pytest.mark.parametrize("game", ["clash", "astrocards"])
def test_narrow_weights_change_the_networks_answers_little(monkeypatch, game, name):
    batch, agent, usual = under_way(game, 200, 30), load_agent(name), Compiled.with_room
    chances, values = agent.predict(batch)
    monkeypatch.setattr(Compiled, "with_room", lambda self, quantised: usual(self, True))
    narrow_chances, narrow_values = agent.predict(batch)
    assert 0 < np.abs(values - narrow_values).mean() < 0.01
    assert np.abs(chances - narrow_chances).sum(axis=1).mean() < 0.05


@pytest.mark.parametrize("game", ["clash", "astrocards"])
def test_a_network_called_from_python_gets_the_same_search(whole_weights, game):
    batch, inside = under_way(game, 6, 9), load_agent("pretrained+mcts:12")
    outside = SearchAgent(ThroughPython(inside.network), vars(inside.settings(batch.game)))
    for row in range(len(batch)):
        ours, theirs = (agent.analyse(batch.take(row))[0] for agent in (inside, outside))
        assert (ours.action, ours.visits) == (theirs.action, theirs.visits)
        assert ours.value == pytest.approx(theirs.value, abs=1e-3)


@pytest.mark.parametrize("root", ["puct", "gumbel"])
def test_one_game_asks_for_many_leaves_at_once_and_finds_what_it_would_among_many(
    whole_weights, root
):
    batch, inside = under_way("clash", 20, 5), load_agent("champion:200", root=root)
    settings = vars(inside.settings(batch.game))
    alone, among = (SearchAgent(ThroughPython(inside.network), settings) for _ in range(2))
    found = alone.search(batch.take(0))
    assert np.array_equal(found.visits[0], among.search(batch).visits[0])
    assert np.array_equal(found.visits[0], inside.search(batch).visits[0])
    assert found.visits.sum() > 3 * alone.network.calls


@pytest.mark.parametrize("game", ["clash", "astrocards"])
def test_a_users_network_meets_few_batch_sizes(game):
    sizes, batch = set(), under_way(game, 200, 20)

    def network(observations):
        sizes.add(len(observations))
        return np.zeros((len(observations), batch.game.actions)), np.zeros(len(observations))

    rollout(batch, load_agent(network, simulations=8), 12)
    assert sizes <= {1, 16, 32, 64, 128, 256}


def test_search_strengthens_a_released_policy():
    assert mean_result("pretrained+mcts:128", "pretrained", "clash", 40) > 0.3


@pytest.mark.parametrize("game", ["clash", "astrocards"])
def test_numpys_strictest_settings_change_nothing(game):
    batch = under_way(game, 4, 9)
    usual = load_agent("pretrained+mcts:8").act_batch(batch)
    with np.errstate(all="raise"):
        assert (load_agent("pretrained+mcts:8").act_batch(batch) == usual).all()
        assert load_agent("pretrained+mcts:8").analyse(batch.take(0))[0].action == usual[0]


@pytest.mark.parametrize(
    ("name", "games"), [("pretrained+mcts:100000", 10_000), ("mcts:30000", 10_000)]
)
def test_ctrl_c_stops_a_search_that_would_take_hours(name, games):
    batch = under_way("clash", games, 4)
    load_agent(name.partition("00")[0]).act_batch(batch.take(0))  # compiles
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        load_agent(name).act_batch(batch)
    signal.signal(signal.SIGINT, usual)
