"""Section 6 of seeds/clash.md, a test for each sentence. See table.py for a map of the board."""

import pytest

from tests.games.clash.table import Table, names, position

AROUND_CERES = names("chiron mercury mars sun2")


def test_aries_warps_to_mars_or_chiron():
    assert position("aries", at="taurus").targets("move") == names("aries gemini mars chiron")


def test_aries_is_blocked_by_any_mover_on_the_planet():
    table = position("aries", at="mars", rival_at="chiron")
    assert not table.targets("move") & names("mars chiron")


@pytest.mark.parametrize("owner", ["mine", "theirs"])
def test_aries_destroys_the_star_it_lands_on(owner):
    table = position("aries", at="taurus", **{owner: "mars"}).play("move mars")
    assert table.movers(0) == {"mars"}
    assert table.stars(0) == table.stars(1) == set()


def test_aries_destroys_a_protected_star_and_may_still_remove():
    table = position("cancer", at="ceres", rival="aries", mine="earth")
    table.play("place mars", "move mercury", "move mars")
    assert table.stars(0) == {"earth"}
    assert table.play("remove earth").stars(0) == set()


def test_taurus_pulls_chains_of_up_to_three_of_its_own_stars():
    table = position("taurus", at="taurus", mine="gemini saturn mercury venus", theirs="cancer")
    assert table.targets("pull") == {
        "aries gemini",
        "aries gemini saturn",
        "aries gemini saturn mercury",
    }
    assert table.targets("move") == {"aries"}


def test_taurus_stars_each_take_the_space_left_by_the_piece_ahead():
    table = position("taurus", at="taurus", mine="gemini saturn mercury venus")
    table.play("pull aries gemini saturn mercury")
    assert table.movers(0) == {"aries"}
    assert table.stars(0) == names("taurus gemini saturn venus")


def test_taurus_chains_with_the_same_result_are_different_actions():
    table = position("taurus", at="ceres", mine="chiron mercury saturn")
    around_one_way, around_the_other = "mars chiron saturn mercury", "mars mercury saturn chiron"
    assert {around_one_way, around_the_other} <= table.targets("pull")
    assert table.batch.string_to_action(f"pull {around_one_way}") != table.batch.string_to_action(
        f"pull {around_the_other}"
    )


def test_taurus_pulls_nothing_when_it_is_swapped():
    table = position("capricorn", at="ceres", rival="taurus", rival_at="mars", theirs="earth")
    assert table.play("swap mars").stars(1) == {"earth"}


def test_gemini_twins_that_are_together_move_together():
    assert position("gemini", at="ceres").play("move mars").movers(0) == {"mars"}


def test_gemini_twins_that_are_apart_have_no_move():
    table = position("gemini", at="ceres").play("twin ceres mars")
    assert table.movers(0) == names("ceres mars")
    assert table.targets("move") == set()


def test_gemini_twin_left_alone_stays_put_but_its_sibling_may_step_or_join_it():
    table = position("gemini", at="ceres").play("twin ceres mars")
    assert table.targets("twin") == {f"ceres {space}" for space in AROUND_CERES}
    assert table.play("twin ceres mars").movers(0) == {"mars"}


def test_gemini_twin_may_step_again_next_turn():
    table = position("gemini", at="ceres").play(
        "twin ceres mars", "spin sun", "spin sun", "spin sun"
    )
    assert "mars earth" in table.targets("twin")


def test_gemini_twins_that_rejoin_may_both_move_and_twin():
    table = position("gemini", at="ceres mars").play("twin mars ceres")
    assert table.targets("move") == AROUND_CERES
    assert table.targets("twin") == {f"ceres {space}" for space in AROUND_CERES}


def test_gemini_reaches_from_either_twin_but_places_and_removes_once():
    def apart():
        return position("gemini", at="taurus scorpio", theirs="aries libra")

    assert apart().targets("place") == names("gemini sagittarius")
    assert apart().targets("remove") == names("aries libra")
    assert apart().play("place gemini").targets("place") == set()
    assert apart().play("remove aries").targets("remove") == set()


def test_cancer_warps_to_any_empty_constellation():
    table = position("cancer", at="taurus", rival_at="pisces", mine="leo", theirs="libra")
    assert table.targets("move") == names(
        "aries gemini cancer virgo scorpio sagittarius capricorn aquarius"
    )


def test_cancer_has_no_power_off_the_constellation_ring():
    assert position("cancer", at="ceres").targets("move") == AROUND_CERES


def test_leo_spawns_beside_its_stars_on_mercury_and_neptune():
    table = position("leo", at="taurus", mine="mercury neptune", theirs="venus")
    assert table.targets("spawn") == names("saturn ceres sun1 sagittarius pluto uranus earth")


def test_leo_needs_a_star_of_its_own_on_the_planet():
    assert position("leo", at="mercury", theirs="neptune").targets("spawn") == set()


def test_leo_needs_a_star_in_supply():
    ten = "mercury aries gemini cancer leo virgo libra scorpio sagittarius capricorn"
    assert position("leo", at="sun3", mine=ten).targets("spawn") == set()


def test_leo_may_spawn_twice_or_spawn_and_place():
    for second in ("spawn ceres", "place aries"):
        table = position("leo", at="taurus", mine="mercury").play("spawn venus", second)
        assert table.stars(0) == {"mercury", "venus", second.split()[1]}


def test_leo_spawns_a_star_that_is_not_protected():
    table = position("leo", at="taurus", rival_at="moon", mine="mercury")
    assert table.play("spawn venus", "move aries").targets("remove") == {"venus"}


def test_virgo_pushes_its_own_neighbouring_star_to_an_empty_neighbour_of_that_star():
    table = position("virgo", at="taurus", mine="gemini sun0", theirs="aries cancer")
    assert table.targets("push") == {"gemini saturn"}
    assert table.play("push gemini saturn").stars(0) == names("saturn sun0")
    assert table.movers(0) == {"taurus"}


@pytest.mark.parametrize(
    ("at", "ring", "rings"),
    [("chiron", "outer", (11, 0, 0)), ("ceres", "inner", (0, 1, 0)), ("sun2", "sun", (0, 0, 5))],
)
def test_libra_reverses_the_ring_it_stands_on(at, ring, rings):
    table = position("libra", at=at)
    assert table.targets("reverse") == {ring}
    assert table.play(f"reverse {ring}").rings == rings


def test_libra_cannot_reverse_the_constellation_ring():
    assert position("libra", at="leo").targets("reverse") == set()


def test_libra_locks_the_ring_for_the_whole_of_the_next_turn_and_no_longer():
    table = position("libra", at="ceres").play("reverse inner")
    assert "inner" in table.targets("spin")
    assert table.play("spin sun").targets("spin") == names("outer sun")
    assert table.play("spin outer").targets("spin") == names("outer sun")
    assert table.play("spin outer").targets("spin") == names("outer inner sun")


def test_libra_locks_the_ring_against_another_libra():
    table = position("libra", at="ceres", rival="libra", rival_at="moon")
    assert table.play("reverse inner", "spin sun").targets("reverse") == set()


def test_libra_does_not_lock_the_next_players_partner():
    table = Table.new(("libra", "aries", "taurus", "cancer"), rings=(0, 0, 0))
    table.until_turn_of(0).play("move pluto", "reverse outer")
    assert "outer" not in table.targets("spin")
    partner = (table.seat + 2) % 4
    assert "outer" in table.until_turn_of(partner).targets("spin")


def test_scorpio_takes_one_step_or_two_but_never_ends_where_it_began():
    table = position("scorpio", at="cancer")
    assert table.targets("move") == names("gemini leo taurus virgo saturn chiron")


def test_scorpio_cannot_pass_through_an_object():
    table = position("scorpio", at="cancer", mine="gemini", rival_at="virgo")
    assert table.targets("move") == names("leo chiron")


def test_sagittarius_warps_to_its_four_spaces():
    table = position("sagittarius", at="ceres")
    assert table.targets("move") == AROUND_CERES | names("moon jupiter sagittarius gemini")


def test_sagittarius_needs_the_space_to_be_empty():
    table = position("sagittarius", at="ceres", mine="moon", theirs="jupiter", rival_at="gemini")
    assert table.targets("move") == AROUND_CERES | {"sagittarius"}


def test_capricorn_swaps_with_any_neighbouring_object():
    def crowded():
        return position("capricorn", at="ceres", mine="chiron", theirs="mercury", rival_at="mars")

    assert crowded().targets("swap") == names("chiron mercury mars")
    assert crowded().play("swap chiron").stars(0) == {"ceres"}
    assert crowded().play("swap mercury").stars(1) == {"ceres"}
    swapped = crowded().play("swap mars")
    assert (swapped.movers(0), swapped.movers(1)) == ({"mars"}, {"ceres"})


def test_capricorn_swaps_a_protected_star_which_stays_protected():
    table = position("cancer", at="ceres", rival="capricorn", rival_at="earth")
    table.play("place mars", "move mercury", "swap mars")
    assert table.stars(0) == {"earth"}
    assert table.targets("remove") == set()


@pytest.mark.parametrize(("twins", "after"), [("mars", "ceres"), ("mars moon", "ceres moon")])
def test_capricorn_swaps_twins_together_only_if_they_share_the_space(twins, after):
    table = position("capricorn", at="ceres", rival="gemini", rival_at=twins)
    assert table.play("swap mars").movers(1) == names(after)


def test_aquarius_travels_along_its_own_connected_stars():
    table = position("aquarius", at="taurus", mine="gemini saturn mercury sun4", theirs="chiron")
    assert table.targets("move") == names("aries cancer jupiter venus ceres sun1")


def test_aquarius_needs_a_star_of_its_own_beside_it():
    table = position("aquarius", at="taurus", mine="saturn", theirs="gemini")
    assert table.targets("move") == {"aries"}


def test_pisces_leaps_any_object_along_a_ring_or_a_line():
    table = position("pisces", at="chiron", mine="saturn", theirs="ceres", rival_at="pluto")
    assert table.targets("move") == names("leo jupiter sun2 neptune")


def test_pisces_needs_an_object_to_leap_and_an_empty_space_behind_it():
    table = position("pisces", at="cancer", mine="gemini taurus")
    assert table.targets("move") == {"leo"}


def test_pisces_cannot_leap_off_the_rim_or_through_the_middle():
    assert position("pisces", at="chiron", mine="leo").targets("move") == names(
        "saturn pluto ceres"
    )
    assert position("pisces", at="ceres", mine="sun2").targets("move") == names(
        "chiron mercury mars"
    )


@pytest.mark.parametrize(
    ("sign", "shift", "lands_on"),
    [("virgo", "push mars earth", "earth"), ("taurus", "pull mercury mars", "ceres")],
)
def test_protection_travels_with_a_star_that_its_owner_shifts(sign, shift, lands_on):
    rival_at = {"earth": "moon", "ceres": "chiron"}[lands_on]
    table = position(sign, at="ceres", rival_at=rival_at).play("place mars", shift)
    assert table.stars(0) == {lands_on}
    assert table.targets("remove") == set()


def test_protection_does_not_stay_behind_on_the_space():
    table = position("taurus", at="ceres", mine="earth", rival_at="pluto")
    table.play("place mars", "pull mercury mars earth")
    assert table.stars(0) == names("ceres mars")
    assert table.targets("remove") == {"mars"}
