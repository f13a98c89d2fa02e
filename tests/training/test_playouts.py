import numpy as np
import torch

from tests.agents.games import win_in_two_actions
from zodiac_env import load_agent, make_batch
from zodiac_env.training.ppo.playouts import playing_out


def pull(batch, teacher, tries):
    """How hard one lesson pulls each logit of an even policy upward."""
    masks = torch.as_tensor(batch.action_mask())
    logits = torch.zeros(masks.shape, requires_grad=True)
    lesson = playing_out(load_agent(teacher), tries, seed=0)
    loss, actions = lesson(batch, logits.masked_fill(~masks, -1e9).log_softmax(1))
    loss.backward()
    assert masks[np.arange(len(batch)), actions].all()
    return -logits.grad.numpy()


def test_the_action_that_wins_is_pulled_up():
    batch = win_in_two_actions().batch
    before, winning = batch.position(), load_agent("greedy").act_batch(batch)[0]
    pulls = pull(batch.take([0] * 16), "greedy", 64).mean(axis=0)
    assert pulls.argmax() == winning
    assert batch.position() == before


def test_only_so_many_legal_actions_are_tried():
    batch = make_batch("astrocards", 50, seed=0)
    moved = np.abs(pull(batch, "heuristic", 3)) > 1e-8
    assert moved.sum(axis=1).max() == 3
    assert not (moved & ~batch.action_mask()).any()


def test_a_play_out_ends_with_its_round():
    one, many = (make_batch("astrocards", 20, seed=0, rounds=rounds) for rounds in (1, 1000))
    np.testing.assert_array_equal(pull(one, "heuristic", 4), pull(many, "heuristic", 4))


def test_a_forced_action_teaches_nothing():
    batch = make_batch("astrocards", 50, seed=0)
    while not (forced := batch.action_mask().sum(axis=1) == 1).any():
        batch.step(batch.random_actions())
    assert not pull(batch.take(forced), "heuristic", 4).any()
