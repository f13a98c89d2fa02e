from datetime import date, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.games.contracts import FUZZ
from zodiac_env import SIGNS, ParseError
from zodiac_env.core.birthdays import dates_of, sign_of_birthday


def test_the_year_passes_through_the_signs_in_order_on_the_usual_days():
    days = [date(2003, 3, 21) + timedelta(n) for n in range(366)]
    starts = {}
    for day in days:
        starts.setdefault(sign_of_birthday(day.isoformat()), day.day)
    assert tuple(starts) == SIGNS
    assert list(starts.values()) == [21, 20, 21, 21, 23, 23, 23, 23, 22, 22, 20, 19]
    assert dates_of("capricorn") == ("22 December", "19 January")
    assert dates_of("pisces") == ("19 February", "20 March")


@pytest.mark.parametrize(
    "text",
    [
        *("1990-08-05", "1990/8/5", "19900805", " 5 August ", "aug 5", "August 5th, 1990"),
        *("5th of Aug 1990", "05-AUG-90", "15/08", "8/15/1990", "15.08.1990", "08/08"),
    ],
)
def test_a_date_with_one_meaning_is_read(text):
    assert sign_of_birthday(text) == "leo"


@pytest.mark.parametrize("text", ["05/08", "5.8.1990", "08-05-90"])
def test_an_ambiguous_date_is_refused_with_both_meanings(text):
    with pytest.raises(ParseError, match=r"'8 May' \(Taurus\) or '5 August' \(Leo\)"):
        sign_of_birthday(text)


@pytest.mark.parametrize("text", ["", "1990", "1990-02-29", "31 April", "13/13", "ju 5", "-5/18"])
def test_what_is_no_date_is_refused(text):
    with pytest.raises(ParseError, match="not a date"):
        sign_of_birthday(text)


@FUZZ
@given(st.text(max_size=12) | st.from_regex(r"\d{1,5}[/ -](\d{1,3}|[a-y]{3})([/ -]\d{1,22})?"))
def test_any_text_gives_a_sign_or_our_error(text):
    try:
        assert sign_of_birthday(text) in SIGNS
    except ParseError as error:
        assert "not a date" in str(error) or "ambiguous" in str(error)
