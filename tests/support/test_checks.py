import contextlib

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.games.contracts import FUZZ
from zodiac_env.support import checks
from zodiac_env.support.errors import MissingExtraError, OptionError, import_extra


@pytest.mark.parametrize("typed", [10**6, 1e6, "1000000", "1e6", "1E6", "1_000_000", " 1.0e6\n"])
def test_a_count_is_read_as_people_type_it(typed):
    assert checks.count("steps", typed, 1, 10**9) == 1_000_000


@pytest.mark.parametrize(
    "typed", ["", "many", "1.5", "nan", "snan", "inf", "1e999999999", "-1", 0, True, None, np.nan]
)
def test_anything_else_is_no_count(typed):
    with pytest.raises(OptionError, match="steps must be"):
        checks.count("steps", typed, 1, 10**9)


@pytest.mark.parametrize("typed", ["1e30", 1e30, 10**30, "1e999999999", "-1e30", "inf"])
def test_a_count_that_is_too_large_is_told_the_limit(typed):
    with pytest.raises(OptionError, match="steps must be from 1 to 1,000,000,000, not"):
        checks.count("steps", typed, 1, 10**9)


@FUZZ
@given(st.text() | st.text("0123456789e_.+-", max_size=30) | st.floats())
def test_any_text_is_a_count_in_range_or_is_refused(typed):
    with contextlib.suppress(OptionError):
        assert checks.count("steps", typed, 1, 1000) in range(1, 1001)


def test_a_whole_number_may_be_numpys_but_not_a_float_or_a_boolean():
    assert type(checks.whole_number("seat", np.uint8(3), 0, 3)) is int
    for value in (1.0, True, "1", 4, 10**5000):
        with pytest.raises(OptionError, match="seat must be"):
            checks.whole_number("seat", value, 0, 3)


def test_a_name_is_found_in_any_letter_case():
    assert checks.one_of("card", " tAU1 ", ["Leo1", "Tau1"]) == "Tau1"


def test_an_unknown_name_gets_the_nearest_and_the_choices():
    with pytest.raises(OptionError) as error:
        checks.one_of("sign", "Lio", ["leo", "virgo"])
    assert str(error.value) == "unknown sign 'Lio'. Did you mean 'leo'? Allowed: leo, virgo"


def test_a_message_stays_short_whatever_was_typed():
    assert len(checks.unknown("card", "x" * 10**6, map(str, range(1000)))) < 300


def test_a_flag_is_true_or_false():
    assert checks.flag("strategic", np.True_) is True
    with pytest.raises(OptionError):
        checks.flag("strategic", "false")


def test_items_come_from_a_sequence_that_is_not_text():
    assert checks.items("rings", (1, 2)) == checks.items("rings", np.array([1, 2])) == [1, 2]
    for value in ("12", {1, 2}, np.array(1), None):
        with pytest.raises(OptionError, match="rings must be a list"):
            checks.items("rings", value)


def test_a_missing_extra_gives_one_line_with_the_install_command():
    with pytest.raises(MissingExtraError, match=r'^[^\n]*pip install ".\[train\]"[^\n]*$'):
        import_extra("zodiac_env.no_such_module", "train")
