import numpy as np
import pytest

from tests.games.contracts import BACKENDS, assert_same_games, games_in_progress
from zodiac_env import astrocards_v0, load_record, make_batch
from zodiac_env.support.errors import OptionError


def test_the_first_player_starts_with_the_extra_card():
    first, third = (make_batch("astrocards", 8, 0, first_player=seat) for seat in (0, 2))
    assert (third.seat == 2).all()
    assert (third.raw["sizes"][:, :4] == [31, 31, 32, 31]).all()
    assert np.array_equal(first.observe(), third.observe())


def test_a_random_first_player_is_even_and_the_same_on_both_back_ends():
    one, other = (
        make_batch("astrocards", 1200, 0, backend, players=3, first_player=" Random")
        for backend in BACKENDS
    )
    assert_same_games(one, other, every_seat=True)
    assert np.bincount(one.seat) == pytest.approx([400] * 3, abs=60)
    before = one.seat
    one.reset()
    assert (one.seat != before).any()


def test_later_rounds_follow_the_drawn_seat_also_in_sampled_deals():
    batch = make_batch("astrocards", 40, 0, rounds=2, first_player="random")
    first, batch = batch.seat, batch.determinize(seed=1)
    while (in_first_round := batch.raw["round"] == 0).any():
        batch.step(batch.random_actions(), in_first_round)
    assert np.array_equal(batch.seat, (first + 1) % 4)


def test_a_position_keeps_who_started():
    batch = games_in_progress("astrocards", 30, 100, rounds=2, first_player="random")
    rebuilt = batch.take(np.arange(len(batch)))
    rebuilt.reset(seed=1, options=[{"position": batch.position(k)} for k in range(len(batch))])
    assert_same_games(batch, rebuilt, every_seat=True)


def test_a_record_keeps_who_started(tmp_path):
    env = astrocards_v0.env(first_player="random", rounds=2)
    env.reset(seed=2)
    assert env.agent_selection != "player_0"
    while not env.terminations["player_0"]:
        env.step(env.last()[0]["action_mask"].argmax())
    env.record().save(tmp_path / "game.txt")
    assert np.array_equal(load_record(tmp_path / "game.txt").replay().state()[0], env.state())


@pytest.mark.parametrize("seat", [-1, 4, "last", True, 1.5, None])
def test_it_must_be_a_seat_or_random(seat):
    with pytest.raises(OptionError, match=r"first_player.*random"):
        make_batch("astrocards", 1, first_player=seat)


@pytest.mark.parametrize(("typed", "option"), [("2", 2), ("RANDOM", "random")])
def test_the_flag(zodiac, monkeypatch, typed, option):
    monkeypatch.setattr("builtins.input", lambda prompt: "quit")
    flags = ("--against", "person", "--save", "game.txt", "--first-player", typed)
    assert zodiac("play", "astrocards", *flags)[0] == 0
    assert load_record("game.txt").game.options["first_player"] == option
