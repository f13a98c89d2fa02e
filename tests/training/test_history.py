from pathlib import Path

import pytest

from tests.training.small import run
from zodiac_env import ZodiacError, load_agent
from zodiac_env.agents.policy import load_policy
from zodiac_env.training import load_history


@pytest.mark.slow
@pytest.mark.parametrize("method", ["ppo", "search"])
def test_any_agents_are_probes_and_milestones_are_rated(tmp_path, method):
    schedule = {"probe_steps": 256, "milestone_steps": 512, "steps": 1024}
    run(tmp_path, method=method, probes=["random", "search:2"], **schedule)
    rows = load_history(tmp_path)
    assert [row["steps"] for row in rows] == [0, 256, 512, 768, 1024]
    assert all(row.keys() == rows[0].keys() and row["score/search:2"] <= 0.5 for row in rows)
    assert sorted(row["seconds"] for row in rows) == [row["seconds"] for row in rows]
    assert [row["elo"] is not None for row in rows] == [False, True, False, True, True]
    assert "search:2" not in load_policy(tmp_path / "milestones" / "any@768.npz").notes["met"]
    with pytest.raises(ZodiacError, match=r"several policies for any sign.*any@1024\.npz"):
        load_agent(tmp_path / "milestones")


def test_a_version_1_history_is_read():
    rows = load_history(Path(__file__).parent.parent / "samples" / "run-v1")
    assert rows and all(row["score/greedy"] == row["score"] for row in rows)


def test_a_folder_that_is_no_run_is_refused(tmp_path):
    with pytest.raises(ZodiacError, match="there is no run"):
        load_history(tmp_path)
