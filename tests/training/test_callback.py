"""A run tells a callback how it goes, and keeps its best policy."""

import numpy as np
import pytest

from tests.agents.games import under_way
from tests.training.small import checkpoint, run, small
from zodiac_env import load_agent
from zodiac_env.training import load_history, resume, train

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("method", ["ppo", "search"])
def test_a_callback_sees_each_round_and_stops_a_run_that_can_go_on(tmp_path, method):
    settings = {"method": method, "steps": 1024, "probes": ["random"], "probe_steps": 512}
    seen, batch = [], under_way("clash", 16, 9)

    def callback(progress):
        seen.append(progress)
        return np.less(progress.steps, 768)

    assert train(small(**settings), tmp_path / "a", quiet=True, callback=callback) == {"any": 768}
    assert [(one.steps, one.probed) for one in seen] == [(256, False), (512, True), (768, False)]
    assert seen[0].seconds < seen[1].seconds and seen[0].losses["value_loss"] > 0
    assert seen[1].probes == {"random": load_history(tmp_path / "a")[1]["score"]}
    first, last, saved = (
        a.predict(batch)[0] for a in (seen[0].agent, seen[2].agent, load_agent(tmp_path / "a"))
    )
    assert np.abs(last - saved).max() < 0.1 * np.abs(first - saved).max()

    resume(tmp_path / "a", quiet=True, callback=seen.append)
    run(tmp_path / "whole", **settings)
    np.testing.assert_equal(checkpoint(tmp_path / "a")[1], checkpoint(tmp_path / "whole")[1])
    assert len(seen) == 4


def test_a_callbacks_error_reaches_the_caller_and_loses_nothing(tmp_path):
    with pytest.raises(ZeroDivisionError):
        train(small(), tmp_path, quiet=True, callback=lambda progress: 1 / 0)
    assert checkpoint(tmp_path)[0]["any"]["steps"] == 256


def same_weights(*paths):
    one, other = (load_agent(path).network.policies[0].weights for path in paths)
    return all(np.array_equal(one[name], other[name]) for name in one)


def test_the_best_is_the_start_if_training_ruins_it(tmp_path):
    ruin = {"start_from": "champion", "hidden": None, "learning_rate": 0.5, "probe_games": 40}
    run(tmp_path, method="search", probe_steps=256, milestone_steps=256, steps=1024, **ruin)
    assert [row["best"] for row in load_history(tmp_path)] == [0] * 5
    assert same_weights(tmp_path / "best", tmp_path / "milestones" / "any@0.npz")
    assert not same_weights(tmp_path / "best", tmp_path)


def test_the_best_is_the_last_if_that_outscores_the_others(tmp_path):
    sizes = {"round_steps": 2048, "parallel_games": 128, "hidden": [32], "batch_size": 256}
    schedule = {"steps": 81_920, "probe_steps": 2048, "milestone_steps": 10**6, "probe_games": 200}
    run(tmp_path, method="search", simulations=16, **sizes, **schedule)
    assert [row["best"] for row in load_history(tmp_path) if row["milestone"]][-1] == 81_920
    assert same_weights(tmp_path / "best", tmp_path)
