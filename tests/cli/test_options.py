import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from zodiac_env import ZodiacError
from zodiac_env.cli.game_flags import game_options
from zodiac_env.cli.options import comma_separated
from zodiac_env.cli.output import check_outputs
from zodiac_env.registry import GAMES, game_class, make_game

KEYS = sorted({key for name in GAMES for key in game_class(name).option_names()} - {"edition"})


def test_values_are_read_as_people_type_them():
    typed = ["Max-Turns=1e3", "clockwise = False", "reward=score", 'values={"red": 3}']
    assert game_options(
        option=typed, signs="leo, Pisces", strategic=False, players=None, rounds="2e0"
    ) == {
        "max_turns": 1000,
        "clockwise": False,
        "reward": "score",
        "values": {"red": 3},
        "signs": ["leo", "Pisces"],
        "rounds": 2,
    }


@pytest.mark.parametrize(
    ("typed", "message"),
    [("strategic", "KEY=VALUE"), ("players=3", "given twice"), ("values={red", "not valid JSON")],
)
def test_a_bad_option_is_named(typed, message):
    with pytest.raises(ZodiacError, match=message):
        game_options(option=[typed], players=2)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(
    st.sampled_from(list(GAMES)),
    st.sampled_from(KEYS) | st.text(max_size=5),
    st.text(max_size=12)
    | st.text('[]{}",:0123456789e.-', max_size=12)
    | st.sampled_from(["nan", "sNaN", "inf", "1e999999999", "none", "[" * 5000, "[[]]", "{}"]),
)
def test_any_option_gives_a_game_or_our_error(name, key, value):
    with contextlib.suppress(ZodiacError):
        assert make_game(name, game_options(option=[f"{key}={value}"])).name == name


@pytest.mark.parametrize("name", ["2024", "none", "[old] deck.csv"])
def test_an_editions_file_may_have_any_name(name):
    assert game_options(edition=name) == {"edition": name}


def test_a_path_keeps_its_commas(tmp_path):
    (tmp_path / "a,b").touch()
    typed = ["random, greedy,", str(tmp_path / "a,b")]
    assert comma_separated(typed) == ["random", "greedy", typed[1]]


def test_outputs_that_cannot_be_written_are_refused(tmp_path):
    (tmp_path / "file").touch()
    check_outputs({"--csv": tmp_path / "file", "--html": tmp_path / "new/folder/a"}, force=True)
    for outputs, message in [
        ({"--csv": tmp_path}, "is a folder"),
        ({"--csv": tmp_path / "file/inside"}, "not a writable folder"),
        ({"--csv": tmp_path / "a", "--html": tmp_path / "a"}, "two outputs"),
    ]:
        with pytest.raises(ZodiacError, match=message):
            check_outputs(outputs, force=True)
