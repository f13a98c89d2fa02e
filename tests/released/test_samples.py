"""What was stored in each version of a format still opens."""

import shutil
from pathlib import Path

import minari
import pytest

from zodiac_env import evaluate
from zodiac_env.training import TrainConfig, load_history, resume

pytestmark = pytest.mark.slow
SAMPLES = Path(__file__).parent.parent / "samples"


@pytest.mark.parametrize("name", ["search-run-v1", "search-run-v1-astrocards", "search-run-v2"])
def test_a_search_run_resumes(tmp_path, name):
    shutil.copytree(SAMPLES / name, tmp_path, dirs_exist_ok=True)
    assert resume(tmp_path, quiet=True, steps=512) == {"any": 512}
    assert [row["steps"] for row in load_history(tmp_path)][-2:] == [256, 512]


@pytest.mark.parametrize("name", ["run-v1", "run-v2"])
def test_a_ppo_run_resumes_with_the_method_that_it_had(tmp_path, name):
    shutil.copytree(SAMPLES / name, tmp_path, dirs_exist_ok=True)
    assert resume(tmp_path, quiet=True, steps=768) == {"leo": 768}
    assert TrainConfig.from_file(tmp_path / "config.toml").method == "ppo"
    assert evaluate("clash", tmp_path / "best", "greedy", 2, max_turns=4).matches[0].trained_against


@pytest.mark.parametrize("name", ["policy-v1.onnx", "policy-v2.onnx"])
def test_an_onnx_policy_plays_its_sign(name):
    result = evaluate("clash", SAMPLES / name, "greedy", 2, max_turns=4)
    assert {row["sign"] for row in result.rows} == {"leo"} and result.matches[0].trained_against


def test_a_dataset_opens():
    dataset = minari.MinariDataset(SAMPLES / "dataset-v1" / "data")
    assert dataset.storage.metadata["zodiac"]["format_version"] == 1
    assert [len(episode.actions) for episode in dataset] == [2, 2]
