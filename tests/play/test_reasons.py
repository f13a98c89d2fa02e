"""Warnings, reasons and lessons: each must be true, and tell no secret."""

import re

import pytest

from tests.agents.games import threat_to_stop, win_in_two_actions
from tests.games.clash.table import position
from tests.rendering.scenes import scene_after
from zodiac_env import SIGNS, make_batch, rendering
from zodiac_env.core.game import legal_actions
from zodiac_env.play.reasons import reasons
from zodiac_env.play.tactics import cautions, fatal_actions
from zodiac_env.rendering import scene_of
from zodiac_env.rendering.scene import drawing_of

NAMES = ("Ada", "Bo")
HANDS = "hands=Tau3,Tau4,Leo2,Gem1,ecliptic/Leo1,Gem2,Gem3,Gem4,UMi1,ecliptic,ecliptic,northern"


def scene(table):
    return scene_of(table.batch, names=NAMES)


def cards(position=HANDS, **options):
    return scene_after("astrocards", {"position": position}, seat=0, players=2, **options)


def said(notes):
    return [note.text for note in notes]


def legal(shown):
    return [shown.game.action_to_string(shown.g, action) for action in legal_actions(shown.g)]


def test_a_threat_is_named_with_its_actions():
    assert cautions(scene(threat_to_stop())) == [
        ("Bo threatens to win with place sun0.", ("sun0",), True)
    ]
    assert cautions(scene(position("virgo", "saturn"))) == []


def test_an_empty_supply_and_a_tiebreak_that_is_being_lost_are_pointed_out():
    table = position("virgo", "saturn", mine="aries leo", supplies=(2, 9))
    assert "supply is empty" in cautions(scene(table))[0].text
    table = position("virgo", "saturn", theirs="aries", tiebreak="stars", max_turns=3)
    assert "In 3 turns" in cautions(scene(table))[0].text


@pytest.mark.slow
def test_exactly_the_actions_that_allow_a_win_are_warned_of():
    table = threat_to_stop().play("place chiron")
    warned = fatal_actions(scene(table))
    assert 0 < len(warned) < len(table.legal)
    for text in table.legal:
        after = threat_to_stop().play("place chiron", text)
        if text in warned:
            line = re.fullmatch("It lets Bo win with (.*)[.]", warned[text].text)[1]
            assert after.play(*line.split(", then ")).result == "won by side 1"
        else:
            assert "place sun0" not in after.legal or not after.play("place sun0").result


@pytest.mark.parametrize(
    ("table", "line", "words"),
    [
        (win_in_two_actions, ["remove sun0"], "It leaves a win in this turn, with place sun0."),
        (threat_to_stop, ["place chiron"], "Unless the rest of the turn stops it, Bo wins with"),
        (threat_to_stop, ["spin inner"], "It stops Bo from winning with place sun0."),
        (threat_to_stop, ["remove jupiter"], "Virgo (seat 1)'s three stars on the line from aries"),
        (threat_to_stop, ["place chiron", "move gemini"], "move gemini, it lets Bo win with"),
        (
            lambda: position("leo", "sun1", mine="aries jupiter"),
            ["place sun0"],
            "It makes three stars on the line from aries, which lacks only venus.",
        ),
        (
            lambda: position("leo", "saturn", mine="aries jupiter", rival_at="libra"),
            ["move mercury", "place venus"],
            "Followed by place venus, it threatens to win with ",
        ),
        (
            lambda: position("leo", "mercury", theirs="aries jupiter"),
            ["move venus"],
            "It blocks Virgo's two stars on the line from aries.",
        ),
        (
            lambda: position("leo", "mercury", theirs="aries"),
            ["place venus"],
            "It stands in Virgo's way on the line from aries.",
        ),
        (
            lambda: position("leo", "sun3", theirs="aries mercury"),
            ["spin inner"],
            "It gives Virgo two stars on the line from aries.",
        ),
    ],
)
def test_clash_is_explained_by_its_lines(table, line, words):
    assert words in " ".join(said(reasons(scene(table()), line)))


def test_astrocards_is_explained_by_its_claims_with_the_signs_doubling():
    assert said(reasons(cards(signs=("taurus", "leo")), ["add Tau3 Tau4"]))[:2] == [
        "It scores 90, doubled by the sign.",
        "It completes Taurus, and claims 130 with an ecliptic indicator.",
    ]
    kept = reasons(cards(), ["add Tau3"])[1]
    assert kept.text.startswith("It keeps back Tau4") and kept.targets == ("Tau4", "Tau")
    given = reasons(cards(), ["add Leo2"])[1]
    assert given.warns and "leaves Leo to whoever holds Leo1" in given.text


def test_a_hand_shows_what_its_cards_are_worth_to_its_holder():
    shown = cards(signs=("taurus", "leo"))
    assert "Tau4=50(doubled)" in rendering.text(shown)
    labels = drawing_of(shown).board(shown, "phone").targets
    assert "50 points (doubled)" in labels["Tau4"].label and "doubled" not in labels["Leo2"].label


@pytest.mark.slow
def test_what_is_said_in_astrocards_does_not_depend_on_other_hands():
    batch = make_batch("astrocards", 1, seed=0, signs=SIGNS[:4])
    while not batch.done[0]:
        told = []
        for deal in (batch, batch.determinize(seed=1)):
            shown = scene_of(deal, seat=int(batch.seat[0]))
            drawing = drawing_of(shown)
            told.append([reasons(shown, legal(shown)[-1:]), drawing.lessons(shown)])
        assert told[0] == told[1] and told[0][0]
        batch.step(batch.random_actions())


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, {"players": 4, "strategic": True}])
def test_every_kind_of_action_has_a_reason_that_points_at_the_board(options):
    batch, verbs = make_batch("clash", 48, seed=0, **options), set()
    for step in range(30):
        batch.step(batch.random_actions())
        for row in (~batch.done).nonzero()[0] if step > 26 else ():
            shown = scene_of(batch, row)
            for verb, text in {text.split()[0]: text for text in legal(shown)}.items():
                if (kind := (verb, row % 4)) not in verbs:
                    verbs.add(kind)
                    notes, things = reasons(shown, [text]), drawing_of(shown).attempts(shown)
                    assert notes and all({*note.targets} <= {*things} for note in notes)
    assert {verb for verb, _ in verbs} >= {"pull", "push", "twin", "swap", "reverse", "remove"}


def test_a_power_is_taught_when_it_can_be_used_and_never_to_a_sign_without_it():
    def taught(*arguments, **options):
        shown = scene(position(*arguments, **options))
        return drawing_of(shown).lessons(shown)

    assert "power leo" not in taught("leo", "leo")
    assert "venus" in taught("leo", "leo", mine="mercury")["power leo"].targets
    assert "power leo" not in taught("leo", "leo", mine="mercury", powers=(False, True))


def test_astrocards_teaches_sets_claims_and_skips_as_they_come_up():
    start = scene_after("astrocards", None, seat=0)
    assert [*drawing_of(start).lessons(start)] == ["goal", "open"]
    later = cards(f"{HANDS} voids=-/Tau", signs=("leo", "leo"))
    assert [*drawing_of(later).lessons(later)] == ["goal", "add", "claim", "skip", "sign"]
