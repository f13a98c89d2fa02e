"""The mask, and actions as text."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.games import contracts
from tests.games.clash.table import position
from tests.games.contracts import FUZZ, games_in_progress, mutations
from zodiac_env.support.errors import IllegalActionError, ParseError

VARIANTS = [{}, {"players": 4, "strategic": True}]
ACTIONS = [
    *("place aries", "remove gemini", "move aries", "spin outer", "reverse sun", "swap gemini"),
    *("pull aries gemini saturn mercury", "twin mars moon", "push gemini cancer", "spawn sun1"),
]


def taurus():
    return position("taurus", at="taurus", mine="gemini saturn mercury")


@pytest.mark.slow
@pytest.mark.parametrize("options", VARIANTS, ids=str)
@pytest.mark.parametrize(("backend", "games"), [("numba", 48), ("numpy", 6)])
def test_every_masked_in_action_plays_and_every_other_raises(backend, games, options):
    contracts.assert_mask_is_exact(games_in_progress("clash", games, 50, backend, **options))


@pytest.mark.parametrize("options", VARIANTS, ids=str)
def test_every_legal_action_is_read_back_from_its_text(options):
    contracts.assert_action_texts_round_trip(games_in_progress("clash", 150, 60, **options))


def test_letter_case_and_spacing_are_free():
    batch = taurus().batch
    assert batch.string_to_action("  Place   ARIES\n") == batch.string_to_action("place aries")


@pytest.mark.parametrize(
    "text", ["", "pass", "place", "place vulcan", "move aries gemini", "spin mars", "pull aries", 7]
)
def test_text_that_is_no_action_cannot_be_parsed(text):
    with pytest.raises(ParseError):
        taurus().batch.string_to_action(text)


@pytest.mark.parametrize("text", ["place mars", "move gemini", "swap gemini", "pull aries saturn"])
def test_an_action_that_cannot_be_played_here_is_illegal(text):
    with pytest.raises(IllegalActionError, match=text):
        taurus().batch.string_to_action(text)


@FUZZ
@given(st.text() | mutations(ACTIONS))
def test_any_text_is_a_legal_action_or_is_refused(text):
    contracts.assert_action_text_plays_or_is_refused(taurus().batch, text)
