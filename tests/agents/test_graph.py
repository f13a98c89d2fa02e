"""The graph search against a plain tree, its proofs against alpha-beta, and what it keeps."""

import pickle

import numpy as np
import pytest

from tests.agents.games import under_way
from zodiac_env import evaluate, load_agent, make_batch
from zodiac_env.agents.searching import SearchAgent
from zodiac_env.core.game import legal_actions
from zodiac_env.search import memory
from zodiac_env.search.graph import FIRST_PLAY_DOUBT, LOST, WON
from zodiac_env.search.network import Network

pytestmark = pytest.mark.slow


class Counted(Network):
    """The champion's values with even priors, and the positions that it was asked about."""

    def __init__(self):
        self.name, self.asked, self.network = "counted", [], load_agent("champion").network

    def __call__(self, batch):
        self.asked += [g.tobytes() for g in batch.raw]
        logits, values = self.network(batch)
        return 0 * logits, values


class PlainTree:
    """PUCT as the textbook has it, far from any end of the game."""

    def __init__(self, batch, network):
        self.batch, self.children, self.actions = batch, {}, legal_actions(batch.raw[0])
        self.side, self.visits, self.total = batch.seat[0] % 2, 1, float(network(batch)[1][0])

    def q(self, action):
        if child := self.children.get(action):
            return child.total / child.visits * (1 if child.side == self.side else -1)
        return self.total / self.visits - FIRST_PLAY_DOUBT

    def tries(self, action):
        return self.children[action].visits if action in self.children else 0

    def simulate(self, network, settings):
        reach = settings.c_puct * self.visits**0.5 / len(self.actions)
        action = max(self.actions, key=lambda a: self.q(a) + reach / (1 + self.tries(a)))
        if child := self.children.get(action):
            value = child.simulate(network, settings)
        else:
            (after := self.batch.take(0)).step([action])
            child = self.children[action] = PlainTree(after, network)
            value = child.total
        value *= settings.discount * (1 if child.side == self.side else -1)
        self.visits, self.total = self.visits + 1, self.total + value
        return value


def searching(network, **settings):
    return SearchAgent(network, {"root_noise": 0} | settings)


def test_without_merging_it_is_the_plain_tree():
    batch, network = under_way("clash", 4, 2), Counted()
    agent = searching(network, simulations=60, graph=False)
    found = agent.search(batch)
    for row in range(len(batch)):
        tree = PlainTree(batch.take(row), network)
        for _ in range(found.visits[row].sum()):
            tree.simulate(network, agent.settings(batch.game))
        assert found.visits[row, tree.actions].tolist() == list(map(tree.tries, tree.actions))
        tried = list(tree.children)
        np.testing.assert_allclose(found.q[row, tried], list(map(tree.q, tried)), atol=1e-5)


def transposes(batch, settings):
    """By the textbook's tree, since ours may answer a repeated position from its prefetch."""
    tree = PlainTree(batch, network := Counted())
    for _ in range(settings.simulations):
        tree.simulate(network, settings)
    return len(set(network.asked)) < len(network.asked)


def test_where_nothing_transposes_the_graph_is_the_tree():
    batch = under_way("clash", 32, 6)
    agents = [searching(Counted(), simulations=12, graph=merging) for merging in (True, False)]
    (graph, tree), settings = (a.search(batch) for a in agents), agents[1].settings(batch.game)
    plain = np.array([not transposes(batch.take(row), settings) for row in range(len(batch))])
    assert plain.sum() > 8 and np.array_equal(graph.visits[plain], tree.visits[plain])
    np.testing.assert_allclose(graph.q[plain], tree.q[plain], atol=1e-5)


@pytest.mark.parametrize("graph", [True, False])
def test_no_position_is_evaluated_twice_in_four_actions(graph):
    batch, network = under_way("clash", 16, 6), Counted()
    agent = searching(network, simulations=100, graph=graph)
    for _ in range(4):
        batch.step(agent.act_batch(batch))
    assert (len(set(network.asked)) == len(network.asked)) == graph


def test_the_next_action_starts_with_the_visits_that_were_kept():
    batch, agent = under_way("clash", 16, 6), load_agent("champion:64")
    for _ in range(2):  # the same position again starts afresh
        first = agent.search(batch)
        assert first.visits.sum(axis=1).max() <= 64
    batch.step(first.actions)
    assert agent.search(batch).visits.sum(axis=1).max() > 64 + 16


def played(agent, batch, steps):
    found = []
    for _ in range(steps):
        found.append(agent.search(batch))
        batch.step(found[-1].actions)
    return np.stack([each.visits for each in found], axis=1)


@pytest.mark.parametrize("root", ["puct", "gumbel"])
def test_a_game_depends_on_neither_the_batch_nor_the_room_to_keep_searches(monkeypatch, root):
    batch = under_way("clash", 12, 7)
    usual = played(load_agent("champion:24", root=root), batch.take(range(12)), 14)
    few = played(load_agent("champion:24", root=root), batch.take(range(3)), 14)
    monkeypatch.setattr(memory, "KEPT_BYTES", 1)
    monkeypatch.setattr(memory, "SPARE_BYTES", 1)
    cramped = played(agent := load_agent("champion:24", root=root), batch, 14)
    assert np.array_equal(usual[:3], few) and np.array_equal(usual, cramped)
    assert len(agent._memory.held) == 1


def test_a_pickle_or_an_analysis_in_the_middle_of_a_turn_changes_nothing():
    batch, agent = under_way("clash", 1, 6), load_agent("champion:100")
    batch.step(agent.act_batch(batch))
    twin, [best, *_] = pickle.loads(pickle.dumps(agent)), agent.analyse(batch)
    ours, theirs = played(agent, batch.take(0), 5), played(twin, batch.take(0), 5)
    assert np.array_equal(ours, theirs) and best.visits == ours[0, 0, best.action]


def test_a_match_does_not_depend_on_what_its_agents_searched_before():
    agent = load_agent("champion:16")
    results = [
        evaluate("clash", agent, other, 4, seed=0, workers=1) for other in (agent, agent.name)
    ]
    assert np.array_equal(*(result.matches[0].played for result in results))


def exact_value(batch, low=-1, high=1):
    """Alpha-beta to the end of the game, for side 0."""
    if batch.done[0]:
        return batch.outcomes[0, 0]
    children = batch.take([0] * len(actions := legal_actions(batch.raw[0])))
    children.step(actions)
    raising = batch.seat[0] % 2 == 0
    if children.done.all():
        return (max if raising else min)(children.outcomes[:, 0])
    for index in range(len(children)):
        value = exact_value(children.take(index), low, high)
        low, high = (max(low, value), high) if raising else (low, min(high, value))
        if low >= high:
            break
    return low if raising else high


@pytest.mark.parametrize("options", [{}, {"tiebreak": "stars"}])
def test_proofs_are_exact_as_the_clock_runs_out(options):
    """Games that were about to be won get two more turns, so that some wins come too late."""
    batch, mover = make_batch("clash", 48, seed=0, **options), load_agent("search:2")
    late = batch.take(range(48))
    while not batch.done.all():
        rows = np.flatnonzero(~batch.done & (batch.raw["taken"] == 0))
        (ahead := batch.take(range(48))).step(mover.act_batch(batch))
        rows = rows[load_agent("champion:0").predict(batch)[1][rows] < 0]
        if len(rows):
            late.put(rows, batch.take(rows))
        batch = ahead
    late = late.take(np.flatnonzero(~late.done)[:24])
    late.raw["turns_left"] = 1 + np.arange(len(late)) % 2
    agent, proved = load_agent("champion:300"), 0
    while not late.done.all():
        found = agent.search(late)
        for row in np.flatnonzero(found.proofs):
            assert found.proofs[row] == exact_value(late.take(row)) * (1 - 2 * (late.seat[row] % 2))
            proved += 1
        late.step(found.actions)
    assert proved > 3


def test_proofs_agree_with_the_scripted_alpha_beta_in_whole_games():
    batch, agent, deep = (
        under_way("clash", 24, 10),
        load_agent("champion:200"),
        load_agent("search:3"),
    )
    winners, agreed = np.full(24, -1), 0
    while not batch.done.all():
        found = agent.search(batch)
        for row in np.flatnonzero(found.proofs):
            side = (batch.seat[row] + (found.proofs[row] == LOST)) % 2
            winners[row] = side
            if proved := deep.analyse(batch.take(row))[0].proved:
                assert proved == ("win" if found.proofs[row] == WON else "loss")
                agreed += 1
        batch.step(found.actions)
    decided = winners >= 0
    assert agreed > 20 and (batch.outcomes[decided, winners[decided]] == 1).all()
