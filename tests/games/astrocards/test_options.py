"""Sections 1, 2, 4 and 5 of seeds/astrocards.md: values, dealing, winning and signs."""

from dataclasses import replace

import pytest

from tests.games.astrocards.table import Table, cards_in_play, deal, dealt, hands_of, position
from tests.games.contracts import BACKENDS
from tests.reference.astrocards import whole_deck
from zodiac_env import astrocards_v0, make_batch
from zodiac_env.games.astrocards.edition import load_edition
from zodiac_env.support.errors import ZodiacError

VALUES = {"white": 1, "blue": 200, "red": 0, "yellow": 7}


def points_of(card, **options):
    return dealt(card.id, "", score_openings=True, **options).play(f"open {card.id}").scores[0]


def one_card_of_each_colour():
    return {card.corner: card for card in cards_in_play()}


def finish_round(table):
    """Play until the cards have been dealt again."""
    while not table.done and sum(map(len, table.play_any().hands)) < 125:
        pass
    return table


# What a card is worth


def test_default_values():
    points = {c: points_of(card, scoring=None) for c, card in one_card_of_each_colour().items()}
    assert points == {"white": 5, "blue": 10, "red": 20, "yellow": 25}


def test_agreed_values():
    points = {c: points_of(card, values=VALUES) for c, card in one_card_of_each_colour().items()}
    assert points == VALUES


def test_values_may_change_each_round():
    values = [dict.fromkeys(VALUES, 0), dict.fromkeys(VALUES, 3)]
    table = finish_round(dealt("", "", rounds=2, values=values, score_openings=True))
    assert table.scores == [0, 0]
    assert table.play_any().scores == [0, 3]


def test_scoring_by_a_function_of_the_card():
    card = cards_in_play()[17]
    assert points_of(card, scoring=lambda card: len(card.name)) == len(card.name)


def test_scoring_by_brightness_runs_from_1_for_the_faintest_to_100():
    by_faintness = sorted(cards_in_play(), key=lambda c: (c.magnitude is None, c.magnitude))
    assert points_of(by_faintness[0], scoring="brightness") == 100
    assert points_of(by_faintness[-1], scoring="brightness") == 1


# The deck


def test_ophiuchus_replaces_the_last_equatorial_set_and_its_indicator():
    def deck(**options):
        return [card for hand in hands_of(make_batch("astrocards", 1, **options)) for card in hand]

    usual, with_ophiuchus = deck(), deck(ophiuchus=True)
    last = [card.id for card in load_edition().cards if card.group == "equatorial"][-4:]
    assert set(usual) - set(with_ophiuchus) == set(last)
    assert set(with_ophiuchus) - set(usual) == {"Oph1", "Oph2", "Oph3", "Oph4"}
    assert (usual.count("ecliptic"), usual.count("equatorial")) == (12, 5)
    assert (with_ophiuchus.count("ecliptic"), with_ophiuchus.count("equatorial")) == (13, 4)


def test_an_edition_decides_the_cards():
    edition = load_edition()
    all_red = type(edition)("red", [replace(card, corner="red", kind="") for card in edition.cards])
    assert points_of(one_card_of_each_colour()["blue"], scoring=None, edition=all_red) == 20


# Seats and dealing


def test_there_are_four_players_unless_set():
    assert make_batch("astrocards", 1).players == 4


@pytest.mark.parametrize("players", [1, 7])
def test_there_are_two_to_six_players(players):
    with pytest.raises(ZodiacError, match="players"):
        make_batch("astrocards", 1, players=players)


@pytest.mark.parametrize(
    ("clockwise", "starters", "sizes"),
    [
        (True, [0, 1, 2], [[42, 42, 41], [41, 42, 42], [42, 41, 42]]),
        (False, [0, 2, 1], [[42, 41, 42], [41, 42, 42], [42, 42, 41]]),
    ],
)
def test_the_starter_moves_on_each_round_and_is_dealt_to_first(clockwise, starters, sizes):
    table = Table(3, None, rounds=3, clockwise=clockwise)
    for starter, expected in zip(starters, sizes, strict=True):
        assert not table.done
        assert (table.seat, list(map(len, table.hands))) == (starter, expected)
        finish_round(table)
    assert table.done


def test_hands_are_by_seat_and_fix_only_the_first_round():
    hands = deal("Tau1", "Leo1", "Vir1")[::-1]  # so seat 0 is a card short
    table = Table(3, {"hands": hands}, rounds=2, clockwise=False)
    first = [sorted(hand) for hand in hands]
    assert table.hands == first
    assert not any(hand in first for hand in finish_round(table).hands)


def test_deals_fix_every_round():
    deals = [deal("Tau1", "Leo1"), deal("Leo1", "Tau1")]
    table = finish_round(Table(2, {"deals": deals}, rounds=2))
    assert table.hands == [sorted(hand) for hand in deals[1]]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda deck: [deck[:64], deck[64:]],
        lambda deck: [deck[:62], deck[63:]],
        lambda deck: [deck[:63], [*deck[64:], "Ari1"]],
        lambda deck: [deck[:63], [*deck[63:-1], "ecliptic"]],
        lambda deck: [deck[:63], [*deck[64:], "Oph1"]],
        lambda deck: [deck[:42], deck[42:84], deck[84:]],
    ],
    ids=["uneven", "missing", "twice", "extra-indicator", "not-in-play", "three-hands"],
)
def test_hands_must_be_an_even_split_of_the_deck(spoil):
    batch = make_batch("astrocards", 1, players=2)
    before = batch.position()
    with pytest.raises(ZodiacError):
        batch.reset(options={"hands": spoil(whole_deck(cards_in_play()))})
    assert batch.position() == before


@pytest.mark.parametrize("backend", BACKENDS)
def test_the_environment_plays_given_hands_and_shows_the_scores(backend):
    env = astrocards_v0.env(players=2, score_openings=True, values=VALUES, backend=backend)
    card = one_card_of_each_colour()["blue"].id
    env.reset(seed=0, options={"hands": deal(card, "")})
    env.step(env.unwrapped.string_to_action(f"open {card}"))
    assert list(env.unwrapped.scores) == [200, 0]


# Winning


@pytest.mark.parametrize(
    ("last_card", "rewards"),
    [(3, [1, -1 / 3, -1 / 3, -1 / 3]), (0, [0, 0, 0, 0]), (-3, [-1, 1 / 3, 1 / 3, 1 / 3])],
)
def test_winners_share_1_and_the_rest_share_minus_1(last_card, rewards):
    hands = ("Tau3", "Tau4", "ecliptic", "Leo4 ecliptic")
    table = position(*hands, scoring=lambda card: last_card)
    assert table.play("add Tau3").rewards == pytest.approx(rewards)


@pytest.mark.parametrize(("reward", "paid"), [("outcome", [0, 0]), ("score", [4, 10])])
def test_only_score_rewards_are_paid_during_play(reward, paid):
    table = position("Tau4 Leo4", "ecliptic ecliptic", reward=reward)
    assert table.play("add Tau4").rewards == paid


@pytest.mark.parametrize(("reward", "paid"), [("outcome", [0, 0]), ("score", [10, 10])])
def test_a_two_player_tie_is_no_win(reward, paid):
    points = {"Tau4": 10}
    table = position("Tau4", "ecliptic", reward=reward, scoring=lambda card: points.get(card.id, 0))
    assert table.play("add Tau4").rewards == paid
    assert table.done and table.batch.outcomes.tolist() == [[0, 0]]


def test_score_rewards_include_losses():
    table = position("Tau3", "Tau4 ecliptic", reward="score", subtract_leftovers=True)
    assert table.play("add Tau3").rewards == [3, -4]


# Signs


@pytest.mark.parametrize(
    ("signs", "scores"),
    [
        (None, [4, 10]),
        (("leo", "virgo"), [4, 10]),
        (("taurus", "leo"), [8, 10]),
        (("leo", "taurus"), [4, 20]),
        (("taurus", "taurus"), [8, 20]),
    ],
)
def test_a_sign_doubles_its_own_players_adds_and_claims(signs, scores):
    assert position("Tau4", "ecliptic", signs=signs).play("add Tau4").scores == scores


def test_a_sign_doubles_scored_openings():
    table = dealt("Tau3", "Leo3", signs=("taurus", "taurus"), score_openings=True)
    assert table.play("open Tau3", "open Leo3").scores == [6, 3]


def test_a_sign_doubles_leftovers():
    hands = ("Tau3", "Tau4 Leo3 ecliptic ecliptic")
    table = position(*hands, signs=("leo", "taurus"), subtract_leftovers=True)
    assert table.play("add Tau3").scores == [3, -8 - 3]
