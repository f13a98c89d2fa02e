"""The table of handicaps, and the search that writes it."""

import itertools
import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.special import expit

from zodiac_env import SIGNS, ZodiacError, registry
from zodiac_env.games.clash import handicaps
from zodiac_env.registry import make_game

SCRIPT = Path(__file__).parents[3] / "scripts/find_handicaps.py"


def handicap(*signs, **options):
    return make_game("clash", {"signs": signs, **options}).handicap()


def test_every_matchup_has_one_that_follows_the_signs_to_their_seats():
    for signs in itertools.combinations(SIGNS, 2):
        one, other = handicap(*signs), handicap(*signs[::-1])
        assert one.options == {key: pair[::-1] for key, pair in other.options.items()}
        assert make_game("clash", {"signs": signs, **one.options}).is_uneven == bool(one.options)
    assert handicap("leo", "leo") == ({}, "Leo against Leo needs no handicap.")


def test_it_is_told_in_words_and_says_where_it_falls_short(monkeypatch):
    row = {"weaker": "cancer", "head_start": "1", "supply": "11", "score": "31"}
    monkeypatch.setattr(handicaps, "_rows", lambda: {frozenset(["cancer", "leo"]): row})
    assert handicap("leo", "cancer") == (
        {"head_start": [0, 1], "supplies": [10, 11]},
        "Cancer starts with 1 star on the board, and has 11 in all. "
        "Between champions Cancer then scored 31%.",
    )


@pytest.mark.parametrize(
    ("game", "options", "message"),
    [
        ("clash", {}, "choose them"),
        ("clash", {"signs": SIGNS[:4]}, "two players"),
        ("clash", {"signs": SIGNS[:2], "strategic": True}, "leave out strategic"),
        ("clash", {"signs": SIGNS[:2], "head_start": (1, 0)}, "leave out head_start"),
        ("astrocards", {}, "no handicaps"),
    ],
)
def test_none_is_offered_where_none_was_measured(game, options, message):
    with pytest.raises(ZodiacError, match=message):
        make_game(game, options).handicap()


def test_the_search_evens_matchups_whose_odds_are_known():
    """The handicaps are worth more than the script expects, and Cancer has Leo's measure."""
    strength = dict(zip(SIGNS, np.linspace(0, 4, 12), strict=True))

    def score(trial):
        lead = strength[trial.weaker] - strength[trial.stronger]
        lead += {("cancer", "leo"): 1.5, ("leo", "cancer"): -1.5}.get(trial[:2], 0)
        return expit(lead + 0.25 * trial.head_start + 0.9 * np.sqrt(trial.supply - 10))

    def play(trials, games, seed):
        return [(trial, SimpleNamespace(games=games, score=score(trial))) for trial in trials]

    found = runpy.run_path(str(SCRIPT))["search"](play, [100] * 4, 0)
    assert len(found) == 66 and ("leo", "cancer") in [trial[:2] for trial in found]
    assert all(0.4 < score(trial) < 0.6 for trial in found)


def test_only_a_failed_matchup_is_checked_again_and_its_last_check_stands():
    script, asked = runpy.run_path(str(SCRIPT)), []

    def checked(trial, score):
        return trial, SimpleNamespace(games=150, score=score)

    def play(trials, games, seed):
        asked.append((trials, seed))
        return [checked(trial, 0.35) for trial in trials]

    passed = checked(script["Trial"]("leo", "libra", 1), 0.4)
    failed = checked(script["Trial"]("cancer", "virgo", 1), 0.2)
    kept, (last, totals) = script["retried"](play, [passed, failed], 150, 7)
    assert kept == passed and totals.score == 0.35 and last[:2] == ("cancer", "virgo")
    assert [seed for _, seed in asked] == [7, 8, 9, 10] and asked[-1][0] == [last] != [failed[0]]


@pytest.mark.slow
def test_the_script_writes_a_table_that_is_read(tmp_path, monkeypatch, capsys):
    table = tmp_path / "table.csv"
    flags = ["--agent=greedy", "--stages=2", "--games=2", "--workers=1", f"--out={table}"]
    monkeypatch.setattr("sys.argv", ["find_handicaps.py", *flags])
    short = {"max_turns": 4, "tiebreak": "stars"}
    monkeypatch.setattr(registry, "make_game", lambda name, own: make_game(name, own | short))
    runpy.run_path(str(SCRIPT), run_name="__main__")
    assert "of 66 are within 40 to 60%" in capsys.readouterr().out
    monkeypatch.setattr(handicaps, "TABLE", table)
    monkeypatch.setattr(handicaps, "_rows", handicaps._rows.__wrapped__)
    assert any(handicap(*signs).options for signs in itertools.combinations(SIGNS, 2))
