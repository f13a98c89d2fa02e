from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pygame
import pytest

from tests.rendering.scenes import assert_apart_and_within, grey, scene_after
from zodiac_env import astrocards_v0, make_batch, rendering
from zodiac_env.games.astrocards.edition import CORNERS, load_edition, sky
from zodiac_env.games.astrocards.render import cards as render_cards
from zodiac_env.games.astrocards.render import layout as render_layout
from zodiac_env.games.astrocards.render.view import View
from zodiac_env.rendering.film import board_data
from zodiac_env.rendering.pixels import pixels
from zodiac_env.rendering.scene import NOBODY

ALDEBARAN = load_edition().sets["Tau"][3]
ENDGAME = "hands=Tau4,Leo2/Vir1,Vir2,ecliptic/Leo1,Vir3,Vir4,ecliptic,ecliptic"


def scene(position, *actions, **options):
    return scene_after("astrocards", {"position": position}, *actions, players=3, **options)


def test_the_text_of_a_seats_view():
    assert rendering.text(scene(ENDGAME, "add Tau4", seat=1)).splitlines() == [
        "Astrocards: round 1 of 1",
        "",
        "  player_0      25 points    1 card",
        "> player_1      65 points   2 cards",
        "  player_2       0 points   5 cards",
        "",
        "Open sets:",
        "  Leo (ecliptic, worth 60)",
        "    Leo3=5 Messier 65 (white), Leo4=25 Algieba (yellow), lacks Leo1=25 Leo2=5",
        "Complete: Ari Tau Gem Cnc Lib Sco Sgr Cap Aqr Psc UMi Cas Dra UMa Oct Car Cru",
        "          Tuc Ori Mon Aql Ser Cet",
        "Unopened: Vir",
        "",
        "Hand of player_1:",
        "  can play:",
        "    ecliptic   Vir1=5 Sombrero Galaxy, Vir2=25 Spica",
        "",
        "Last action, player_0: add Tau4; player_1 claims Taurus, ecliptic",
        "player_1 to open a set",
    ]


def test_skips_and_the_end_are_told():
    skipped = scene(ENDGAME, "add Tau4", "open Vir1", "add Vir2")
    assert "the round ends\nplayer_1 wins with 90" in rendering.text(skipped)
    position = "hands=Tau3,Tau4,ecliptic/Vir1,Vir2/Leo1,Vir3,Vir4,ecliptic,ecliptic"
    assert "add Tau3; player_1 is skipped: no card to add" in rendering.text(
        scene(position, "add Tau3")
    )


def test_a_new_round_begins_with_an_empty_table():
    dealt = scene(ENDGAME, "add Leo2", "add Leo1", "open Vir3", "add Tau4", rounds=2)
    assert "round 2 of 2" in rendering.text(dealt)
    assert "Open sets: none" in rendering.text(dealt)
    assert len(rendering.frames(dealt)) == 1


def deals():
    """Two deals that differ by a main card and an indicator exchanged between seats 2 and 3."""
    batch = make_batch("astrocards", 1, 1, "numpy")
    hands = [batch.game.cards.hand(batch.raw[0], seat) for seat in range(4)]
    other = [hand[:] for hand in hands]
    for mine, theirs in ((0, 0), (-1, other[3].index("ecliptic"))):
        assert other[2][mine] != other[3][theirs]
        other[2][mine], other[3][theirs] = other[3][theirs], other[2][mine]
    return hands, other


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["ansi", "rgb_array", "human"])
def test_a_seats_render_tells_nothing_of_other_hands(mode, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")

    def seen(hands):
        env = astrocards_v0.env(render_mode=mode, backend="numpy")
        env.reset(options={"hands": hands})
        for card in (hands[0][0], hands[1][-9]):  # seat 2, whose hand differs, is then on turn
            env.step(env.string_to_action(f"open {card}"))
        views = []
        for agent in ("player_0", "player_2", None):
            views.append(env.render(agent))
            if mode == "human":
                views[-1] = pygame.surfarray.array3d(env._viewer._window._window.get_surface())
        env.close()
        return views

    same = [np.array_equal(*pair) for pair in zip(*map(seen, deals()), strict=True)]
    assert same == [True, False, False]


@pytest.mark.parametrize("seat", [0, NOBODY])
def test_nor_do_its_frames_or_its_page(seat):
    def seen(hands):
        opens = [f"open {card}" for card in (hands[0][0], hands[1][-9], hands[2][9])]
        shown = scene_after("astrocards", {"hands": hands}, *opens, seat=seat)
        pictures = [picture.tobytes() for picture in rendering.frames(shown)]
        boards = [board_data(shown, screen, {}) for screen in ("phone", "desktop")]
        return pictures, boards, rendering.text(shown)

    hands, other = deals()
    assert seen(hands) == seen(other)


@pytest.mark.parametrize("players", [2, 3, 4, 5, 6])
@pytest.mark.parametrize("seat", [0, None])
def test_every_shown_card_has_its_own_place(players, seat):
    shown = scene_after("astrocards", None, *[None] * players, seat=seat, players=players)
    view = View(shown)
    laid = render_layout.hand_boxes(view).values()
    boxes = {name: box for hand in laid for name, box in hand.items() if name in view.cards}
    seats = range(players) if seat is None else [seat]
    held = {name for each in seats for name in shown.game.cards.hand(shown.g, each)}
    assert set(boxes) == held & set(view.cards)
    assert min(min(box.width, box.height) for box in boxes.values()) >= (30 if seat is None else 55)
    hands = [box for hand in render_layout.hand_boxes(view).values() for box in hand.values()]
    on_table = render_layout.table(view).slots.values()
    assert len(on_table) == 4 * players
    everything = [*hands, *on_table, *render_layout.seat_boxes(view), render_layout.CLOSE_UP]
    assert_apart_and_within(everything, np.empty((render_layout.HEIGHT, render_layout.WIDTH)))


def test_a_table_with_every_set_open_can_be_drawn():
    cards = load_edition().in_play().cards
    hand = ",".join(name for card in cards[::4] for name in (card.id, card.group))
    others = ",".join(card.id for card in cards[1::4])
    shown = scene_after("astrocards", {"position": f"hands={hand}/{others}"}, players=2, seat=1)
    slots = render_layout.table(View(shown)).slots
    assert len(slots) == 100
    assert_apart_and_within(slots.values(), rendering.picture(shown))


def test_corners_differ_in_shape():
    def mark(corner):
        face = render_cards.card_face(replace(ALDEBARAN, corner=corner), 5, 90, 130)
        return grey(pixels(face)[3:19, 3:19]) < 90

    marks = [mark(corner) for corner in CORNERS]
    assert min((a != b).sum() for a in marks for b in marks if a is not b) > 30


def test_a_chart_shows_the_sky_as_seen_from_the_ground():
    stars = [star for line in sky.figure("Ori") for star in line]
    betelgeuse, rigel = render_cards.projected([(88.8, 7.4), (78.6, -8.2)], stars)
    assert (betelgeuse < rigel).all()  # above and to the left
    across_zero = render_cards.projected([(1, 5), (359, 5)], list(sky.figure("Psc")[0]))
    assert 0 < across_zero[1, 0] - across_zero[0, 0] < 0.03


def test_a_card_marks_its_objects_place():
    def ring_at(card):
        chart = pixels(render_cards.card_face(card, 25, 192, 322))[60:260]
        return np.argwhere((chart == render_cards.CORNER_COLOURS["red"]).all(axis=2))

    red = replace(ALDEBARAN, corner="red")
    assert (ring_at(replace(red, ra=75.0, dec=22.0)).mean(0) < ring_at(red).mean(0) - 5).all()
    assert len(ring_at(replace(red, ra=None, dec=None, magnitude=None))) == 0


@pytest.mark.parametrize("size", [(60, 101), (62, 128), (96, 154), (192, 322)])
def test_the_standard_names_are_never_cut_short(size):
    for card in load_edition().cards:
        words = " ".join(line for line, _ in render_cards._legend(card, *size))
        assert words.replace("- ", "").startswith(card.name)


def test_each_card_draws_an_object_of_its_own_and_the_same_every_time():
    def art(card):
        render_cards.card_face.cache_clear()
        return pixels(render_cards.card_face(card, 5, 90, 130))[45:85].tobytes()

    cards = load_edition().cards
    assert len({art(card) for card in cards}) == len(cards) and art(ALDEBARAN) == art(ALDEBARAN)


def test_the_svg_is_well_formed_and_keeps_a_name_as_text():
    shown = rendering.scene_of(make_batch("astrocards", 1, players=2), names=["<b>&", "Bo"])
    assert "<b>&" in [
        element.text for element in ElementTree.fromstring(rendering.svg(shown)).iter()
    ]
