"""Section 3 of seeds/astrocards.md: playing a round. A card is worth its number."""

import pytest

from tests.games.astrocards.table import cards_in_play, dealt, position

# Five players hold 25 cards each, so this hand has no main card.
INDICATORS = "ecliptic " * 12 + "northern " * 4 + "southern " * 4 + "equatorial " * 5
# An unopened set and its indicator, to keep a hand from running out.
SPARE = "Oct1 Oct2 Oct3 Oct4 southern"


# The opening


def test_each_player_opens_a_different_set_and_then_the_starter_takes_a_turn():
    table = dealt("Tau1 Tau2", "Tau3 Leo1", "Leo2 Vir1")
    assert table.legal == sorted(f"open {card}" for card in table.hands[0] if card[-1].isdigit())
    assert table.play("open Tau1").seat == 1
    assert "open Tau3" not in table.legal
    assert table.play("open Leo1", "open Vir1").seat == 0
    assert "add Tau2" in table.legal


@pytest.mark.parametrize(("score_openings", "points"), [(False, 0), (True, 3)])
def test_an_opening_scores_only_by_agreement(score_openings, points):
    table = dealt("Tau3", "", score_openings=score_openings)
    assert table.play("open Tau3").scores == [points, 0]


def test_a_player_with_nothing_to_open_is_skipped():
    assert dealt("Tau1", INDICATORS, "", "", "").play("open Tau1").seat == 2


def test_the_opening_makes_one_circuit_even_if_the_starter_is_skipped():
    table = dealt(INDICATORS, "Tau1 Tau2", "Leo1", "Vir1", "Lib1")
    table.play("open Tau1", "open Leo1", "open Vir1", "open Lib1")
    assert table.seat == 1
    assert all(action.startswith("add ") for action in table.legal)


# A turn


def test_a_player_must_add_but_chooses_the_set_and_how_many_cards():
    table = position(f"Tau2 Tau3 Tau4 Leo4 {SPARE}", "ecliptic ecliptic")
    assert table.legal == [
        "add Leo4",
        "add Tau2",
        "add Tau2 Tau3",
        "add Tau2 Tau3 Tau4",
        "add Tau2 Tau4",
        "add Tau3",
        "add Tau3 Tau4",
        "add Tau4",
    ]


def test_adding_scores_the_cards_and_passes_the_turn():
    table = position("Tau2 Tau4 ecliptic", f"Tau3 {SPARE}").play("add Tau2 Tau4")
    assert (table.scores, table.seat, table.hands[0]) == ([6, 0], 1, ["ecliptic"])


def test_a_player_who_cannot_add_is_skipped_and_may_not_open_instead():
    table = position("Tau2 Tau3", SPARE, "Tau4 ecliptic").play("add Tau2")
    assert (table.seat, table.legal) == (2, ["add Tau4"])


def test_with_no_set_open_a_turn_is_to_open_one():
    table = position("Tau1 Tau2 Leo1", "Tau3 Tau4 Leo2 Leo3 Leo4 ecliptic ecliptic")
    assert table.legal == ["open Leo1", "open Tau1", "open Tau2"]
    assert table.play("open Leo1").seat == 1


def test_anticlockwise_play_goes_down_the_seats():
    hands = ("Tau2 ecliptic", f"Tau3 {SPARE}", "Tau4 UMi4 northern")
    assert position(*hands).play("add Tau2").seat == 1
    assert position(*hands, clockwise=False).play("add Tau2").seat == 2


# Claiming a complete set


def test_taurus_is_worth_65_to_the_holder_of_an_ecliptic_indicator():
    taurus = {card.id: card.corner for card in cards_in_play() if card.constellation == "Tau"}
    assert sorted(taurus.values()) == ["blue", "blue", "red", "yellow"]
    red = next(card for card, corner in taurus.items() if corner == "red")
    table = position(f"{red} {SPARE}", "ecliptic UMi4 northern", scoring=None)
    assert table.play(f"add {red}").scores == [20, 65]


def test_the_player_who_completes_a_set_is_first_in_line_to_claim_it():
    table = position(f"Tau4 ecliptic {SPARE}", "Leo4 ecliptic").play("add Tau4")
    assert table.scores == [4 + 10, 0]
    assert "ecliptic" not in table.hands[0]


@pytest.mark.parametrize(
    ("clockwise", "scores"), [(True, [4, 0, 10, 0]), (False, [4, 0, 0, 10])], ids=["up", "down"]
)
def test_otherwise_the_next_holder_of_the_groups_indicator_claims(clockwise, scores):
    hands = (f"Tau4 {SPARE}", "northern", "ecliptic UMi4", "ecliptic Leo4")
    assert position(*hands, clockwise=clockwise).play("add Tau4").scores == scores


def test_the_claimer_opens_a_set_and_then_the_player_after_the_completer_has_the_turn():
    table = position("Tau4 Oct4", "Oct3 southern", "ecliptic Oct1 Oct2").play("add Tau4")
    assert (table.seat, table.legal) == (2, ["open Oct1", "open Oct2"])
    assert table.play("open Oct1").seat == 1


def test_the_claimer_opens_even_while_other_sets_are_open():
    table = position(f"Tau4 Leo4 ecliptic {SPARE}", "ecliptic").play("add Tau4")
    assert (table.seat, table.legal) == (0, [f"open Oct{k}" for k in (1, 2, 3, 4)])


def test_a_claimer_with_nothing_to_open_is_skipped():
    table = position("Tau4 Oct1", "Oct2 Oct3 Oct4", "ecliptic southern").play("add Tau4")
    assert (table.seat, table.legal) == (1, ["open Oct2", "open Oct3", "open Oct4"])


# The end of the round


def test_the_round_ends_when_an_add_empties_a_hand():
    assert position("Tau3", "Tau4 ecliptic").play("add Tau3").done


def test_the_round_ends_when_an_open_empties_a_hand():
    assert position("Tau1", "Tau2 Tau3 Tau4 ecliptic").play("open Tau1").done


def test_the_round_ends_when_a_claim_empties_a_hand():
    table = position(f"Tau4 {SPARE}", "ecliptic").play("add Tau4")
    assert (table.done, table.scores) == (True, [4, 10])


def test_an_indicator_counts_as_a_card_in_hand():
    assert not position("Tau3 ecliptic", "Tau4").play("add Tau3").done


def test_a_set_completed_by_a_last_card_is_claimed_but_nothing_is_opened():
    table = position("Tau4", f"ecliptic {SPARE}").play("add Tau4")
    assert (table.done, table.scores, table.legal) == (True, [4, 10], [])


@pytest.mark.parametrize(("subtract", "scores"), [(False, [2, 0, 0]), (True, [2, -7, -10])])
def test_leftover_main_cards_cost_their_points_by_agreement(subtract, scores):
    table = position("Tau2", "Tau3 Tau4 ecliptic", SPARE, subtract_leftovers=subtract)
    assert table.play("add Tau2").scores == scores
