"""The three places where the rulebook can be read otherwise."""

import numpy as np
import pytest

from tests.games.clash.table import position
from tests.games.contracts import BACKENDS, assert_positions_round_trip, games_in_progress
from zodiac_env import load_record, make_batch
from zodiac_env.support.errors import IllegalActionError, OptionError, ParseError


@pytest.mark.parametrize(("protect", "removable"), [(False, {"ceres", "saturn"}), (True, set())])
def test_spawned_stars_are_protected_for_one_turn_by_agreement(protect, removable):
    table = position("leo", "aries", "mercury", rival_at="chiron", protect_spawns=protect)
    table.play("spawn ceres", "spawn saturn")
    assert table.targets("remove") == removable
    assert_positions_round_trip(table.batch.take(0), steps=4)
    assert table.until_turn_of(0).until_turn_of(1).targets("remove") == {"ceres", "saturn"}


def test_a_protected_spawn_leaves_the_turns_place_also_in_a_position():
    table = position("leo", "aries", "mercury", protect_spawns=True).play("spawn ceres")
    table.batch.reset(options={"position": table.batch.position()})
    assert "taurus" in table.targets("place")


@pytest.mark.parametrize("strategic", [False, True])
def test_positions_with_protected_spawns_round_trip(strategic):
    options = {"signs": ("leo", "leo"), "protect_spawns": True, "strategic": strategic}
    assert_positions_round_trip(games_in_progress("clash", 200, 150, **options), steps=2)


@pytest.mark.parametrize(("sign", "protect"), [("leo", False), ("libra", True)])
def test_only_protected_spawns_make_several_protected_stars(sign, protect):
    text = f"signs=virgo,{sign} rings=0,0,0 movers=leo/aries stars=-/mars,moon protected=mars,moon"
    with pytest.raises(ParseError, match="protected names one space"):
        make_batch("clash", 1, protect_spawns=protect).reset(options={"position": text})


def test_aries_spares_a_protected_star_by_agreement():
    def after_a_place(**options):
        table = position("virgo", "leo", "mars", rival="aries", **options)
        return table.play("place chiron", "spin sun")

    assert {"mars", "chiron"} <= after_a_place().targets("move")
    table = after_a_place(aries_spares_protected=True)
    assert {"mars", "chiron"} & table.targets("move") == {"mars"}
    with pytest.raises(IllegalActionError, match="protected"):
        table.play("move chiron")


@pytest.mark.parametrize("backend", BACKENDS)
def test_without_mirror_matches_every_other_pair_is_drawn(backend):
    signs = make_batch("clash", 3000, 0, backend, mirror_matches=False).signs
    assert (signs[:, 0] != signs[:, 1]).all()
    assert len(np.unique(signs, axis=0)) == 12 * 11


def test_a_mirror_match_cannot_be_asked_for_without_them():
    with pytest.raises(OptionError, match="only one seat may play leo"):
        make_batch("clash", 1, signs=("leo", "leo"), mirror_matches=False)
    with pytest.raises(ParseError, match="mirror"):
        position("leo", "aries", rival="leo", mirror_matches=False)


def test_flags_set_them_and_records_keep_them(zodiac, monkeypatch):
    monkeypatch.setattr("builtins.input", lambda prompt: "quit")
    flags = ("--protect-spawns", "--aries-spares-protected", "--no-mirror-matches")
    assert zodiac("play", "--against", "person", "--save", "game.txt", *flags)[0] == 0
    options = load_record("game.txt").game.options
    assert options["protect_spawns"] and options["aries_spares_protected"]
    assert not options["mirror_matches"]
