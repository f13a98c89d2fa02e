"""Training ends in a sound policy, or in a clear error that keeps what there was."""

import random

import numpy as np
import pytest
import torch

from tests.training.small import checkpoint, run, small
from zodiac_env import ZodiacError, load_agent
from zodiac_env.executors.on_ray import OnRay
from zodiac_env.support import archive
from zodiac_env.training import resume
from zodiac_env.training.launching import make_trainer
from zodiac_env.training.networks import FlatNetwork, usable_device

pytestmark = pytest.mark.slow
each_method = pytest.mark.parametrize("method", ["ppo", "search"])


def test_the_truncation_reward_reaches_games_longer_than_a_round(tmp_path):
    settings = {"options": {"max_turns": 12}, "opponents": ["random"], "self_play": 0}
    found = []
    for reward in (0, -1):
        run(tmp_path / str(reward), truncation_reward=reward, **settings)
        found.append(checkpoint(tmp_path / str(reward))[1]["any/weights/value.bias"])
    assert found[0] != found[1]


def test_a_last_minibatch_of_one_trains_soundly(tmp_path):
    run(tmp_path, batch_size=255)
    assert all(np.isfinite(array).all() for array in checkpoint(tmp_path)[1].values())


@each_method
def test_divergence_is_named_and_the_last_checkpoint_kept(tmp_path, monkeypatch, method):
    run(tmp_path, method=method, steps=256)
    sound, forward = checkpoint(tmp_path)[1], FlatNetwork.forward
    monkeypatch.setattr(
        FlatNetwork, "forward", lambda *given: [out * torch.nan for out in forward(*given)]
    )
    with pytest.raises(ZodiacError, match=r"training diverged.*last sound checkpoint"):
        resume(tmp_path, quiet=True, steps=512)
    np.testing.assert_equal(checkpoint(tmp_path)[1], sound)


@each_method
def test_a_lack_of_memory_is_named(tmp_path, monkeypatch, method):
    monkeypatch.setattr(FlatNetwork, "forward", lambda *given: torch.empty(2**60))
    with pytest.raises(ZodiacError, match="ran out of memory"):
        run(tmp_path, method=method)


@each_method
def test_the_callers_generators_and_threads_are_left_alone(tmp_path, method):
    def after(between):
        random.seed(1), np.random.seed(1), torch.manual_seed(1), torch.set_num_threads(3)
        between()
        return random.random(), np.random.random(), torch.rand(1).item(), torch.get_num_threads()

    assert after(lambda: run(tmp_path, method=method)) == after(lambda: None)
    torch.set_num_threads(1)


def test_an_opponent_that_has_gone_is_refused_and_nobody_stands_in(tmp_path):
    run(tmp_path / "rival", steps=256)
    run(tmp_path / "run", steps=256, opponents=[tmp_path / "rival"])
    assert "random" not in checkpoint(tmp_path / "run")[0]["any"]["met"]
    (tmp_path / "rival").rename(tmp_path / "moved")
    with pytest.raises(ZodiacError, match="rival: there is no such file"):
        resume(tmp_path / "run", steps=512)


def test_a_built_in_name_comes_before_a_run_of_that_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("champion", "pretrained"):
        run(name, steps=256)
    names = ["pretrained", "champion:0", "pretrained+mcts:2", "./pretrained"]
    run("run", steps=256, opponents=names, start_from="champion", hidden=None)
    kept = make_trainer(small(opponents=names), tmp_path).run.config.opponents
    assert kept == [*names[:3], str(tmp_path / "pretrained")]
    assert load_agent("champion").network is load_agent("champion:0").network
    assert checkpoint(tmp_path / "run")[1]["any/weights/layers.0.bias"].shape == (320,)


def test_a_checkpoint_of_any_size_opens(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MAX_BYTES", 1000)
    run(tmp_path, steps=256)
    assert resume(tmp_path, quiet=True, steps=512) == {"any": 512}


@pytest.mark.parametrize("name", ["any/weights/value.bias", "any/optimiser/value.bias/exp_avg"])
def test_a_checkpoint_that_lacks_an_array_is_refused(tmp_path, name):
    run(tmp_path, steps=256)
    with np.load(tmp_path / "checkpoint.npz") as stored:
        rest = {key: array for key, array in stored.items() if key != name}
    np.savez(tmp_path / "checkpoint.npz", **rest)
    with pytest.raises(ZodiacError, match=f"lacks the array {name}"):
        resume(tmp_path)


def test_a_relative_opponent_is_found_from_another_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("rival", steps=256)
    run("run", steps=256, opponents=["rival"])
    monkeypatch.chdir(tmp_path / "rival")
    assert resume(tmp_path / "run", quiet=True, steps=512) == {"any": 512}


def test_an_edited_network_is_refused_by_name(tmp_path):
    run(tmp_path, steps=256)
    (tmp_path / "config.toml").write_text(small(hidden=[32]).to_toml())
    with pytest.raises(ZodiacError, match=r"does not fit the hidden = \[32\]"):
        resume(tmp_path)


def test_a_longer_run_keeps_its_learning_rate_and_says_so(tmp_path, capsys):
    run(tmp_path)
    resume(tmp_path, steps=1024)
    assert "learning rate reached, 0.00015," in capsys.readouterr().err


def test_a_run_starts_from_pretrained_and_is_told_what_to_do_with_a_script(tmp_path):
    assert run(tmp_path / "a", start_from="pretrained", sign="leo", steps=256, hidden=[256] * 3)
    assert "search:2" in checkpoint(tmp_path / "a")[0]["leo"]["met"]
    with pytest.raises(ZodiacError, match="and teacher=greedy"):
        run(tmp_path / "b", start_from="greedy")


def test_files_that_a_system_drops_in_a_run_are_ignored(tmp_path):
    (tmp_path / ".DS_Store").touch()
    run(tmp_path, sign="leo")
    for folder in ("policies", "pool"):
        (tmp_path / folder / "._leo@256.npz").write_bytes(b"\0\5\26\7")
        (tmp_path / folder / "Thumbs.db").touch()
    assert len(load_agent(tmp_path).network.policies) == 1
    assert resume(tmp_path, quiet=True, steps=768) == {"leo": 768}


def test_auto_is_a_device():
    assert usable_device("auto").type == ("cuda" if torch.cuda.is_available() else "cpu")


def test_on_ray_the_workers_need_the_gpu_and_the_driver_does_not(
    private_ray, tmp_path, monkeypatch
):
    private_ray.init(num_cpus=1, num_gpus=1, include_dashboard=False)  # Ray only counts them
    executor = OnRay(None, None)
    monkeypatch.setattr("zodiac_env.training.ppo.round.run_round", lambda task: None)
    make_trainer(small(device="cuda"), tmp_path).prepare(executor)

    def gpus(_):
        import ray

        return ray.get_runtime_context().get_assigned_resources().get("GPU")

    assert list(executor.map(gpus, [0])) == [(0, 1)]
