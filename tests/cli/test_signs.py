import json

import pytest

from zodiac_env import SIGNS, make_batch
from zodiac_env.games.clash.text.lore import MATCHUPS


def test_it_lists_every_sign_and_matchup(zodiac):
    status, output = zodiac("signs")
    assert status == 0
    assert all(f"{sign.title()}, " in output.out for sign in SIGNS)
    assert all(name in output.out for name in MATCHUPS)


def test_a_birthday_picks_one_card_and_its_matchups(zodiac):
    report = json.loads(zodiac("signs", "--birthday", "1990-08-05", "--json")[1].out)
    (card,) = report["signs"]
    assert card["dates"] == ["23 July", "22 August"]
    assert (card["element"], card["planet"], card["direction"]) == ("fire", "Sun", "exuberant")
    assert [m["kind"] for m in report["matchups"]] == ["compatible", "incompatible", "teams"]
    assert report == json.loads(zodiac("signs", "LEO", "--json")[1].out)


def test_each_matchup_seats_the_sides_that_its_name_gives():
    assert len(MATCHUPS) == 13
    for name, signs in MATCHUPS.items():
        sides = make_batch("clash", 1, signs=signs).game.sides
        seated = [[sign for sign, s in zip(signs, sides, strict=True) if s == k] for k in (0, 1)]
        assert seated == [side.split("+") for side in name.split("-")]


@pytest.mark.parametrize(
    ("arguments", "message"), [("loe", "Did you mean 'leo'"), ("leo --birthday 5/5", "not both")]
)
def test_bad_arguments_are_refused(zodiac, arguments, message):
    assert message in zodiac("signs", *arguments.split())[0]
