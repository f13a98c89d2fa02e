"""`compare` and `exploit` claim only what their games show."""

import pytest

import zodiac_env
from tests.training.small import run
from zodiac_env import ZodiacError

pytestmark = pytest.mark.slow
UNCHANGED = {"steps": 64, "envs": 8, "round_steps": 64, "learning_rate": 1e-9, "probe_games": 2}


def test_runs_under_different_rules_are_compared_only_under_chosen_ones(tmp_path):
    for turns in (9, 12):
        run(tmp_path / str(turns), options={"max_turns": turns})
    with pytest.raises(ZodiacError, match="different max_turns, such as 12 and 9"):
        zodiac_env.compare(tmp_path, games=2)
    result = zodiac_env.compare(tmp_path, games=2, max_turns=9)
    assert result.game.options["max_turns"] == 9
    assert "1 of the 2 runs trained with another max_turns." in result.warnings


def test_a_signs_edge_is_no_weakness_of_the_agent(capsys):
    settings = UNCHANGED | {"sign": "capricorn"}
    result = zodiac_env.exploit("clash", "champion:0", games=200, settings=settings)
    assert result.response.score_interval[0] > 0.6 and result.baseline > 0.6
    assert result.lower_bound == result.to_dict()["lower_bound"] == 0
    result.show()
    assert "not clearly above the reference" in capsys.readouterr().out


def test_a_response_to_a_one_sign_policy_has_that_sign(tmp_path):
    run(tmp_path, sign="leo")
    result = zodiac_env.exploit("clash", tmp_path, games=4, settings=UNCHANGED, max_turns=9)
    assert {tuple(row["signs"]) for row in result.response.rows} == {("leo", "leo")}
    with pytest.raises(ZodiacError, match="Allowed: leo"):
        zodiac_env.exploit("clash", tmp_path, settings={"sign": "capricorn"})
