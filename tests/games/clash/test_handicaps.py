"""The table of handicaps, and the search that writes it."""

import itertools
import runpy
from pathlib import Path

import pytest
from scipy.special import expit

from zodiac_env import SIGNS, ZodiacError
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
    row = {"weaker": "cancer", "stronger": "leo", "head_start": "1", "supply": "8", "power": "no"}
    monkeypatch.setattr(
        handicaps, "_rows", lambda: {frozenset(["cancer", "leo"]): row | {"score": "31"}}
    )
    options, text = handicap("leo", "cancer")
    assert options == {"head_start": [0, 1], "supplies": [8, 10], "powers": [False, True]}
    assert text.startswith(
        "Cancer starts with 1 star on the board, and Leo has 8 stars in all, and Leo"
    )
    assert "Cancer then scores 31%" in text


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


@pytest.mark.parametrize(
    ("lead", "found"),
    [
        (0.0, ("leo", "virgo", 0, 10, True)),
        (0.8, ("virgo", "leo", 4, 10, True)),
        (-2.4, ("leo", "virgo", 7, 9, True)),
    ],
)
def test_the_search_finds_the_even_point_of_a_known_curve(lead, found):
    """Leo leads by these log-odds. A star's head start is worth 0.2, and one of the supply 1."""
    script = runpy.run_path(str(SCRIPT))

    class Result:
        def __init__(self, trial, *_):
            edge = lead if trial.weaker == "leo" else -lead
            self.score = expit(edge + 0.2 * trial.head_start + 10 - trial.supply)

    script["Trial"].play = lambda trial, *_: Result(trial)
    assert script["search"](("leo", "virgo"), "any", 400, 0) == found
