"""Astrocards on a web page: the table over one hand, at a width that suits the screen."""

import math
from functools import lru_cache
from typing import cast

from zodiac_env.games.astrocards.actions import SET_SIZE
from zodiac_env.games.astrocards.edition.cards import Card
from zodiac_env.games.astrocards.game import Astrocards
from zodiac_env.games.astrocards.render import layout, table
from zodiac_env.games.astrocards.render.cards import RADIUS, indicator_face
from zodiac_env.games.astrocards.render.view import View
from zodiac_env.games.astrocards.state import GROUP_COUNT, MAIN_CARDS
from zodiac_env.rendering.board import Board, Offer, Player, Summary, Target
from zodiac_env.rendering.canvas import Canvas
from zodiac_env.rendering.geometry import Box
from zodiac_env.rendering.lettering import Style
from zodiac_env.rendering.scene import Scene
from zodiac_env.rendering.theme import FAINT, GOLD, NIGHT, SOFT, WHITE, night_sky
from zodiac_env.rendering.words import counted, points

CARD_WIDTH, CARD_HEIGHT = 84, 116
GAP, MARGIN, TALLY_HEIGHT, HEADING = 4, 8, 36, 26
SEAT_COLOURS = (
    GOLD,
    (96, 208, 255),
    (255, 140, 180),
    (130, 230, 150),
    (190, 150, 255),
    (255, 160, 96),
)


def board(scene: Scene, narrow: bool) -> Board:
    view = View(scene)
    plan = _Plan(view, narrow)
    canvas, targets = _sky(plan.width, plan.height).copy(), {}

    def lay(name: str, box: Box) -> None:
        face = view.face(name, CARD_WIDTH, CARD_HEIGHT)
        canvas.paste(face, box[:2], name, box.width / CARD_WIDTH)

    for name, box in plan.sets.items():
        with canvas.piece(f"set {name}", box[:2]):
            table.set_panel(canvas, view, name, box)
    for name, box in plan.slots.items():
        with canvas.piece(f"slot {name}", box[:2]):
            table.slot(canvas, view, name, box)
    for name, box in plan.tallies.items():
        with canvas.piece(f"tally {name}", box[:2]):
            table.tally(canvas, view, name, box)
    if not plan.sets:
        canvas.text(plan.table.centre, "No set is open yet", Style(16, FAINT), "centre")
    owner = "Hands are hidden" if plan.seat is None else f"Hand of {view.name(plan.seat)}"
    canvas.text((MARGIN + 2, plan.hand_top - HEADING / 2), owner, Style(14, SOFT))

    for name, box in plan.slots.items():
        if name in view.table:
            lay(name, box)
    for name, box in plan.hand.items():
        if name in view.cards:
            lay(name, box)
            targets[name] = Target(box, _described(view, view.cards[name]))
        elif plan.seat is not None:
            count = view.hands[plan.seat].indicators[name]
            canvas.paste(indicator_face(name, count, CARD_WIDTH, CARD_HEIGHT), box[:2], name)
    for name in targets:
        if plan.seat == view.seat and not view.done and name not in plan.playable:
            with canvas.piece(f"shade {name}", plan.hand[name][:2]):
                canvas.panel(plan.hand[name], RADIUS, NIGHT, 0.42)
    for card in view.latest_cards():
        with canvas.piece(f"latest {card.id}", plan.slots[card.id][:2]):
            canvas.panel(plan.slots[card.id].grown(1), RADIUS, WHITE, outline=2)
    return Board(canvas, targets)


class _Plan:
    """Where everything lies. Of several hands that may be seen, that of the seat on turn shows."""

    def __init__(self, view: View, narrow: bool) -> None:
        players = view.game.players
        columns = 5 if narrow else 12 if players == 2 else 10
        self.width = columns * (CARD_WIDTH + GAP) - GAP + 2 * MARGIN
        self._lay_table(view, 2 if narrow or players <= 4 else 3)
        rows = 3 if narrow else 1
        top = self.table.bottom + MARGIN
        strip = Box(MARGIN, top, self.width - MARGIN, top + rows * (TALLY_HEIGHT + 2) - 2)
        boxes = layout.grid(strip, rows, math.ceil(len(view.sets) / rows), 2)
        self.tallies = dict(zip(view.sets, boxes, strict=False))

        self.seat = view.seat if view.seat in view.hands else next(iter(view.hands), None)
        cards, indicators = ([], {}) if self.seat is None else view.hands[self.seat]
        self.playable = [card.id for card in cards if view.playable(self.seat or 0, card)]
        first = self.playable if narrow else []  # a phone shows only the first rows at once
        names = list(dict.fromkeys([*first, *(card.id for card in cards), *indicators]))
        # Room for a usual first hand, so that the board keeps its size as hands shrink.
        rows = math.ceil(
            max(len(names), 0 if narrow else MAIN_CARDS / players + GROUP_COUNT, 1) / columns
        )
        self.hand_top = strip.bottom + HEADING
        self.height = self.hand_top + rows * (CARD_HEIGHT + GAP) - GAP + MARGIN
        area = Box(MARGIN, self.hand_top, self.width - MARGIN, self.height - MARGIN)
        self.hand = dict(zip(names, layout.grid(area, rows, columns, GAP), strict=False))

    def _lay_table(self, view: View, columns: int) -> None:
        names = layout.sets_in_view(view)
        rows = math.ceil(max(len(names), view.game.players) / columns)
        room = (self.width - 2 * MARGIN + 6) // columns - 6 - 2 * GAP
        width = min(CARD_WIDTH, (room + GAP) // SET_SIZE - GAP)
        height = round(width * CARD_HEIGHT / CARD_WIDTH)
        bottom = MARGIN + rows * (layout.SET_HEADING + height + 12) - 6
        self.table = Box(MARGIN, MARGIN, self.width - MARGIN, bottom)
        self.sets = dict(zip(names, layout.grid(self.table, rows, columns, 6), strict=False))
        self.slots = {}
        for name, box in self.sets.items():
            left, top = box.centre[0] - 2 * (width + GAP) + GAP // 2, box.top + layout.SET_HEADING
            for place, card in enumerate(view.sets[name]):
                x = left + place * (width + GAP)
                self.slots[card.id] = Box(x, top, x + width, top + height)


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
