"""The mask, and actions as text."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.games import contracts
from tests.games.astrocards.table import position
from tests.games.contracts import FUZZ, games_in_progress, mutations
from zodiac_env.support.errors import IllegalActionError, ParseError

ACTIONS = ["add Tau2", "add Tau2 Tau3", "add Tau2 Tau3 Leo4", "open Oct1", "open ecliptic"]


@pytest.fixture(scope="module")
def batch():
    return position("Tau2 Tau3 Leo4 Oct1", "Tau4 Oct2 Oct3 Oct4 ecliptic ecliptic southern").batch


@pytest.mark.parametrize(("backend", "games"), [("numba", 40), ("numpy", 6)])
def test_every_masked_in_action_plays_and_every_other_raises(backend, games):
    contracts.assert_mask_is_exact(games_in_progress("astrocards", games, 70, backend, players=3))


@pytest.mark.parametrize("options", [{"players": 2}, {"ophiuchus": True}], ids=str)
def test_every_legal_action_is_read_back_from_its_text(options):
    contracts.assert_action_texts_round_trip(games_in_progress("astrocards", 100, 70, **options))


def test_letter_case_and_spacing_are_free(batch):
    assert batch.string_to_action(" ADD  tau2 TAU3\n") == batch.string_to_action("add Tau2 Tau3")


@pytest.mark.parametrize("text", ["", "pass", "add", "add Tau5", "open Tau1 Tau2", "add Xyz1", 7])
def test_text_that_is_no_action_cannot_be_parsed(batch, text):
    with pytest.raises(ParseError):
        batch.string_to_action(text)


@pytest.mark.parametrize("text", ["add Tau4", "add Tau1", "add Oct1", "open Oct1"])
def test_an_action_that_cannot_be_played_here_is_illegal(batch, text):
    with pytest.raises(IllegalActionError, match=text):
        batch.string_to_action(text)


@pytest.mark.parametrize("text", ["add Tau2 Leo4", "add Tau2 Tau2", "add ecliptic"])
def test_an_add_takes_different_main_cards_of_one_set(batch, text):
    with pytest.raises((ParseError, IllegalActionError)):
        batch.string_to_action(text)


@FUZZ
@given(st.text() | mutations(ACTIONS))
def test_any_text_is_a_legal_action_or_is_refused(batch, text):
    contracts.assert_action_text_plays_or_is_refused(batch, text)
