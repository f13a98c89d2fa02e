"""`rollout` and its advantages, against plain loops."""

import numpy as np
import pytest

from zodiac_env import ZodiacError, load_agent, make_batch, rollout

TABLES = [
    ("clash", {"max_turns": 9}),
    ("clash", {"players": 4, "max_turns": 40}),
    ("astrocards", {"reward": "score", "players": 3, "rounds": 2}),
]


@pytest.mark.parametrize(("game", "options"), TABLES)
def test_it_records_what_a_plain_loop_plays(game, options):
    batch, twin = (make_batch(game, 6, seed=0, **options) for _ in range(2))
    data, agent = rollout(batch, "greedy", 200), load_agent("greedy")
    assert data.done.any() and data.policy is None
    for step in range(200):
        before = twin.game.observation.floats(twin.observe()), twin.action_mask(), twin.seat
        twin.step(actions := agent.act_batch(twin))
        expected = *before[:2], actions, before[2], twin.rewards, twin.done
        assert all(np.array_equal(a[step], b) for a, b in zip(data, expected, strict=False))
        twin.reset(twin.done)
    assert batch.position() == twin.position()


def plain_advantage(data, values, step, game, gamma, gae_lambda):
    """Forwards, from one decision to the same seat's next."""
    seat, reward = data.seats[step, game], 0
    for later in range(step, len(values)):
        if later > step and data.seats[later, game] == seat:
            error = reward + gamma * values[later, game] - values[step, game]
            onward = plain_advantage(data, values, later, game, gamma, gae_lambda)
            return error + gamma * gae_lambda * onward
        reward += data.rewards[later, game, seat]
        if data.done[later, game]:
            return reward - values[step, game]
    return 0


@pytest.mark.slow
@pytest.mark.parametrize(("gamma", "gae_lambda"), [(0.9, 0.7), (1, 1), (0.99, 0)])
@pytest.mark.parametrize(("game", "options"), TABLES)
def test_advantages_follow_each_seats_own_decisions(game, options, gamma, gae_lambda):
    data = rollout(make_batch(game, 4, seed=1, **options), "greedy", 200)
    values = np.random.default_rng(0).uniform(-1, 1, (200, 4))
    expected = [plain_advantage(data, values, *at, gamma, gae_lambda) for at in np.ndindex(200, 4)]
    found = data.advantages(values, gamma, gae_lambda)
    np.testing.assert_allclose(found.ravel(), expected, atol=1e-3)


@pytest.mark.slow
def test_a_searching_agent_leaves_its_policy_and_values():
    batch = make_batch("clash", 4, seed=0)
    first = load_agent("champion:8").search(batch)
    data = rollout(batch, "champion:8", 3)
    assert np.array_equal(data.policy[0], first.policy) and data.values.shape == (3, 4)


def test_bad_input_is_named():
    batch = make_batch("clash", 4, seed=0)
    for call, message in [
        (lambda: rollout(batch, "random", 0), "steps of 4 games must be from 1"),
        (lambda: rollout(batch, "random", 10**9), "steps of 4 games must be from 1"),
        (lambda: rollout("clash", "random", 1), "takes a batch"),
        (lambda: rollout(batch, "random", 2).advantages(np.zeros(8)), r"shape \(2, 4\)"),
        (lambda: rollout(batch, "random", 2).advantages(np.zeros((2, 4)), 2), "gamma"),
    ]:
        with pytest.raises(ZodiacError, match=message):
            call()
