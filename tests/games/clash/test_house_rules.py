"""The options that are not in the rulebook: powers, supplies, head starts and the tiebreak."""

import numpy as np
import pytest

from tests.games.clash.table import Table, position
from tests.games.contracts import BACKENDS, assert_same_games
from zodiac_env import load_agent, load_record, make_batch
from zodiac_env.support.errors import OptionError, ParseError

HOUSE = {"powers": [False, True], "supplies": [10, 8], "head_start": [2, 0], "tiebreak": "stars"}


def seen(batch, seat, part):
    return batch.observe(seat)[0, batch.observation_slices[part]]


def test_a_seat_without_its_power_shows_no_sign_and_no_landmarks():
    batch = position("aries", "leo", rival="leo", powers=(False, True)).batch
    assert seen(batch, 0, "signs").nonzero()[0].tolist() == [12 + 4]
    assert seen(batch, 1, "signs").nonzero()[0].tolist() == [4]
    assert not seen(batch, 1, "aries_spaces").any() and seen(batch, 1, "leo_spaces").any()


def test_each_side_sees_the_supplies_as_they_are_up_to_ten():
    batch = position("aries", "leo", "mars", "moon", supplies=(14, 8)).batch
    assert [seen(batch, seat, "supplies").tolist() for seat in (0, 1)] == [[10, 7], [7, 10]]


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("players", [2, 4])
def test_the_largest_head_starts_always_fit_and_cover_the_board(backend, players):
    batch = make_batch("clash", 3000, 0, backend, players=players, head_start=(9, 9))
    views, parts = batch.observe(0), batch.observation_slices
    planes = [views[:, parts[name]] for name in parts if name.endswith(("_stars", "_mover"))]
    assert np.sum(planes, axis=0).max() == 1
    for stars in planes[:2]:
        assert (stars.sum(axis=1) == 9).all() and stars[:, 12:].mean(axis=0).min() > 0.2
        assert stars.reshape(-1, 5, 6)[:, 1:].sum(axis=1).max() == 2
    assert_same_games(batch, make_batch("clash", 3000, 0, players=players, head_start=(9, 9)))


def test_a_head_start_changes_nothing_else_about_a_start():
    usual, ahead = (make_batch("clash", 50, 1, head_start=(stars, 0)).raw for stars in (0, 3))
    for name in ("rings", "signs", "movers", "seat"):
        assert np.array_equal(usual[name], ahead[name])


@pytest.mark.parametrize(
    ("mine", "theirs", "result"),
    [
        ("mars moon", "pluto", "won by side 0"),
        ("mars", "pluto moon", "won by side 1"),
        ("mars", "pluto", "truncated"),
        ("mars moon earth ceres sun1", "aries jupiter venus sun0", "won by side 1"),
    ],
)
def test_the_tiebreak_counts_stars_unless_there_is_a_line(mine, theirs, result):
    table = position("leo", "leo", mine, theirs, max_turns=1, tiebreak="stars")
    assert table.play("move virgo", "move leo").result == result
    assert table.batch.outcomes[0].tolist() == table.rewards


@pytest.mark.slow
@pytest.mark.parametrize("name", ["greedy", "search:2", "mcts:300", "champion:64"])
def test_agents_play_for_the_tiebreak(name):
    """Only by taking a star off and putting one down does seat 0 get ahead."""
    table = position("leo", "virgo", theirs="libra", max_turns=1, tiebreak="stars")
    agent = load_agent(name, seed=0)
    for _ in range(2):
        table.batch.step(agent.act_batch(table.batch))
    assert table.result == "won by side 0"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"powers": (False,)}, "powers needs one for each of 2 seats, not 1"),
        ({"powers": (False, True), "players": 4}, "each of 4 seats"),
        ({"powers": (0, 1)}, "True or False"),
        ({"powers": False}, "must be a list"),
        ({"supplies": (10, 0)}, "from 1 to 20"),
        ({"supplies": (10, 10, 10, 10), "players": 4}, "each of the 2 sides"),
        ({"head_start": (-1, 0)}, "from 0 to 9"),
        ({"head_start": (0, 5), "supplies": (10, 4)}, "gives side 1 5 stars, but it has 4"),
        ({"tiebreak": "star"}, "Did you mean 'stars'"),
    ],
)
def test_bad_values_are_refused(options, message):
    with pytest.raises(OptionError, match=message):
        make_batch("clash", 1, **options)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("signs=gemini,leo movers=mars,moon/leo", "cannot have 2 movers"),
        ("signs=libra,leo movers=mars/leo seat=1 locked=inner", "only with its power"),
        ("signs=aries,leo movers=mars/leo stars=-/moon,earth,pluto", "side 1 has only 2 stars"),
    ],
)
def test_a_position_must_fit_them(words, message):
    batch = make_batch("clash", 1, powers=(False, True), supplies=(10, 2))
    with pytest.raises(ParseError, match=message):
        batch.reset(options={"position": f"rings=0,0,0 {words}"})


def test_what_is_not_legal_uses_no_power():
    table = Table.new(("aries", "leo"), (1, 0, 0), powers=(True, False))
    warp, games = table.batch.string_to_action("move mars"), table.batch.take([0] * 4)
    assert games.uses_power([warp, 94, -1, 304]).tolist() == [True, False, False, False]


def test_flags_set_them_and_records_keep_them(zodiac, monkeypatch):
    monkeypatch.setattr("builtins.input", lambda prompt: "quit")
    flags = ["--powers", "False, true", "--supplies", "10,8", "--option", "head-start=(2, 0)"]
    flags += ["--tiebreak", "Stars"]
    assert zodiac("play", "--against", "person", "--save", "game.txt", *flags)[0] == 0
    record = load_record("game.txt")
    assert record.game.options.items() >= HOUSE.items()
    assert seen(record.start(), 0, "supplies").tolist() == [8, 8]
