import dataclasses

import numpy as np
import pytest
import torch

from tests.agents.games import under_way
from zodiac_env import load_agent
from zodiac_env.agents.policies import Policies
from zodiac_env.core.chance import mix
from zodiac_env.search import oracle
from zodiac_env.search.playouts import (
    NO_ACTION,
    TRUE_DEAL,
    likeliest,
    make_players,
    play_out,
    td_stops,
)
from zodiac_env.training.networks import load_weights, make_network
from zodiac_env.training.playout_networks import OracleNetwork, RolloutNetwork
from zodiac_env.training.search import inputs

pytestmark = pytest.mark.slow

TABLES = [{}, {"players": 2, "score_openings": True}, {"signs": ["leo"] * 6, "ophiuchus": True}]
MOST = 80  # actions on offer


def champion(game):
    return load_agent("champion:0").network.of(game)[0]


def players_of(game, choices=1000):
    return make_players(game, *load_agent("champion:0").network.compiled(game).oracle, {choices: 1})


def legal_actions(batch):
    """Set by set, which is how the rollout policy breaks ties."""
    masks = batch.action_mask()
    return likeliest(np.broadcast_to(-(np.arange(275) % 25), masks.shape), masks, MOST)


def rollout_scores(batch):
    """By torch, for each of `legal_actions`."""
    game, weights, actions = batch.game, champion(batch.game).weights, legal_actions(batch)
    seen = inputs.of_rollout_policy(game, players_of(game).oracle.tables, batch.raw, actions)
    own = {name: weights[f"understudy.{name}"] for name in ("weight", "bias")}
    network = load_weights(RolloutNetwork(*own["weight"].shape), own)
    scores = network(torch.tensor(seen["classes"]), torch.tensor(seen["terms"])).detach().numpy()
    return np.where(actions == NO_ACTION, -np.inf, scores)


@pytest.mark.parametrize("options", TABLES)
def test_a_whole_play_out_ends_as_the_rollout_policy_of_torch_would_end_it(options):
    batch = under_way("astrocards", 40, 30, **options)
    game, first, games = batch.game, batch.random_actions().astype(np.int64), np.arange(40)
    players = players_of(game)
    found = play_out(game, players, batch.raw, first[:, None], games, TRUE_DEAL)
    batch.step(first)
    while len(left := np.flatnonzero(~batch.done)):
        actions, playing = np.zeros(40, np.int64), batch.take(left)
        legal = legal_actions(playing)
        draws = mix(mix(left[:, None], TRUE_DEAL.start), legal) % len(players.rollout.noise)
        best = (rollout_scores(playing) + players.rollout.noise[draws]).argmax(axis=1)
        actions[left] = legal[np.arange(len(left)), best]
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
    assert td_stops(choices, td_lambda) == dict(zip(stops, shares, strict=True))


@pytest.mark.parametrize("options", TABLES)
def test_the_oracle_foretells_as_that_of_torch(options):
    batch = under_way("astrocards", 40, 10, **options)
    game, first = batch.game, batch.random_actions().astype(np.int64)
    players, weights = players_of(game, 0), champion(game).weights
    found = play_out(game, players, batch.raw, first[:, None], np.arange(40), TRUE_DEAL)
    batch.step(first)
    free = batch.action_mask().sum(axis=1) > 1  # forced actions come before a stop
    seen = inputs.of_oracle(game, players.oracle.tables, batch.raw[free])
    network = OracleNetwork(seen["seats"].shape[-1])
    load_weights(network, {name: weights[f"oracle.{name}"] for name in network.state_dict()})
    to_come = oracle.SCALE * network(torch.tensor(seen["seats"])).detach().numpy()
    assert free.sum() > 10
    np.testing.assert_allclose(found.totals[free, 0], seen["points"] + to_come, atol=1e-3)


def test_the_inputs_are_those_that_released_policies_were_trained_on():
    options = {"signs": ["leo", "virgo", "aries"], "clockwise": False, "scoring": "brightness"}
    batch = under_way("astrocards", 200, 50, **options)
    game, actions = batch.game, legal_actions(batch)
    tables = players_of(game).oracle.tables
    seats = inputs.of_oracle(game, tables, batch.raw)["seats"]
    classes, terms = inputs.of_rollout_policy(game, tables, batch.raw, actions).values()
    digests = [
        rows.astype(float).ravel() @ np.sin(np.arange(rows.size))
        for rows in (seats, classes, terms)
    ]
    np.testing.assert_allclose(digests, [-17.684, -8.1173, 159.8588], atol=1e-3)


def test_the_learner_sees_the_rows_that_the_compiled_network_plays_by():
    batch = under_way("astrocards", 16, 30)
    game, actions = batch.game, legal_actions(batch)
    policy = champion(game)
    network = make_network(game, policy.notes["config"]["hidden"])
    load_weights(network, {name: policy.weights[name] for name in network.state_dict()})
    seen = inputs.of_policy(batch, actions)
    learned = network.of_rows(*map(torch.tensor, seen.values()), None)[0].detach().numpy()
    played = np.take_along_axis(policy.forward(batch)[0], actions, axis=1)
    np.testing.assert_allclose(learned[actions >= 0], played[actions >= 0], atol=1e-3)


@pytest.mark.parametrize(
    "name", ["understudy.weight", "understudy.bias", "oracle.layers.0.weight", "belief.weight"]
)
def test_a_network_of_the_wrong_shape_never_reaches_a_play_out(name):
    game = under_way("astrocards", 1, 0).game
    policy = champion(game)
    cut = dataclasses.replace(
        policy, weights=policy.weights | {name: policy.weights[name][..., :5]}
    )
    assert players_of(game) and not Policies("cut", [cut]).compiled(game).oracle
