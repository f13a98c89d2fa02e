import functools
import json

import pytest

from zodiac_env.games.astrocards.edition import load_edition
from zodiac_env.games.astrocards.following import following_edition

STANDARD = load_edition()


@pytest.fixture
def deck(zodiac):
    return functools.partial(zodiac, "deck")


def test_it_lists_every_card_of_the_standard_edition(deck):
    status, output = deck()
    assert status == 0
    assert all(card.id in output.out and card.name in output.out for card in STANDARD.cards)


def test_json_holds_the_cards(deck):
    report = json.loads(deck("--json")[1].out)
    assert (report["name"], len(report["cards"])) == ("standard", 104)
    assert report["cards"][4]["name"] == "Pleiades"
    assert report["sets"]["UMi"] == "northern"


def test_it_saves_a_following_edition(deck):
    options = ("--max-changes", "3", "--keep-constellations", "--name", "spring")
    assert deck("--seed", "1e3", *options, "--out", "next.csv")[0] == 0
    saved = load_edition("next.csv")
    assert saved == following_edition(1000, max_changes=3, keep_constellations=True)
    assert deck("next.csv", "--check")[1].out == "spring: a valid edition of 104 cards, 26 sets\n"
    assert deck("next.csv", "--seed", "2", "--out", "third.csv")[0] == 0
    assert load_edition("third.csv") == following_edition(2, saved)


def test_a_file_is_replaced_only_by_force(deck, tmp_path):
    (tmp_path / "mine.csv").write_text("my work")
    assert "--force" in deck("--out", "mine.csv")[0]
    assert (tmp_path / "mine.csv").read_text() == "my work"
    assert deck("--out", "mine.csv", "--force")[0] == 0
    assert load_edition("mine.csv") == STANDARD


def test_check_names_the_file_the_row_and_the_rule(deck, tmp_path):
    (tmp_path / "mine.csv").write_text(STANDARD.to_csv() + "Tau5,Elnath,Tau,ecliptic,yellow\n")
    message, output = deck("mine.csv", "--check", "--json")
    assert "mine.csv: rows 6, 7, 8, 9, 106: Taurus has 5 cards" in message
    assert output.out == ""


def test_doubts_are_warnings_and_names_are_not_markup(deck, tmp_path):
    text = STANDARD.to_csv().replace("Pleiades,Tau,ecliptic,blue", "[/b],Tau,ecliptic,red")
    (tmp_path / "mine.csv").write_text(text)
    status, output = deck("mine.csv")
    assert status == 0
    assert "[/b]" in output.out
    assert output.err.startswith("warning: Tau1")
    assert len(json.loads(deck("mine.csv", "--check", "--json")[1].out)["warnings"]) == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--max-changes", "3"], "need --seed"),
        (["--seed", "x"], "--seed must be a whole number"),
        (["--seed", "1", "--max-changes", "5"], "--max-changes must be from 0 to 4"),
        (["absent.csv"], "cannot read edition absent.csv"),
    ],
)
def test_bad_input_gives_one_line(deck, arguments, message):
    assert message in deck(*arguments)[0]
