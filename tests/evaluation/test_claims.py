"""Who was met in training is known by content, or not claimed."""

import shutil

import pytest

from tests.training.small import run
from zodiac_env import evaluate


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs")
    run(folder / "rival", steps=256, seed=1)
    run(folder / "stranger", steps=256, seed=2)
    run(folder / "own", opponents=[str(folder / "rival"), "greedy"])
    run(folder / "heir", steps=256, start_from=str(folder / "own"), opponents=["random"])
    shutil.copy(folder / "rival" / "policies" / "any.npz", folder / "renamed.npz")
    return folder


@pytest.mark.slow
@pytest.mark.parametrize("agent", ["own", "heir"])
@pytest.mark.parametrize(
    ("opponent", "met"),
    [
        ("{}/renamed.npz", True),
        ("search:1", True),  # which is greedy
        ("search:2", False),
        ("{}/stranger", False),
        ("{}/own/pool/any@256.npz", None),
        ("{}/rival+mcts:2", None),
    ],
)
def test_an_opponent_is_known_under_any_name(runs, agent, opponent, met):
    result = evaluate("clash", runs / agent, opponent.format(runs), 2, max_turns=4)
    assert result.matches[0].trained_against is met


def test_nothing_is_claimed_of_a_function(runs):
    result = evaluate("clash", runs / "own", lambda seen, masks: masks.argmax(1), 2, max_turns=4)
    assert result.matches[0].trained_against is None
