"""A teacher is a source of examples for the same loop."""

import numpy as np
import pytest

import zodiac_env
from tests.agents.games import under_way, win_in_two_actions
from tests.training.small import checkpoint, run
from zodiac_env import load_agent, make_batch
from zodiac_env.search.playouts import TRUE_DEAL, likeliest, play_out, scripted_players

pytestmark = pytest.mark.slow


def played_out(batch, teacher, actions):
    game, agent = batch.game, load_agent(teacher)
    baseline, level = agent.baseline(game)
    players = scripted_players(game, baseline.choose, level, agent.SCRATCH)
    return play_out(game, players, batch.raw, actions, np.arange(len(batch)), TRUE_DEAL)


def test_only_an_action_that_wins_always_ends_in_a_win():
    batch = win_in_two_actions().batch.take([0] * 32)
    before, legal = batch.position(), batch.action_mask()
    actions = likeliest(np.zeros(legal.shape), legal, legal[0].sum())
    odds = played_out(batch, "greedy", actions).odds.mean(axis=0)
    winning = actions[0] == load_agent("greedy").act_batch(batch)[0]
    assert odds[winning] == 1 and np.median(odds) < 0.9 and batch.position() == before


def test_a_play_out_ends_with_its_round():
    one, many = (make_batch("astrocards", 20, seed=0, rounds=rounds) for rounds in (1, 1000))
    actions = one.random_actions().astype(np.int64)[:, None]
    totals = [played_out(batch, "heuristic", actions).totals for batch in (one, many)]
    assert totals[0].any()
    np.testing.assert_array_equal(*totals)


def test_copying_a_teacher_gives_its_choices(tmp_path):
    settings = {"game": "astrocards", "envs": 128, "round_steps": 4096, "steps": 1, "hidden": [32]}
    run(tmp_path, teacher="heuristic", imitation_steps=40_000, learning_rate=1e-9, **settings)
    batch = under_way("astrocards", 400, 30)
    agents = tmp_path, "heuristic", "greedy"
    own, taught, other = (load_agent(agent).act_batch(batch) for agent in agents)
    assert (own == taught).mean() > 0.75 > (other == taught).mean()


@pytest.mark.parametrize("playouts", [0, 2])
def test_a_teacher_comes_first_and_is_named(tmp_path, playouts):
    run(tmp_path, teacher="greedy", playouts=playouts, imitation_steps=64, opponents=[])
    record = checkpoint(tmp_path)[0]["any"]
    assert (record["imitated"], record["steps"]) == (64, 512)
    assert set(record["met"]) == {"greedy", "self-play"}


def test_play_outs_teach_more_than_their_teacher_knows(tmp_path):
    settings = {"envs": 256, "round_steps": 8192, "opponents": ["random"], "self_play": 0}
    settings |= {"teacher": "random", "imitation_steps": 50_000, "imitation_rate": 1e-2}
    run(tmp_path, game="astrocards", playouts=4, **settings)
    assert zodiac_env.evaluate("astrocards", tmp_path, "random", 1000).interval[0] > 0.28
