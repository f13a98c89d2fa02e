"""A position as one line of text."""

from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.games import contracts
from tests.games.astrocards.table import position
from tests.games.contracts import BACKENDS, FUZZ, games_in_progress, mutations, splices
from zodiac_env import astrocards_v0, make_batch
from zodiac_env.support.errors import ParseError

VARIANTS = [
    {"players": 2, "subtract_leftovers": True, "signs": ("leo", "virgo")},
    {"players": 4, "ophiuchus": True, "scoring": "brightness"},
    {"players": 6, "clockwise": False, "score_openings": True},
]


@cache
def sample_positions():
    batch = games_in_progress("astrocards", 60, 150, players=3, rounds=2)
    return [batch.position(index) for index in range(len(batch))]


@pytest.mark.parametrize("options", VARIANTS, ids=["two", "four", "six"])
def test_a_game_rebuilt_from_its_text_plays_on_the_same(options):
    batch = games_in_progress("astrocards", 100, 90, **options)
    contracts.assert_positions_round_trip(batch, steps=12)


def test_the_text_keeps_the_round():
    batch = games_in_progress("astrocards", 40, 250, players=3, rounds=3)
    contracts.assert_positions_round_trip(batch, steps=1)


@pytest.mark.parametrize("backend", BACKENDS)
def test_the_environment_starts_from_a_position(backend):
    text = sample_positions()[25]
    env = astrocards_v0.env(players=3, rounds=2, backend=backend)
    env.reset(seed=0, options={"position": text})
    assert env.unwrapped.position() == text


@pytest.mark.parametrize(
    "hands",
    [
        ("Tau3 Tau4", "Tau4 ecliptic"),
        ("Tau3", "Tau4"),
        ("Tau3 ecliptic", "Tau4 ecliptic"),
        ("Tau3", "Tau4 northern"),
        ("Tau3", "Tau5 ecliptic"),
        ("", "Tau4 ecliptic"),
    ],
    ids=["twice", "no-indicator", "spare-indicator", "wrong-group", "unknown", "already-over"],
)
def test_an_impossible_position_is_refused(hands):
    with pytest.raises(ParseError):
        position(*hands)


@pytest.mark.slow
@FUZZ
@given(data=st.data())
def test_any_text_is_a_playable_position_or_is_refused(data):
    texts = sample_positions()
    text = data.draw(st.one_of(splices(texts), mutations(texts), st.text()))
    batch = make_batch("astrocards", 1, seed=0, players=3, rounds=2)
    contracts.assert_position_plays_or_is_refused(batch, text, steps=8)
