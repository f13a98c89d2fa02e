from pathlib import Path

import numpy as np
import pytest

from tests.agents.games import under_way
from zodiac_env import load_agent, make_batch
from zodiac_env.core.batch import Batch
from zodiac_env.core.compiled.jit import kernel
from zodiac_env.games.astrocards.game import Astrocards
from zodiac_env.search import belief
from zodiac_env.search.foresight import with_foresight
from zodiac_env.search.playouts import TRUE_DEAL, make_players, play_out

pytestmark = pytest.mark.slow

RELEASED = Path(__file__).parents[1] / "samples" / "search-run-v1-astrocards"
deal = belief.dealer_for(Astrocards)


@kernel
def deal_all(own, setups, states):
    for index in range(len(states)):
        deal(own, states[index], setups[0], index)


def players_of(game, name="champion:0"):
    compiled = load_agent(name).network.compiled(game)
    return make_players(game, *compiled.oracle, {1000: 1}), compiled


def dealt_again(batch, name="champion:0"):
    states = batch.raw.copy()
    deal_all(players_of(batch.game, name)[0].belief, batch.game.setup, states)
    return Batch(batch.game, states, "numba", 1)


def played(games, steps, **options):
    batch, policy = make_batch("astrocards", games, seed=0, **options), load_agent("champion:0")
    for _ in range(steps):
        batch.step(policy.act_batch(batch))
    return batch.take(np.flatnonzero(~batch.done))


def cards_by_set(batch):
    """(games, seats, sets)"""
    return (batch.raw["hands"].reshape(-1, 6, 4, 1) >> np.arange(25) & 1).sum(axis=2)


@pytest.mark.parametrize(
    "options", [{"players": 3, "rounds": 2}, {"players": 6, "clockwise": False}]
)
def test_a_believed_deal_fits_all_that_the_seat_has_seen(options):
    batch = played(100, 60, **options)
    other = dealt_again(batch)
    before, after = cards_by_set(batch), cards_by_set(other)
    voids = batch.raw["voids"][..., None] >> np.arange(25) & 1
    assert np.array_equal(other.observe(), batch.observe()) and (before != after).any()
    assert voids.any() and not (voids * after).any()
    indicators = other.raw["indicators"].reshape(-1, 6, 4).sum(axis=2)
    assert np.array_equal(after.sum(axis=2) + indicators, batch.raw["sizes"])
    planes = (one.raw["hands"].reshape(-1, 6, 4).sum(axis=1) for one in (batch, other))
    assert np.array_equal(*planes)


def test_the_belief_knows_that_a_player_opens_a_set_that_it_mostly_holds():
    batch = played(400, 50)
    rivals = (np.arange(6) != batch.seat[:, None])[..., None]
    true, believed, shuffled = (
        (rivals & (cards_by_set(one) > 2) & (cards_by_set(one).sum(1, keepdims=True) == 4)).sum()
        for one in (batch, dealt_again(batch), batch.determinize(seed=0))
    )
    assert shuffled > 1.3 * true and abs(believed - true) < (shuffled - true) / 3


def test_with_foresight_to_the_end_a_play_out_is_the_policys_own_game():
    batch, policy = played(30, 60, signs=["leo", "virgo", "aries"]), load_agent("champion:0")
    game, first = batch.game, batch.random_actions().astype(np.int64)
    players = with_foresight(game, *players_of(game), depth=1000)
    twice = np.stack([first, first], axis=1)  # the second time from memory
    found = play_out(game, players, batch.raw, twice, np.arange(len(batch)), TRUE_DEAL)
    batch.step(first)
    while not batch.done.all():
        batch.step(policy.act_batch(batch))
    np.testing.assert_allclose(25 * found.totals, np.stack([batch.scores] * 2, axis=1), atol=0.01)


def test_a_game_is_searched_alike_in_any_batch_and_by_analysis():
    parts = [played(6, steps) for steps in (3, 65, 82)]
    batch = Batch(parts[0].game, np.concatenate([part.raw for part in parts]), "numba", 1)
    agent, keys = load_agent("champion:200"), np.arange(len(batch))
    together = agent.choose(batch, np.arange(len(batch)), keys)
    for at in range(len(batch)):
        assert agent.choose(batch, np.array([at]), keys[[at]]) == together[at]
        opinion = agent.opinion(batch.take([at]), keys[[at]])
        values = opinion.appraisals["value"][batch.action_mask()[at]]
        assert opinion.choice == together[at]
        assert values.max() == opinion.appraisals["value"][opinion.choice]


def test_a_released_policy_looks_ahead_without_a_belief():
    batch, agent = under_way("astrocards", 16, 30), load_agent(f"{RELEASED}+mcts:32")
    found = agent.search(batch)
    assert agent.settings(batch.game).root == "lookahead" and found.visits.max() == 32
    assert batch.action_mask()[np.arange(16), found.actions].all()
