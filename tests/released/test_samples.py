"""What was stored in each version of a format still opens."""

import shutil
from pathlib import Path

import minari
import pytest

from zodiac_env import SIGNS, evaluate
from zodiac_env.training import TrainConfig, load_history, resume

pytestmark = pytest.mark.slow
SAMPLES = Path(__file__).parent.parent / "samples"


@pytest.mark.parametrize("name", ["search-run-v1", "search-run-v1-astrocards", "search-run-v2"])
def test_a_search_run_resumes(tmp_path, name):
    shutil.copytree(SAMPLES / name, tmp_path, dirs_exist_ok=True)
    assert resume(tmp_path, quiet=True, steps=512) == {"any": 512}
    assert [row["steps"] for row in load_history(tmp_path)][-2:] == [256, 512]


def test_a_released_search_run_goes_on_without_a_discount():
    assert TrainConfig.from_file(SAMPLES / "search-run-v1" / "config.toml").discount == 1


def test_a_league_resumes(tmp_path):
    shutil.copytree(SAMPLES / "search-run-v2-league", tmp_path, dirs_exist_ok=True)
    assert evaluate("clash", tmp_path / "policies" / "leo.npz", "greedy", 2, max_turns=4).games == 2
    assert resume(tmp_path, quiet=True, steps=32) == dict.fromkeys(SIGNS, 32)


@pytest.mark.parametrize("name", ["run-v1", "run-v2"])
def test_a_ppo_run_resumes_with_the_method_that_it_had(tmp_path, name):
    shutil.copytree(SAMPLES / name, tmp_path, dirs_exist_ok=True)
    assert resume(tmp_path, quiet=True, steps=768) == {"leo": 768}
    assert TrainConfig.from_file(tmp_path / "config.toml").method == "ppo"
    assert evaluate("clash", tmp_path / "best", "greedy", 2, max_turns=4).matches[0].trained_against


@pytest.mark.parametrize(("version", "met_greedy"), [(1, True), (2, True), (3, False)])
def test_an_onnx_policy_plays_its_sign(version, met_greedy):
    result = evaluate("clash", SAMPLES / f"policy-v{version}.onnx", "greedy", 2, max_turns=4)
    assert {row["sign"] for row in result.rows} == {"leo"}
    assert result.matches[0].trained_against is met_greedy


def test_a_dataset_opens():
    dataset = minari.MinariDataset(SAMPLES / "dataset-v1" / "data")
    assert dataset.storage.metadata["zodiac"]["format_version"] == 1
    assert [len(episode.actions) for episode in dataset] == [2, 2]
