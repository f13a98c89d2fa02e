"""Sections 2 to 5 and 7 of seeds/clash.md. See table.py for a map of the board."""

import pytest

from tests.games.clash.table import Table, names, position
from zodiac_env.support.errors import OptionError

THREE_OF_A_LINE = "aries jupiter venus"  # sun0 is missing
TEN_STARS = "aries gemini cancer leo virgo libra scorpio sagittarius capricorn chiron"


# The board


@pytest.mark.parametrize(
    ("space", "rings", "neighbours"),
    [
        ("taurus", (0, 0, 0), "aries gemini"),
        ("taurus", (1, 0, 0), "aries gemini jupiter"),
        ("jupiter", (0, 0, 0), "uranus saturn aries venus"),
        ("venus", (0, 2, 0), "moon mercury chiron sun0"),
        ("sun0", (0, 0, 2), "sun5 sun1 ceres"),
    ],
)
def test_neighbours_are_beside_on_the_ring_or_next_on_the_line(space, rings, neighbours):
    assert position("virgo", at=space, rings=rings).targets("move") == names(neighbours)


def test_layout_reorders_a_ring():
    layout = {"outer": ["pluto", "saturn", "chiron", "jupiter", "neptune", "uranus"]}
    table = position("virgo", at="aries", rival_at="scorpio", layout=layout)
    assert table.targets("move") == names("pisces taurus pluto")


def test_powers_follow_the_planet_to_its_place_in_the_layout():
    layout = {"inner": ["mercury", "venus", "ceres", "mars", "earth", "moon"]}
    table = position("leo", at="taurus", mine="mercury", layout=layout)
    assert table.targets("spawn") == names("jupiter sun0 venus moon")


# Starting a game


def test_movers_start_on_their_signs_and_the_board_has_no_stars():
    table = Table.new(("gemini", "virgo"), rings=(4, 3, 2))
    assert (table.movers(0), table.movers(1)) == ({"gemini"}, {"virgo"})
    assert table.stars(0) == table.stars(1) == set()
    assert table.rings == (4, 3, 2)


def test_in_a_mirror_match_seat_1_starts_across_the_board():
    table = Table.new(("leo", "leo"), rings=(1, 0, 0))
    assert (table.movers(0), table.movers(1)) == ({"leo"}, {"aquarius"})


@pytest.mark.parametrize("least_experienced", [0, 1])
def test_the_only_mover_off_the_lines_starts(least_experienced):
    for outer, starter in [(0, 1), (1, 0)]:
        table = Table.new(("aries", "taurus"), (outer, 0, 0), least_experienced=least_experienced)
        assert table.seat == starter


@pytest.mark.parametrize("least_experienced", [0, 1])
@pytest.mark.parametrize("outer", [10, 11])
def test_otherwise_both_end_up_off_the_lines_and_the_least_experienced_starts(
    outer, least_experienced
):
    table = Table.new(("aries", "leo"), (outer, 0, 0), least_experienced=least_experienced)
    assert table.rings == (11, 0, 0)
    assert table.seat == least_experienced


def test_a_team_game_needs_four_distinct_signs():
    with pytest.raises(OptionError):
        Table.new(("leo", "aries", "virgo", "leo"), rings=(0, 0, 0))


def test_four_aligned_movers_are_all_taken_off_the_lines():
    assert Table.new(("aries", "gemini", "leo", "libra"), rings=(0, 0, 0)).rings == (1, 0, 0)


@pytest.mark.parametrize(
    ("signs", "least_experienced", "order"),
    [
        # aries, gemini, leo and libra are aligned; taurus, cancer and virgo are not
        ("aries taurus leo gemini", 0, [1, 0, 3, 2]),
        ("aries gemini leo taurus", 0, [3, 0, 1, 2]),
        ("taurus aries cancer virgo", 1, [0, 3, 2, 1]),
        ("aries leo taurus cancer", 0, [2, 3, 0, 1]),
        ("aries leo taurus cancer", 1, [3, 2, 1, 0]),
        ("aries gemini leo libra", 3, [1, 0, 3, 2]),
    ],
)
def test_teams_alternate_from_the_side_and_partners_most_off_the_lines(
    signs, least_experienced, order
):
    table = Table.new(tuple(signs.split()), (0, 0, 0), least_experienced=least_experienced)
    for seat in order * 2:
        assert table.seat == seat
        table.play("spin sun", "spin sun")


def test_partners_share_their_stars():
    table = Table.new(("cancer", "aries", "virgo", "pisces"), rings=(0, 0, 0))
    table.until_turn_of(0).play("place leo", "spin sun").until_turn_of(2)
    assert "leo chiron" in table.targets("push")


# Taking a turn


def test_a_turn_is_two_actions():
    table = position("virgo", at="ceres")
    assert [table.play("spin sun").seat for _ in range(4)] == [0, 1, 1, 0]


def test_move_and_place_need_an_empty_neighbour():
    table = position("cancer", at="ceres", mine="chiron", theirs="mercury", rival_at="mars")
    assert table.targets("move") == table.targets("place") == {"sun2"}


def test_place_is_once_a_turn():
    table = position("cancer", at="ceres").play("place mars")
    assert table.stars(0) == {"mars"}
    assert table.targets("place") == set()


def test_remove_takes_a_neighbouring_star_of_either_side_once_a_turn():
    table = position("cancer", at="ceres", mine="chiron", theirs="mercury moon")
    assert table.targets("remove") == names("chiron mercury")
    assert table.play("remove mercury").stars(1) == {"moon"}
    assert table.targets("remove") == set()


def test_the_supply_is_ten_stars_and_a_removed_star_returns_to_it():
    table = position("cancer", at="ceres", mine=TEN_STARS)
    assert table.targets("place") == set()
    assert "mars" in table.play("remove chiron").targets("place")


@pytest.mark.parametrize(
    ("ring", "rings"), [("outer", (0, 0, 5)), ("inner", (11, 5, 5)), ("sun", (11, 0, 0))]
)
def test_a_spin_changes_one_number_and_moves_no_object(ring, rings):
    table = position("cancer", at="ceres", mine="sun0", theirs="pluto", rings=(11, 0, 5))
    assert table.play(f"spin {ring}").rings == rings
    assert (table.movers(0), table.stars(0), table.stars(1)) == ({"ceres"}, {"sun0"}, {"pluto"})


def test_a_placed_star_is_protected_for_the_next_players_turn_only():
    table = position("cancer", at="ceres", rival_at="earth").play("place mars")
    assert table.targets("remove") == {"mars"}
    assert table.play("spin sun").targets("remove") == set()
    assert table.play("spin sun").targets("remove") == set()
    assert table.play("spin sun").targets("remove") == {"mars"}
    assert table.play("spin sun", "spin sun").targets("remove") == {"mars"}


def test_protection_goes_when_the_star_leaves_the_board():
    table = position("cancer", at="ceres", rival="leo", rival_at="earth", theirs="mercury")
    table.play("place mars", "remove mars", "place mars")
    assert table.targets("remove") == {"mars"}


# Ending a game


def test_a_line_wins_even_with_the_first_action():
    table = position("cancer", at="sun1", mine=THREE_OF_A_LINE).play("place sun0")
    assert table.result == "won by side 0"
    assert table.rewards == [1, -1]
    assert table.legal == []


def test_a_spin_can_complete_a_line():
    table = position("cancer", at="ceres", mine=f"{THREE_OF_A_LINE} sun5")
    assert table.play("spin sun").result == "won by side 0"


def test_a_mover_does_not_count_towards_a_line():
    table = position("cancer", at="sun1", mine=THREE_OF_A_LINE)
    assert table.play("move sun0").result is None


def test_completing_the_opponents_line_loses_only_when_the_turn_ends_with_it_intact():
    def line_completed():
        return position("cancer", at="ceres", theirs=f"{THREE_OF_A_LINE} sun5").play("spin sun")

    assert line_completed().result is None
    assert line_completed().play("spin sun").result is None
    assert line_completed().play("move mars").rewards == [-1, 1]


def test_when_both_sides_get_a_line_the_side_on_turn_wins():
    table = position(
        "cancer", at="earth", mine=f"{THREE_OF_A_LINE} sun5", theirs="leo chiron ceres sun1"
    )
    assert table.play("move mars", "spin sun").result == "won by side 0"


def test_max_turns_truncates_with_no_winner():
    table = position("cancer", at="ceres", max_turns=3)
    assert table.play(*["spin sun"] * 5).result is None
    assert table.play("spin sun").result == "truncated"
    assert table.rewards == [0, 0]


def test_max_turns_is_200_unless_set():
    table = Table.new(("leo", "virgo"), rings=(0, 0, 0))
    assert table.play(*["spin sun"] * 399).result is None
    assert table.play("spin sun").result == "truncated"


def test_the_look_that_starts_a_turn_comes_before_truncation():
    table = position("cancer", at="ceres", theirs=f"{THREE_OF_A_LINE} sun5", max_turns=1)
    assert table.play("move mars", "spin sun").result == "won by side 1"


# The strategic variant


def test_strategic_turn_is_two_actions_and_then_a_compulsory_place():
    table = position("cancer", at="taurus", strategic=True)
    assert table.targets("place") == set()
    assert table.play("spin sun").targets("place") == set()
    assert table.play("spin sun").legal == ["place aries", "place gemini"]
    assert table.play("place gemini").seat == 1


def test_strategic_star_is_protected():
    table = position("cancer", at="ceres", rival_at="earth", strategic=True)
    assert table.play("spin sun", "spin sun", "place mars").targets("remove") == set()


def test_strategic_star_can_win():
    table = position("cancer", at="sun3", mine=THREE_OF_A_LINE, strategic=True)
    assert table.play("move sun2", "move sun1", "place sun0").result == "won by side 0"


@pytest.mark.parametrize("max_turns", [1, 200])
@pytest.mark.parametrize(
    "stuck", [{"at": "taurus", "theirs": "aries gemini"}, {"at": "ceres", "mine": TEN_STARS}]
)
def test_strategic_player_who_cannot_place_loses(stuck, max_turns):
    table = position("cancer", **stuck, strategic=True, max_turns=max_turns)
    assert table.play("spin sun").result is None
    assert table.play("spin sun").result == "won by side 1"


def test_strategic_win_by_the_second_action_needs_no_place():
    stars = f"{THREE_OF_A_LINE} sun4 gemini"
    table = position("cancer", at="taurus", mine=stars, strategic=True)
    assert table.play("spin sun", "spin sun").result == "won by side 0"


def test_strategic_leo_spawns_as_an_action_and_must_still_place():
    table = position("leo", at="taurus", mine="mercury", strategic=True)
    assert table.play("spawn venus", "spawn ceres").legal == ["place aries", "place gemini"]


def test_strategic_loss_is_shared_by_the_partner():
    table = Table.new(("taurus", "aries", "virgo", "gemini"), rings=(0, 0, 0), strategic=True)
    assert table.play("spin sun", "spin sun").rewards == [-1, 1, -1, 1]
