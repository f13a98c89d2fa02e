import numpy as np
import pytest

from zodiac_env.training import replay
from zodiac_env.training.replay import ReplayBuffer


def rows(first, count):
    values = np.arange(first, first + count, dtype=np.float32)
    return {"values": values, "observations": np.tile(values.astype(np.uint8)[:, None], 5)}


def held(buffer):
    drawn = buffer.sample(2000, np.random.default_rng(0))
    assert (drawn["observations"] == drawn["values"][:, None]).all()
    return sorted(set(drawn["values"]))


@pytest.mark.parametrize("most", [8, 50, 10**8])
def test_it_keeps_the_latest_and_adding_leaves_the_one_before_whole(monkeypatch, most):
    monkeypatch.setattr(replay, "BLOCK", 4)
    buffer = ReplayBuffer().add(rows(0, 3), 3, most)
    for first in range(3, 120, 3):
        before, buffer = buffer, buffer.add(rows(first, 3), first // 2 + 3, most)
        assert held(before) == list(range(first - before.size, first))
    assert held(buffer) == list(range(120 - min(most, 61), 120))
    assert len(buffer.rings["values"]) <= min(most + 6, 4 * 64)


def test_a_stored_one_draws_the_same_batches(monkeypatch):
    monkeypatch.setattr(replay, "BLOCK", 4)
    buffer = ReplayBuffer()
    for first in range(0, 30, 3):
        buffer = buffer.add(rows(first, 3), 10, 10)
    both = [
        one.add(rows(30, 3), 10, 10) for one in (buffer, ReplayBuffer.unpacked(buffer.packed()))
    ]
    np.testing.assert_equal(*(one.sample(64, np.random.default_rng(1)) for one in both))
