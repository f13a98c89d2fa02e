"""A user's function sees what its seat may see, and its mistakes are reported as its own."""

import copy

import numpy as np
import pytest

from zodiac_env import IllegalActionError, load_agent, make_batch


def test_it_is_given_floats_and_masks_for_the_rows_to_play():
    batch, seen = make_batch("astrocards", 4, seed=0, backend="numpy"), []

    def spy(observations, masks):
        seen.extend((observations, masks))
        return masks.argmax(axis=1).tolist()

    chosen = np.array([True, False, False, True])
    actions = load_agent(spy).act_batch(batch, chosen)
    assert (seen[0].dtype, seen[1].dtype) == (np.float32, bool)
    assert np.array_equal(seen[0], batch.game.observation.floats(batch.observe())[chosen])
    assert np.array_equal(seen[1], batch.action_mask()[chosen])
    assert np.array_equal(actions, batch.action_mask().argmax(axis=1) * chosen)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda masks: masks.argmin(axis=1), "game 1: .* is not legal"),
        (lambda masks: [-1, -1], "out of range"),
        (lambda masks: [10**6, 10**6], "out of range"),
        (lambda masks: masks.argmax(axis=1) * 1.0, "integers"),
        (lambda masks: None, "integers"),
        (lambda masks: masks.argmax(), r"shape \(2,\)"),
    ],
)
def test_a_bad_answer_names_the_agent(answer, message):
    def clumsy(observations, masks):
        return answer(masks)

    batch = make_batch("clash", 3, seed=0, backend="numpy")
    with pytest.raises(IllegalActionError, match=f"agent clumsy .*{message}"):
        load_agent(clumsy).act_batch(batch, np.array([False, True, True]))


class Remembering:
    def __init__(self):
        self.infos = []

    def __call__(self, observations, masks, info):
        self.infos.append(info)
        return (info["rng"].random(masks.shape) * masks).argmax(axis=1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "options"), [("clash", {"max_turns": 9}), ("astrocards", {"rounds": 2})]
)
def test_a_recurrent_agent_is_told_when_each_seat_starts_a_game(game, options):
    batch, player = make_batch(game, 3, seed=0, backend="numpy", **options), Remembering()
    agent, met, games = load_agent(player), np.zeros((3, batch.players), bool), 0
    while games < 5:
        seats = batch.seat
        batch.step(agent.act_batch(batch))
        info = player.infos[-1]
        assert set(info) == {"batch", "game", "seat", "start", "rng"}
        assert (info["game"].tolist(), info["seat"].tolist()) == ([0, 1, 2], seats.tolist())
        assert np.array_equal(info["start"], ~met[info["game"], seats])
        met[info["game"], seats] = True
        met[batch.done], games = False, games + batch.done.sum()
        batch.reset(batch.done)


@pytest.mark.parametrize("game", ["clash", "astrocards"])
def test_a_reset_to_the_same_seed_is_a_start_too(game):
    batch, player = make_batch(game, 8, backend="numpy"), Remembering()
    agent, other = load_agent(player), load_agent(Remembering(), seed=1)
    for steps in (12, 12, 1, 2, 12):
        batch.reset(seed=0)
        met = np.zeros(8, bool)
        for _ in range(steps):
            own = batch.seat == 1
            batch.step(agent.act_batch(batch, own) + other.act_batch(batch, ~own))
            if own.any():
                assert np.array_equal(player.infos[-1]["start"], ~met[own])
            met |= own


def test_two_batches_keep_their_own_starts_and_a_seed_repeats_the_play():
    first = make_batch("clash", 2, seed=0, backend="numpy")
    second, player = copy.deepcopy(first), Remembering()
    agent = load_agent(player, seed=4)
    actions = agent.act_batch(first)
    assert np.array_equal(actions, load_agent(Remembering(), seed=4).act_batch(first))
    first.step(actions)
    agent.act_batch(second)
    agent.act_batch(first)
    assert [info["start"][0] for info in player.infos] == [True, True, False]
    assert [info["batch"] for info in player.infos] == [id(first), id(second), id(first)]
