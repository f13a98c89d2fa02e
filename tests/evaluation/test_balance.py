import numpy as np
import pytest

import zodiac_env
from zodiac_env import SIGNS, ZodiacError
from zodiac_env.agents.scripted import ScriptedAgent
from zodiac_env.evaluation.matchups import best_mix
from zodiac_env.evaluation.playing import TRUNCATION, WIN

LEO = SIGNS.index("leo")


class OnlyLeoTries(ScriptedAgent):
    def choose(self, batch, rows, keys):
        aimless = ScriptedAgent("random").choose(batch, rows, keys)
        is_leo = batch.signs[rows, batch.seat[rows]] == LEO
        return np.where(is_leo, super().choose(batch, rows, keys), aimless)


@pytest.mark.slow
def test_the_one_sign_that_is_played_well_comes_out_best():
    balance = zodiac_env.balance("clash", OnlyLeoTries("greedy"), 6, max_turns=30, opening=0)
    assert np.allclose(balance.matrix + balance.matrix.T, 1)
    assert np.delete(balance.matrix[LEO], LEO).min() > 0.8
    others = ~np.eye(12, dtype=bool)
    wins = balance.rates(WIN)
    assert np.allclose((wins + wins.T + balance.rates(TRUNCATION))[others], 1)
    assert next(iter(balance.by_sign)) == "leo" and balance.by_sign["leo"].games == 66
    assert balance.equilibrium["leo"] == 1 and balance.equilibrium_support["leo"] > 0.95
    assert len(balance.by_preset) == 13
    assert balance.by_preset["leo-pisces"].score == balance.matrix[LEO, SIGNS.index("pisces")]
    assert balance.by_preset["leo+sagittarius-scorpio+pisces"].score > 0.7

    # Two actions a turn, and the winner acts last: the first player wins on odd turns.
    games = np.concatenate([played for table, played in balance.played.items() if len(table) == 2])
    turns = games["turns"][games["result"] != TRUNCATION]
    assert balance.first_player.wins == pytest.approx((turns % 2).sum(), abs=3)
    assert balance.lengths["median"] == np.median(turns)


def test_the_best_mix_is_the_matrix_games_equilibrium():
    # Rock, paper, scissors in which rock beats scissors by twice as much, and a hopeless fourth.
    edge = np.array([[0, -1, 2, 1], [1, 0, -1, 1], [-2, 1, 0, 1], [-1, -1, -1, 0]]) / 10
    assert best_mix(0.5 + edge) == pytest.approx([0.25, 0.5, 0.25, 0])


def test_an_agent_for_one_sign_cannot_judge_the_others():
    agent = ScriptedAgent("greedy")
    agent.signs = lambda game: ("leo",)
    with pytest.raises(ZodiacError, match="not made to play aries"):
        zodiac_env.balance("clash", agent, 2)


@pytest.mark.slow
def test_games_that_are_all_truncated_name_no_best_sign(capsys):
    balance = zodiac_env.balance("clash", "greedy", 4, max_turns=2)
    assert list(balance.equilibrium.values()) == pytest.approx([1 / 12] * 12)
    assert max(balance.equilibrium_support.values()) < 0.9
    balance.show()
    shown = capsys.readouterr().out
    assert "Every game was truncated" in shown and "100% of" not in shown


@pytest.mark.slow
def test_without_mirror_matches_no_sign_meets_itself():
    balance = zodiac_env.balance("clash", "greedy", 2, mirror_matches=False)
    assert balance.has_matrix and all(len(set(table)) == len(table) for table in balance.played)
    assert balance.warnings == []
