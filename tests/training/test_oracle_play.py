import dataclasses

import numpy as np
import pytest
import torch

from tests.agents.games import under_way
from zodiac_env import load_agent
from zodiac_env.agents.policies import Policies
from zodiac_env.search.playouts import NO_ACTION, TRUE_DEAL, likeliest, make_players, play_out
from zodiac_env.training.networks import RolloutNetwork, load_weights, make_network
from zodiac_env.training.search import inputs

pytestmark = pytest.mark.slow

TABLES = [{}, {"players": 2, "score_openings": True}, {"signs": ["leo"] * 6, "ophiuchus": True}]
MOST = 80  # actions on offer


def champion(game):
    return load_agent("champion:0").network.of(game)[0]


def players_of(game, choices=1000, td_lambda=1.0):
    return make_players(
        game, *load_agent("champion:0").network.compiled(game).oracle, choices, td_lambda
    )


def legal_actions(batch):
    """Set by set, which is how the rollout policy breaks ties."""
    masks = batch.action_mask()
    return likeliest(np.broadcast_to(-(np.arange(275) % 25), masks.shape), masks, MOST)


def rollout_scores(batch):
    """By torch, for each of `legal_actions`."""
    game, weights, actions = batch.game, champion(batch.game).weights, legal_actions(batch)
    seen = inputs.of_rollout_policy(game, players_of(game).rollout, batch.raw, actions)
    own = {name: weights[f"understudy.{name}"] for name in ("weight", "bias")}
    network = load_weights(RolloutNetwork(*own["weight"].shape), own)
    scores = network(torch.tensor(seen["classes"]), torch.tensor(seen["terms"])).detach().numpy()
    return np.where(actions == NO_ACTION, -np.inf, scores)


@pytest.mark.parametrize("options", TABLES)
def test_a_whole_play_out_ends_as_the_rollout_policy_of_torch_would_end_it(options):
    batch = under_way("astrocards", 40, 30, **options)
    game, first, games = batch.game, batch.random_actions().astype(np.int64), np.arange(40)
    found = play_out(game, players_of(game), batch.raw, first[:, None], games, TRUE_DEAL)
    batch.step(first)
    while len(left := np.flatnonzero(~batch.done)):
        actions, playing = np.zeros(40, np.int64), batch.take(left)
        best = rollout_scores(playing).argmax(axis=1)
        actions[left] = legal_actions(playing)[np.arange(len(left)), best]
        batch.step(actions)
    np.testing.assert_allclose(25 * found.totals[:, 0], batch.scores, atol=0.01)


@pytest.mark.parametrize("options", TABLES)
def test_the_rollout_policy_never_reads_a_hidden_hand(options):
    batch = under_way("astrocards", 40, 30, **options)
    assert np.array_equal(rollout_scores(batch), rollout_scores(batch.determinize(seed=1)))


@pytest.mark.parametrize(
    ("choices", "td_lambda", "stops", "shares"),
    [
        (0, 0.9, [0], [1]),
        (8, 0.5, [1, 2, 4, 8], [0.5, 0.25, 0.1875, 0.0625]),
        (2, 1, [0, 1, 2], [0, 0, 1]),
    ],
)
def test_a_play_outs_stops_share_its_result(choices, td_lambda, stops, shares):
    players = players_of(under_way("astrocards", 1, 0).game, choices, td_lambda)
    assert (players.stops.tolist(), players.shares.tolist()) == (stops, shares)


def test_the_learner_sees_the_rows_that_the_compiled_network_plays_by():
    batch = under_way("astrocards", 16, 30)
    game, actions = batch.game, legal_actions(batch)
    policy = champion(game)
    network = make_network(game, policy.notes["config"]["hidden"])
    load_weights(network, {name: policy.weights[name] for name in network.state_dict()})
    seen = inputs.of_policy(batch, actions)
    learned = network.of_rows(*map(torch.tensor, seen.values()))[0].detach().numpy()
    played = np.take_along_axis(policy.forward(batch)[0], actions, axis=1)
    np.testing.assert_allclose(learned[actions >= 0], played[actions >= 0], atol=1e-3)


@pytest.mark.parametrize("name", ["understudy.weight", "understudy.bias", "oracle.layers.0.weight"])
def test_a_network_of_the_wrong_shape_never_reaches_a_play_out(name):
    game = under_way("astrocards", 1, 0).game
    policy = champion(game)
    cut = dataclasses.replace(
        policy, weights=policy.weights | {name: policy.weights[name][..., :5]}
    )
    assert players_of(game) and not Policies("cut", [cut]).compiled(game).oracle
