"""Where everything lies in a picture of Astrocards. A page lays out its table likewise."""

import math
from typing import NamedTuple

from zodiac_env.games.astrocards.actions import SET_SIZE
from zodiac_env.games.astrocards.render.view import View
from zodiac_env.rendering.geometry import Box

WIDTH, HEIGHT = 1280, 800
SEATS = Box(16, 54, 212, 376)
TABLE = Box(224, 54, 1060, 376)
CLOSE_UP = Box(1072, 54, 1264, 376)
SETS = Box(16, 384, 1264, 420)
NEWS_Y = 438  # the line that tells the last action
HANDS = Box(16, 456, 1264, 768)
CAPTION = Box(16, 769, 1264, 800)
SET_HEADING = 24
OWNER_WIDTH = 92  # beside each hand, when several show
GAP = 4
LARGEST_CARD = 112, 156
Size = tuple[int, int]


class Table(NamedTuple):
    area: Box
    sets: dict[str, Box]  # those in view
    slots: dict[str, Box]  # for each of their cards, played or not
    tallies: dict[str, Box]  # for every set


def grid(area: Box, rows: int, columns: int, gap: int) -> list[Box]:
    width, height = (area.width + gap) // columns, (area.height + gap) // rows
    corners = (
        (area.left + column * width, area.top + row * height)
        for row in range(rows)
        for column in range(columns)
    )
    return [Box(x, y, x + width - gap, y + height - gap) for x, y in corners]


def card_boxes(area: Box, count: int, largest: Size = LARGEST_CARD) -> list[Box]:
    """Centred rows of cards, as large as they can be without overlapping."""

    def size(rows: int) -> tuple[int, int]:
        width = min((area.width + GAP) // math.ceil(count / rows) - GAP, largest[0])
        height = min((area.height + GAP) // rows - GAP, largest[1], round(2.1 * width))
        return max(1, min(width, max(50, round(0.76 * height)))), max(1, height)

    if not count:
        return []
    rows = max(range(1, 5), key=lambda rows: size(rows)[0] ** 1.5 * size(rows)[1])
    (width, height), columns = size(rows), math.ceil(count / rows)
    rows = math.ceil(count / columns)
    wide, high = columns * (width + GAP) - GAP, rows * (height + GAP) - GAP
    left, top = area.left + (area.width - wide) // 2, area.top + (area.height - high) // 2
    return grid(Box(left, top, left + wide, top + high), rows, columns, GAP)[:count]


def seat_boxes(view: View) -> list[Box]:
    return grid(SEATS, max(4, view.game.players), 1, 6)[: view.game.players]


def sets_in_view(view: View) -> list[str]:
    """The open sets, and one that has just been completed."""
    latest = {view.cards[name].constellation for name in view.latest}
    return [name for name in view.sets if name in view.open_sets or name in latest]


def table(
    view: View,
    area: Box = TABLE,
    columns: int = 0,
    card: Size = LARGEST_CARD,
) -> Table:
    names = sets_in_view(view)
    places = max(len(names), view.game.players)
    columns = columns or (2 if places <= 4 else 3 if places <= 9 else 5)
    sets = dict(zip(names, grid(area, math.ceil(places / columns), columns, 6), strict=False))
    slots: dict[str, Box] = {}
    for name, box in sets.items():
        room = box.grown(-5)._replace(top=box.top + SET_HEADING)
        ids = (each.id for each in view.sets[name])
        slots |= zip(ids, card_boxes(room, SET_SIZE, card), strict=True)
    tallies = grid(SETS, 1, len(view.sets), 2)
    return Table(area, sets, slots, dict(zip(view.sets, tallies, strict=False)))


def hand_areas(view: View) -> dict[int, Box]:
    rows = max(1, len(view.hands))
    return dict(zip(view.hands, grid(HANDS, rows, 1, max(GAP, 24 // rows)), strict=False))


def hand_boxes(view: View) -> dict[int, dict[str, Box]]:
    """By seat: the boxes of its main cards by id, then of its indicators by group."""
    most = max(map(len, view.hands.values()), default=0)  # so that all have cards of one size
    found = {}
    for seat, area in hand_areas(view).items():
        room = area._replace(left=area.left + OWNER_WIDTH * (len(view.hands) > 1))
        found[seat] = dict(zip(view.hands[seat], card_boxes(room, most), strict=False))
    return found
