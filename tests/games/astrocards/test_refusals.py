import pytest

from tests.games.astrocards.table import dealt
from zodiac_env import IllegalActionError

HANDS = ("Tau1 Tau2 Leo2 Gem1 Gem2 ecliptic", "Leo1 Leo3 Tau3", "Vir1")
OPENED = ("open Tau1", "open Leo1", "open Vir1")


def refusal(table, text):
    with pytest.raises(IllegalActionError) as caught:
        table.play(text)
    return str(caught.value)


@pytest.mark.parametrize(
    ("played", "tried", "rule"),
    [
        ((), "add Tau1", "you must open a new set now"),
        ((), "open ecliptic", "an indicator is played for you"),
        (OPENED[:1], "open Tau3", "the Tau set is already open"),
        (OPENED, "open Gem1", "while a set is open you must add"),
        (OPENED, "add Gem1 Gem2", "the Gem set is not open yet"),
        (OPENED, "add Tau1", "Tau1 is already on the table"),
        (OPENED, "add Tau2 Tau3", "Tau3 is not in your hand"),
        (OPENED, "add Tau2 Tau2", "names a card twice"),
        (OPENED, "add Tau2 Leo2", "one set only"),
    ],
)
def test_a_refusal_names_its_rule(played, tried, rule):
    assert rule in refusal(dealt(*HANDS, backend="numpy").play(*played), tried)


def test_every_refusal_has_a_rule_and_none_depends_on_other_hands():
    mine, second, third = dealt(*HANDS, backend="numpy").hands
    second.remove("Leo1"), third.remove("Vir1")
    tables = [
        dealt(" ".join(mine), " ".join(["Leo1", *a]), " ".join(["Vir1", *b]), backend="numpy")
        for a, b in ((second, third), (third, second))
    ]
    for played in ((), OPENED):
        legal = [table.play(*played).legal for table in tables]
        for card in tables[0].batch.game.cards.ids:
            for text in {f"open {card}", f"add {card}"} - set(legal[0]):
                told = refusal(tables[0], text)
                assert told == refusal(tables[1], text)
                assert "the rules do not allow it" not in told


def test_nothing_is_legal_after_the_end():
    table = dealt(*HANDS, backend="numpy")
    while not table.done:
        table.batch.step(table.batch.random_actions())
    assert "the game is over" in refusal(table, "open Tau1")
