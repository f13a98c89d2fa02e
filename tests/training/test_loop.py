import errno
import os
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import zodiac_env
from tests.training.small import assert_same_training, checkpoint, config_file, run, small
from zodiac_env import SIGNS, ZodiacError
from zodiac_env.agents.policy import load_policy
from zodiac_env.training import resume, train
from zodiac_env.training.checkpoint import Checkpoint, Learner
from zodiac_env.training.ppo import round as ppo_round
from zodiac_env.training.ppo.self_play import PPO
from zodiac_env.training.schedule import Round, Schedule
from zodiac_env.training.search.self_play import SelfPlay

pytestmark = pytest.mark.slow


def test_a_run_holds_its_config_policy_pool_logs_and_curves(tmp_path):
    folder = tmp_path / "mon signe préféré"
    assert run(folder, sign="LEO", seed=5, opponents=["random", "greedy"]) == {"leo": 512}
    policy = load_policy(folder / "policies" / "leo.npz")
    assert (policy.sign, policy.notes["steps"], policy.notes["seed"]) == ("leo", 512, 5)
    assert policy.notes["trained_against"] == ["random", "greedy", "self-play"]
    assert sorted(file.stem for file in (folder / "pool").iterdir()) == ["leo@256", "leo@512"]
    assert (folder / "curves.png").read_bytes().startswith(b"\x89PNG")
    logs = EventAccumulator(str(folder / "tensorboard")).Reload()
    assert [event.step for event in logs.Scalars("leo/rating")] == [0, 256, 512]
    first, second = (event.value for event in logs.Scalars("leo/train/learning_rate"))
    assert first > second == pytest.approx(1.5e-4)


def test_training_learns(tmp_path):
    settings = {"envs": 128, "batch_size": 256, "hidden": [64], "learning_rate": 5e-3}
    settings |= {"steps": 100_000, "round_steps": 50_000, "opponents": ["random"], "self_play": 0}
    run(tmp_path, sign="leo", **settings)
    untrained = zodiac_env.evaluate("clash", "random", "random", 200, sign="leo")
    assert zodiac_env.evaluate("clash", tmp_path, "random", 200).interval[0] > untrained.interval[1]


@pytest.mark.parametrize(
    "changes",
    [
        {"options": {"max_turns": 8}},
        {"options": {"max_turns": 8, "players": 4, "strategic": True}},
        {"game": "astrocards", "options": {"reward": "score"}, "envs": 8, "rollout": 32},
    ],
    ids=["clash", "strategic teams", "astrocards"],
)
def test_a_league_trains_every_sign_against_the_others(tmp_path, changes):
    pool_only = {
        "opponents": [],
    }
    steps = run(tmp_path, sign="all", shared_steps=256, steps=256, **pool_only, **changes)
    assert steps == dict.fromkeys(("any", *SIGNS), 256)
    learners, arrays = checkpoint(tmp_path)
    rivals = {name.partition("@")[0] for name in learners["leo"]["failures"] if "@" in name}
    assert rivals - {"leo", "any"}
    assert not np.array_equal(arrays["leo/weights/value.bias"], arrays["virgo/weights/value.bias"])


def test_a_run_starts_from_a_policy_of_its_shape(tmp_path):
    run(tmp_path / "first")
    run(tmp_path / "next", start_from=str(tmp_path / "first"), learning_rate=1e-9, seed=1)
    before, after = (checkpoint(tmp_path / name)[1] for name in ("first", "next"))
    name = "any/weights/layers.0.weight"
    np.testing.assert_allclose(before[name], after[name], atol=1e-3)
    with pytest.raises(ZodiacError, match=r"hidden=\[16\]"):
        run(tmp_path / "wide", start_from=str(tmp_path / "first"), hidden=[32])
    assert not (tmp_path / "wide").exists()


def test_a_time_limit_ends_the_run(tmp_path):
    assert run(tmp_path, steps=10**9, minutes=1e-6) == {"any": 256}


def test_a_time_limit_is_shared_among_the_stages():
    steps = {"imitation_steps": 100, "shared_steps": 300, "steps": 50, "learning_rate": 1e-3}
    schedule = Schedule(small(sign="all", teacher="greedy", minutes=1, **steps), Checkpoint({}, 15))
    assert [schedule.clock(stage) for stage in schedule.stages] == [2.5, 0.5, 0]
    assert Round(Learner("any"), schedule.stages[1], 0, 0.5).rates[0] == pytest.approx(0.55e-3)


def test_the_clock_starts_after_a_trial_round(tmp_path, monkeypatch):
    rounds, real = [], ppo_round.run_round

    def noted(task):
        rounds.append((task.config.rollout, (tmp_path / "config.toml").exists()))
        return real(task)

    monkeypatch.setattr(ppo_round, "run_round", noted)
    run(tmp_path, steps=256)
    assert rounds == [(2, False), (8, True)]


@pytest.mark.parametrize("call", [4, 5], ids=["in mid-round", "between rounds"])
@pytest.mark.parametrize(
    "settings",
    [
        {"method": "ppo"},
        {"method": "ppo", "teacher": "greedy", "imitation_steps": 768},
        {"method": "search", "shared_steps": 0, "steps": 2048},
        {"method": "search", "shared_steps": 0, "steps": 2048, "game": "astrocards", "reuse": 1},
    ],
    ids=["ppo", "teacher", "search", "play-outs"],
)
def test_after_ctrl_c_a_run_goes_on_exactly_as_if_never_stopped(
    tmp_path, monkeypatch, settings, call
):
    options = {"players": 2, "signs": ["leo", "virgo"]}
    settings = {"sign": "all", "options": options, "steps": 768} | settings
    run(tmp_path / "whole", **settings)
    calls = []

    def interrupted(real):
        def update(*given):
            calls.append(real(*given))
            if len(calls) == call:
                raise KeyboardInterrupt
            return calls[-1]

        return update

    for method in (PPO, SelfPlay):
        monkeypatch.setattr(method, "update", interrupted(method.update))
    with pytest.raises(KeyboardInterrupt):
        run(tmp_path / "parts", **settings)
    assert checkpoint(tmp_path / "parts")[0]["leo"]["rounds"] == (call - 1) // 2
    resume(tmp_path / "parts", quiet=True)
    assert_same_training(tmp_path / "whole", tmp_path / "parts")


@pytest.mark.parametrize("failing_write", [2, 3, 5, 6, 7])
def test_a_full_disk_loses_no_checkpoint(tmp_path, monkeypatch, failing_write):
    run(tmp_path / "whole")
    writes = []

    def sync(descriptor):
        writes.append(descriptor)
        if len(writes) >= failing_write:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(os, "fsync", sync)
        run(tmp_path / "parts")
    resume(tmp_path / "parts", quiet=True)
    assert_same_training(tmp_path / "whole", tmp_path / "parts")


def test_a_killed_run_resumes(tmp_path):
    folder, config = tmp_path / "run", config_file(tmp_path, steps=10**9)
    command = [sys.executable, "-c", "from zodiac_env.cli.main import main; main()", "train"]
    with subprocess.Popen([*command, "--config", config, "--out", folder]) as process:
        try:
            while not (folder / "pool" / "any@512.npz").exists():
                assert process.poll() is None
                time.sleep(0.01)
            with pytest.raises(ZodiacError, match="another process"):
                resume(folder)
        finally:
            process.send_signal(signal.SIGKILL)
    steps = checkpoint(folder)[0]["any"]["steps"]
    assert resume(folder, quiet=True, steps=steps + 256) == {"any": steps + 256}
    learners, arrays = checkpoint(folder)
    assert arrays["any/optimiser/value.bias/step"] == (steps + 256) / 128
    assert len(learners["any"]["history"]) == steps // 256 + 2


def test_a_new_run_never_overwrites_an_old_one(tmp_path):
    (tmp_path / "config.toml").write_text(small(seed=7).to_toml())
    with pytest.raises(ZodiacError, match="not empty"):
        run(tmp_path)
    with pytest.raises(ZodiacError, match="has seed = 7, not 8"):
        resume(tmp_path, seed=8)
    assert "seed = 7" in (tmp_path / "config.toml").read_text()


def test_a_damaged_checkpoint_is_refused_by_name(tmp_path):
    run(tmp_path, steps=256)
    file = tmp_path / "checkpoint.npz"
    file.write_bytes(file.read_bytes()[:1000])
    with pytest.raises(ZodiacError, match=r"checkpoint\.npz is damaged"):
        resume(tmp_path)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"device": "cdua"}, "device 'cdua'"),
        ({"game": "astrocards", "teacher": "pretrained", "playouts": 4}, "playouts=0"),
        ({"opponents": ["gredy"]}, "greedy"),
        ({"opponents": ["heuristic"]}, "heuristic"),
        ({"sign": "leo", "options": {"signs": ["aries", "virgo"]}}, "cannot have sign leo"),
    ],
)
def test_a_bad_setting_is_refused_before_anything_is_written(tmp_path, changes, message):
    with pytest.raises(ZodiacError, match=message):
        run(tmp_path / "run", **changes)
    assert not (tmp_path / "run").exists()


def test_a_league_on_ray_survives_a_killed_worker(tmp_path, private_ray, monkeypatch):
    settings = {"sign": "all", "options": {"signs": ["leo", "virgo"]}}
    run(tmp_path / "local", **settings)
    marker = tmp_path / "killed"

    def dies_once(task):
        from zodiac_env.training.ppo.round import run_round

        if task.learner.rounds and task.learner.sign == "leo" and not marker.exists():
            marker.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return run_round(task)

    monkeypatch.setattr(ppo_round, "run_round", dies_once)
    train(small(**settings), tmp_path / "ray", executor="ray", quiet=True)
    assert marker.exists()
    assert_same_training(tmp_path / "local", tmp_path / "ray")
