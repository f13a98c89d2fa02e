"""`sweep`, `compare` and `exploit`."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest

import zodiac_env
from tests.reports import has_the_keys_of
from tests.training.small import assert_same_training, checkpoint, config_file, run, small
from zodiac_env import ZodiacError
from zodiac_env.experiments import sweep as sweeping
from zodiac_env.training import resume
from zodiac_env.training.folder import locked, read_config

VARY = {"entropy": [0.01, 0.03]}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    zodiac_env.sweep(small(probes=["random"]), folder, VARY, 2, workers=1)
    return folder


@pytest.mark.slow
def test_a_sweeps_run_is_the_run_that_train_makes(study, tmp_path):
    run(tmp_path, probes=["random"], entropy=0.03, seed=1)
    assert_same_training(study / "entropy=0.03" / "seed-1", tmp_path)


@pytest.mark.slow
def test_run_again_it_skips_resumes_and_goes_past_a_failure(study, tmp_path):
    shutil.copytree(study, tmp_path, dirs_exist_ok=True)
    (tmp_path / "entropy=0.01" / "seed-0" / "checkpoint.npz").write_text("damaged")
    for name in ("checkpoint.npz", "policies/any.npz"):
        (tmp_path / "entropy=0.01" / "seed-1" / name).unlink()
    (tmp_path / "entropy=0.01" / "seed-1" / "policies").rmdir()
    trials = zodiac_env.sweep(small(probes=["random"]), tmp_path, VARY, 2, workers=1)
    assert [trial.status for trial in trials] == ["failed", "trained", "skipped", "skipped"]
    assert "damaged" in trials[0].error
    with pytest.raises(ZodiacError, match="gamma"):
        zodiac_env.sweep(small(probes=["random"], gamma=0.5), tmp_path, VARY, 2)


@pytest.mark.parametrize("steps", [256, 1024])
def test_runs_of_another_length_are_neither_relabelled_nor_lengthened(study, steps):
    with pytest.raises(ZodiacError, match=f"has steps = 512, not {steps}"):
        zodiac_env.sweep(small(probes=["random"], steps=steps), study, VARY, 2)
    assert read_config(study / "entropy=0.01" / "seed-0").steps == 512


@pytest.mark.slow
def test_a_run_that_was_lengthened_by_hand_is_no_fresh_trial(tmp_path):
    [trial] = zodiac_env.sweep(small(steps=256), tmp_path, seeds=1, workers=1)
    resume(trial.folder, quiet=True, steps=512)
    with pytest.raises(ZodiacError, match="had its length changed"):
        zodiac_env.sweep(small(), tmp_path, seeds=1)


@pytest.mark.slow
def test_a_trial_is_known_however_it_was_typed(tmp_path):
    base = small().given()
    vary = {"steps": [100], "entropy": [0], "epochs": np.arange(1, 3)}
    first = zodiac_env.sweep(base, tmp_path, vary, 1, workers=1)
    assert first[0].folder.parent.name == "entropy=0.0_epochs=1_steps=100"
    for shared, vary in [
        ({}, {"epochs": [1.0, "2"], "entropy": [0.0], "steps": [1e2]}),
        ({"steps": "1e2", "entropy": 0, "options.max_turns": 200}, {"epochs": [1, 2]}),
    ]:
        again = zodiac_env.sweep(base | shared, tmp_path, vary, 1, workers=1)
        assert [(t.folder, t.status) for t in again] == [(t.folder, "skipped") for t in first]


@pytest.mark.slow
def test_lambdas_get_folders_of_their_own(tmp_path):
    players = [lambda seen, masks: masks.argmax(1)]
    players += [
        lambda seen, masks, k=k: (masks * (2 + np.cos(k * np.arange(304)))).argmax(1)
        for k in (1, 2)
    ]
    vary = {"opponents": [[player] for player in players]}
    for status in ("trained", "skipped"):
        trials = zodiac_env.sweep(small(steps=256), tmp_path, vary, 1, workers=1)
        assert len({t.folder for t in trials}) == 3 and {t.status for t in trials} == {status}


def test_a_second_sweep_in_the_same_folder_is_refused(study):
    marker = (study / sweeping.MARKER).read_text()
    with locked(study), pytest.raises(ZodiacError, match="another process is training"):
        zodiac_env.sweep(small(probes=["random"]), study, VARY, 2)
    assert (study / sweeping.MARKER).read_text() == marker


def test_a_game_option_and_a_vast_window_can_be_set(zodiac, tmp_path):
    config = config_file(tmp_path, method="search")
    flags = "--set", "options.max_turns=50", "--set", "window=1e8", "--seeds=1", "--workers=1"
    assert zodiac("sweep", "--config", config, *flags, "--out=s")[0] == 0
    saved = read_config(Path("s/default/seed-0"))
    assert (saved.options, saved.window) == ({"max_turns": 50}, 10**8)


@pytest.mark.slow
def test_a_run_that_kills_its_worker_stops_no_other(tmp_path, monkeypatch):
    def train(task):
        return os._exit(1) if task.config.seed == 1 else (None, {})

    monkeypatch.setattr(sweeping, "_train", train)
    monkeypatch.setattr("zodiac_env.executors.base.RETRIES", 0)
    trials = zodiac_env.sweep(small(), tmp_path, seeds=3, workers=2)
    assert [trial.status for trial in trials] == ["trained", "failed", "trained"]


@pytest.mark.slow
def test_a_worker_without_the_folder_sends_its_run_back(tmp_path, monkeypatch):
    monkeypatch.setattr(sweeping, "write_text", lambda *marker: None)
    [trial] = zodiac_env.sweep(small(), tmp_path, seeds=1, workers=1)
    assert checkpoint(trial.folder)[0]["any"]["steps"] == 512 and zodiac_env.load_agent(
        trial.folder
    )


@pytest.mark.slow
def test_the_command_takes_lists_and_game_options(zodiac, tmp_path):
    flags = [
        "--vary",
        "hidden=[8],[8,8]",
        "--vary",
        "options.max_turns=9",
        "--seeds=1",
        "--workers=1",
    ]
    status, output = zodiac("sweep", "--config", config_file(tmp_path), *flags, "--out=s", "--json")
    settings = [one["settings"] for one in json.loads(output.out)["runs"]]
    assert status == 0 and [one["hidden"] for one in settings] == [[8], [8, 8]]
    report = json.loads(zodiac("compare", "s", "--games=4", "--json")[1].out)
    assert report["options"]["max_turns"] == 9 and "With one seed" in report["warnings"][0]
    assert report["settings"][0]["interval"] is report["differences"][0]["probability"] is None


@pytest.mark.parametrize(
    ("vary", "said"),
    [
        ("entropy=0.01,-1", "entropy"),
        ("entropi=1", "entropy"),
        ("seed=1,2", "--seeds"),
        ("epochs=1,1", "twice"),
        ("opponents=gredy", "greedy"),
    ],
)
def test_a_bad_sweep_is_refused_before_any_run(zodiac, tmp_path, vary, said):
    assert said in zodiac("sweep", "--config", config_file(tmp_path), "--vary", vary, "--out=s")[0]
    assert not Path("s").exists()


@pytest.mark.slow
def test_compare_groups_by_setting_and_plays_the_panel(study, zodiac):
    files = ["--csv=a.csv", "--html=a.html", "--plot=a.svg"]
    output = zodiac("compare", study, "--against=random,search:2", "--games=20", "--json", *files)[
        1
    ]
    report = json.loads(output.out)
    assert {one["name"]: one["seeds"] for one in report["settings"]} == {
        "entropy=0.01": [0, 1],
        "entropy=0.03": [0, 1],
    }
    assert has_the_keys_of("comparison-v1.json", report)
    row = report["rows"][0]
    assert row["score"] == zodiac_env.evaluate("clash", row["run"], "random", 20).score
    assert report["warnings"] == ["Some runs trained against random."]
    assert {(curve["probe"], curve["by"]) for curve in report["curves"]} == {
        ("random", "steps"),
        ("random", "seconds"),
    }
    assert len(Path("a.csv").read_text().splitlines()) == 9
    assert all("entropy=0.03" in Path(name).read_text("utf-8") for name in ("a.html", "a.svg"))


def test_a_copy_of_a_run_is_not_another_seed(study, tmp_path):
    shutil.copytree(study / "entropy=0.01" / "seed-0", tmp_path / "copy")
    with pytest.raises(ZodiacError, match="not independent"):
        zodiac_env.compare([study, tmp_path])


@pytest.mark.slow
def test_exploit_trains_against_the_one_agent_and_gives_a_lower_bound(zodiac):
    sizes = [
        "--set=steps=1e5",
        "--set=envs=128",
        "--set=batch_size=256",
        "--set=hidden=64",
        "--set=learning_rate=5e-3",
        "--set=probe_steps=4e4",
    ]
    output = zodiac(
        "exploit", "clash", "random", "--games=200", *sizes, "--out=r", "--plot=r.svg", "--json"
    )[1]
    report = json.loads(output.out)
    assert has_the_keys_of("exploitation-v1.json", report)
    assert 0.1 < report["lower_bound"] < report["score"] - report["par"]
    assert [row["steps"] > 0 for row in report["curve"]] == [False, True, True, True]
    assert [*checkpoint(Path("r"))[0]["any"]["met"]] == ["random"]
    assert (
        "sets opponents itself" in zodiac("exploit", "clash", "random", "--set=opponents=greedy")[0]
    )
