import math
from itertools import combinations

import pytest

from tests.rendering.scenes import assert_apart_and_within, grey, inside, scene_after
from zodiac_env import SIGNS, rendering
from zodiac_env.games.clash.render.panel import HANDLES
from zodiac_env.games.clash.render.pictures import _trips
from zodiac_env.games.clash.render.rings import CENTRE, SPACE_RADIUS, places
from zodiac_env.games.clash.render.view import View
from zodiac_env.rendering.geometry import Box

OUTER = ["jupiter", "saturn", "chiron", "pluto", "neptune", "uranus"]
INNER = ["venus", "mercury", "ceres", "mars", "earth", "moon"]
PLAIN = "signs=leo,libra rings=0,0,0 movers=leo/mars"


def scene(position, *actions, **options):
    return scene_after("clash", {"position": position}, *actions, **options)


def boxes_of(shown):
    """Where each space and each ring's handle is in the picture."""
    at = places(tuple(shown.game.spaces.names), tuple(shown.g["rings"].tolist()))
    return {name: Box(x, y, x, y).grown(SPACE_RADIUS + 3) for name, (x, y) in at.items()} | HANDLES


def bearing(box):
    x, y = box.centre
    return round(math.degrees(math.atan2(x - CENTRE[0], CENTRE[1] - y)) / 3) * 3 % 360


def test_the_text_of_a_position():
    position = "signs=gemini,libra rings=0,0,0 movers=aries/mars stars=saturn,taurus/sun4 seat=1"
    shown = scene(position, "place earth", "reverse inner", "twin aries jupiter")
    assert rendering.text(shown).splitlines() == [
        "Zodiac Clash: rings 0,1,0, 199 turns left",
        "",
        "      taurus      cancer       virgo      scorpio    capricorn    pisces",
        " aries      gemini        leo        libra    sagittarius  aquarius",
        "--<0>---(X)---( )---( )---( )---( )---( )---( )---( )---( )---( )---( )- fixed",
        "   |           |           |           |           |           |",
        "--<0>---------(X)---------( )---------( )---------( )---------( )------- outer",
        "jupiter     saturn      chiron       pluto      neptune     uranus",
        "   |           |           |           |           |           |",
        "--( )---------( )---------( )---------( )---------<1>---------[O]------- INNER!",
        " moon        venus      mercury      ceres       mars        earth",
        "   |           |           |           |           |           |",
        "--( )---------( )---------( )---------( )---------( )---------(O)------- sun",
        " sun5        sun0        sun1        sun2        sun3        sun4",
        "",
        "> <0> player_0, Gemini, on aries and jupiter; (X) 8 in supply",
        "  <1> player_1, Libra, on mars; (O) 8 in supply",
        "Last action, Gemini: twin aries jupiter",
        "Gemini to play: 1 action left",
        "  inner ring is locked",
        "  star on earth is protected",
        "  twin on jupiter has moved",
    ]


@pytest.mark.parametrize("rings", [(0, 0, 0), (3, 0, 5), (10, 4, 1), (7, 5, 2)])
def test_spaces_are_drawn_in_their_true_alignment(rings):
    outer, inner, sun = rings
    shown = scene_after("clash", {"rings": rings}, signs=("aries", "taurus"))
    boxes = boxes_of(shown)
    assert [bearing(boxes[sign]) for sign in SIGNS] == list(range(0, 360, 30))
    for k in range(6):
        assert bearing(boxes[OUTER[k]]) == bearing(boxes[SIGNS[(2 * k + outer) % 12]])
        assert bearing(boxes[INNER[k]]) == bearing(boxes[OUTER[(k + inner) % 6]])
        assert bearing(boxes[f"sun{k}"]) == bearing(boxes[INNER[(k + sun) % 6]])
    assert len(boxes) == 33
    assert_apart_and_within(boxes.values(), rendering.picture(shown))


def test_an_owners_layout_is_drawn():
    boxes = boxes_of(scene(PLAIN, layout={"outer": OUTER[::-1]}))
    assert [bearing(boxes[name]) for name in OUTER[::-1]] == list(range(0, 360, 60))


def test_all_that_a_space_can_hold_differs_in_greyscale():
    fields = [
        "movers=leo/mars",
        "movers=leo/mars stars=pluto/-",
        "movers=leo/mars stars=-/pluto",
        "movers=leo/mars stars=-/pluto protected=pluto",
        "movers=pluto/mars",
        "movers=pluto,leo/mars",
        "movers=leo/pluto",
    ]
    scenes = [scene(f"signs=gemini,gemini rings=0,0,0 {each}") for each in fields]
    box = boxes_of(scenes[0])["pluto"]
    spaces = [grey(inside(rendering.picture(each), box)) for each in scenes]
    for one, other in combinations(spaces, 2):
        assert (abs(one - other) > 60).mean() > 0.1


def test_a_lock_shows_on_its_ring_and_its_handle():
    free, locked = scene(PLAIN), scene(f"{PLAIN} locked=inner")
    changed = (rendering.picture(free) != rendering.picture(locked)).any(axis=2)
    boxes = boxes_of(free)
    marked = {name for name, box in boxes.items() if inside(changed, box).mean() > 0.05}
    assert marked == {"inner", *INNER}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("action", "turning", "resting"),
    [
        ("spin sun", "sun0", "venus"),
        ("spin inner", "venus", "pluto"),
        ("spin outer", "pluto", "leo"),
    ],
)
def test_a_spin_turns_its_ring_the_short_way(action, turning, resting):
    start = scene("signs=leo,libra rings=11,0,5 movers=aries/taurus stars=sun0,venus,pluto,leo/-")
    spun = scene(start.game.write_position(start.g), action)
    before, after = boxes_of(start), boxes_of(spun)
    first, *_, last, _ = rendering.frames(spun)

    def starred(picture, box):
        return grey(picture)[box.centre[::-1]] > 190

    assert before[turning] != after[turning]
    assert starred(first, before[turning])
    assert starred(last, after[turning])
    assert not starred(last, before[turning])
    assert starred(first, before[resting])
    assert starred(last, before[resting])


@pytest.mark.parametrize(
    ("sign", "action", "moved"),
    [
        (
            "taurus",
            "pull saturn venus moon",
            {("jupiter", "saturn"), ("venus", "jupiter"), ("moon", "venus")},
        ),
        ("virgo", "push venus sun0", {("venus", "sun0")}),
        ("capricorn", "swap venus", {("jupiter", "venus"), ("venus", "jupiter")}),
        ("gemini", "twin jupiter aries", {("jupiter", "aries")}),
        ("leo", "place aries", {(None, "aries")}),
        ("leo", "remove venus", {("venus", None)}),
    ],
)
def test_objects_travel_as_the_action_says(sign, action, moved):
    position = f"signs={sign},libra rings=0,0,0 movers=jupiter/libra stars=venus,moon/-"
    trips = _trips(View(scene(position, action)))
    assert {(trip.source, trip.target) for trip in trips if trip.source != trip.target} == moved


def test_the_winning_line_is_marked():
    position = "signs=leo,libra rings=0,0,0 movers=sun1/libra stars=aries,jupiter,venus,pluto/-"
    won = scene(position, "place sun0")
    assert rendering.text(won).count("*X*") == 4
    assert rendering.text(won).endswith("Leo wins: a line is filled")
    picture, boxes = grey(rendering.picture(won)), boxes_of(won)
    beside = {name: picture[boxes[name].centre[1], boxes[name].left - 3] for name in OUTER}
    assert beside["jupiter"] > beside["pluto"] + 40


def test_other_endings_are_told():
    assert "No winner" in rendering.text(scene(f"{PLAIN} turns_left=1", "spin sun", "spin sun"))
    stuck = "signs=leo,libra rings=0,0,0 movers=taurus/mars stars=-/aries,gemini"
    lost = scene(stuck, "spin sun", "spin sun", strategic=True)
    assert rendering.text(lost).endswith("Libra wins: the other side cannot place")
    teams = "signs=leo,libra,aries,virgo rings=0,0,0 movers=sun1/libra/leo/mars"
    won = scene(f"{teams} stars=aries,jupiter,venus/-", "place sun0", players=4)
    assert "Leo and Aries win" in rendering.text(won)
    assert rendering.picture(won).shape == rendering.picture(lost).shape == (720, 1024, 3)


def test_a_spin_leaves_the_fixed_ring_where_it_was():
    position = "signs=gemini,libra rings=0,0,0 movers=aries/mars"
    before, after = (rendering.text(scene(position, *a)).splitlines() for a in ([], ["spin outer"]))
    assert before[2:5] == after[2:5] and ">>>" in after[6] and after[6].endswith("outer")
