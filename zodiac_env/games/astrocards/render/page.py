"""Astrocards on a web page: the table over one hand, at a width that suits the screen."""

import math
from functools import lru_cache
from typing import cast

from zodiac_env.games.astrocards.actions import SET_SIZE
from zodiac_env.games.astrocards.edition.cards import Card
from zodiac_env.games.astrocards.game import Astrocards
from zodiac_env.games.astrocards.render import layout
from zodiac_env.games.astrocards.render.cards import RADIUS
from zodiac_env.games.astrocards.render.table import draw_sets, mark_latest
from zodiac_env.games.astrocards.render.view import View
from zodiac_env.games.astrocards.state import GROUP_COUNT, MAIN_CARDS
from zodiac_env.rendering.board import Board, Offer, Player, Summary, Target
from zodiac_env.rendering.canvas import Canvas
from zodiac_env.rendering.geometry import Box
from zodiac_env.rendering.lettering import Style
from zodiac_env.rendering.scene import NOBODY, Scene
from zodiac_env.rendering.theme import GOLD, NIGHT, SOFT, night_sky
from zodiac_env.rendering.words import counted, points

CARD_WIDTH, CARD_HEIGHT = 84, 116
GAP, MARGIN, TALLY_PITCH, HEADING = 4, 8, 38, 26
SEAT_COLOURS = (
    GOLD,
    (96, 208, 255),
    (255, 140, 180),
    (130, 230, 150),
    (190, 150, 255),
    (255, 160, 96),
)


def board(scene: Scene, narrow: bool) -> Board:
    """Of several hands that may be seen, that of the seat on turn shows."""
    view = View(scene)
    columns = 5 if narrow else 12 if view.game.players == 2 else 10
    width = columns * (CARD_WIDTH + GAP) - GAP + 2 * MARGIN
    table = _table(view, width, narrow)
    seat = view.seat if view.seat in view.hands else next(iter(view.hands), NOBODY)
    first = view.playable if narrow else []  # a phone shows only the first rows at once
    names = list(dict.fromkeys([*first, *view.hands.get(seat, ())]))
    # Room for a usual first hand, so that the board keeps its size as hands shrink.
    usual = 1 if narrow else MAIN_CARDS / view.game.players + GROUP_COUNT
    rows = math.ceil(max(len(names), usual) / columns)
    top = max(box.bottom for box in table.tallies.values()) + HEADING
    hand = Box(MARGIN, top, width - MARGIN, top + rows * (CARD_HEIGHT + GAP) - GAP)

    canvas, targets = _sky(width, hand.bottom + MARGIN).copy(), {}
    draw_sets(canvas, view, table)
    owner = "Hands are hidden" if seat == NOBODY else f"Hand of {view.name(seat)}"
    canvas.text((MARGIN + 2, top - HEADING / 2), owner, Style(14, SOFT))
    for name, box in table.slots.items():
        if name in view.table:
            face = view.face(name, CARD_WIDTH, CARD_HEIGHT)
            canvas.paste(face, box[:2], name, box.width / CARD_WIDTH)
    for name, box in zip(names, layout.grid(hand, rows, columns, GAP), strict=False):
        canvas.paste(view.held_face(seat, name, box.width, box.height), box[:2], name)
        if name in view.cards:
            targets[name] = Target(box, _described(view, view.cards[name]))
        if name in view.cards and view.playable and name not in view.playable:
            with canvas.piece(f"shade {name}", box[:2]):
                canvas.panel(box, RADIUS, NIGHT, 0.42)
    mark_latest(canvas, view, table)
    return Board(canvas, targets)


def _table(view: View, width: int, narrow: bool) -> layout.Table:
    columns = 2 if narrow or view.game.players <= 4 else 3
    rows = math.ceil(max(len(layout.sets_in_view(view)), view.game.players) / columns)
    wide = min(CARD_WIDTH, (width - 2 * MARGIN) // columns // SET_SIZE - 2 * GAP + 1)
    card = wide, round(wide * CARD_HEIGHT / CARD_WIDTH)
    bottom = MARGIN + rows * (layout.SET_HEADING + card[1] + 12) - 6
    area, rows = Box(MARGIN, MARGIN, width - MARGIN, bottom), 3 if narrow else 1
    strip = area._replace(top=bottom + MARGIN, bottom=bottom + MARGIN + rows * TALLY_PITCH - 2)
    tallies = layout.grid(strip, rows, math.ceil(len(view.sets) / rows), 2)
    return layout.table(view, area, columns, tallies, card)


@lru_cache(maxsize=32)
def _sky(width: int, height: int) -> Canvas:
    return night_sky(width, height, Box(0, 0, width, height))


def _described(view: View, card: Card) -> str:
    worth = f"{points(view.values[card.id])} points"
    return f"{card.name} ({card.id}): {card.constellation_name}, {card.group}, {worth}"


def summary(scene: Scene) -> Summary:
    view = View(scene)
    players = [
        Player(SEAT_COLOURS[seat], view.signs[seat].title(), counted(view.sizes[seat], "card"))
        for seat in view.seats
    ]
    return Summary(view.status(), view.progress(), [], players)


def offer(scene: Scene, action: str) -> Offer:
    game = cast(Astrocards, scene.game)
    verb, *ids = action.split()
    cards = [card for card in game.edition.cards if card.id in ids]
    names, constellation = " and ".join(card.name for card in cards), cards[0].constellation_name
    if verb == "open":
        return Offer(f"Open {constellation} with {names}", (*ids,))
    laid = {*game.cards.in_planes(scene.g["table"]), *ids}
    complete = all(card.id in laid for card in game.edition.sets[cards[0].constellation])
    return Offer(f"Add {names}{', completing' if complete else ' to'} {constellation}", (*ids,))
