"""Astrocards on a web page: the table over one hand, in cards that suit the screen."""

import math
from functools import lru_cache

from zodiac_env.games.astrocards.actions import SET_SIZE
from zodiac_env.games.astrocards.edition.cards import GROUPS
from zodiac_env.games.astrocards.render import layout
from zodiac_env.games.astrocards.render.cards import GROUP_COLOURS, RADIUS, TILE, card_tile
from zodiac_env.games.astrocards.render.table import draw_sets, mark_latest
from zodiac_env.games.astrocards.render.view import View
from zodiac_env.rendering.board import Board, Offer, Player, Screen, Summary, Target
from zodiac_env.rendering.canvas import Canvas
from zodiac_env.rendering.geometry import Box
from zodiac_env.rendering.lettering import Style
from zodiac_env.rendering.scene import Scene
from zodiac_env.rendering.theme import FAINT, GOLD, NIGHT, PANEL, SOFT, WHITE, night_sky
from zodiac_env.rendering.words import counted, listed, points, signed

CARD = 84, 116
COLUMNS = {"phone": 3, "tablet": 5, "desktop": 10}
GAP, TALLY, HEADING, INDICATOR, SMALL_SET = 4, 36, 20, 20, 44  # heights, but for the gap
SEAT_COLOURS = (
    GOLD,
    (96, 208, 255),
    (255, 140, 180),
    (130, 230, 150),
    (190, 150, 255),
    (255, 160, 96),
)


def board(scene: Scene, screen: Screen) -> Board:
    """What a choice needs comes first, since the rest may have to be scrolled to."""
    view, small, columns = View(scene), screen != "desktop", COLUMNS[screen]
    seat, card = view.holder, TILE if small else CARD
    width = columns * (card[0] + GAP) + GAP
    hand = {} if seat is None else view.hands[seat]
    names = [name for name in dict.fromkeys([*view.playable, *hand]) if name in view.cards]

    def rows(top: int, count: int, across: int, height: int) -> tuple[list[Box], int]:
        """So many boxes, and where whatever follows them begins."""
        down = max(1, math.ceil(count / across))
        area = Box(GAP, top, width - GAP, top + down * (height + GAP) - GAP)
        return layout.grid(area, down, across, GAP), area.bottom + GAP

    table = _small_table(view, width, columns // 2 + 1) if small else _table(view, width)
    heading = table.area.bottom + GAP
    indicators, top = rows(heading + HEADING, len(GROUPS), len(GROUPS), INDICATOR)
    boxes, top = rows(top, len(names), columns, card[1])
    tallies, height = rows(top + HEADING, len(view.sets), min(25, width // 35), TALLY)
    table = table._replace(tallies=dict(zip(view.sets, tallies, strict=False)))

    canvas = _sky(width, height).copy()
    draw_sets(canvas, view, table, small)
    owner = "Hands are hidden" if seat is None else f"Hand of {view.name(seat)}"
    for y, words in ((heading, owner), (top, "All the sets")):
        canvas.text((GAP + 2, y + HEADING / 2), words, Style(12, SOFT), smallest=10)
    targets = {name: Target(box, _set_label(view, name)) for name, box in table.sets.items()}
    for name, box in table.slots.items():
        if name in view.table and not small:
            canvas.paste(view.face(name, *CARD), box[:2], name, box.width / CARD[0])
    for group, box in zip(GROUPS if hand else (), indicators, strict=False):
        _indicators(canvas, box, group, hand[group], small)
        targets[group] = Target(box, counted(hand[group], f"{group} indicator"))
    for name, box in zip(names, boxes, strict=False):
        canvas.paste(_tile(view, name) if small else view.face(name, *CARD, seat), box[:2], name)
        targets[name] = Target(box, _card_label(view, name))
        if view.playable and name not in view.playable:
            with canvas.piece(f"shade {name}", box[:2]):
                canvas.panel(box, RADIUS, NIGHT, 0.32)
    mark_latest(canvas, view, table)
    return Board(canvas, targets, scrolls=True)


def _table(view: View, width: int) -> layout.Table:
    columns = 2 if view.game.players <= 4 else 3
    rows = math.ceil(max(len(layout.sets_in_view(view)), view.game.players) / columns)
    wide = min(CARD[0], (width - 2 * GAP) // columns // SET_SIZE - 2 * GAP + 1)
    card = wide, round(wide * CARD[1] / CARD[0])
    bottom = GAP + rows * (layout.SET_HEADING + card[1] + 12) - 6
    return layout.table(view, Box(GAP, GAP, width - GAP, bottom), columns, card)


def _small_table(view: View, width: int, columns: int) -> layout.Table:
    names = layout.sets_in_view(view)
    rows = math.ceil(max(len(names), 1) / columns)
    area = Box(GAP, GAP, width - GAP, rows * (SMALL_SET + GAP))
    sets = dict(zip(names, layout.grid(area, rows, columns, GAP), strict=False))
    slots: dict[str, Box] = {}
    for name, box in sets.items():
        row = layout.grid(box.grown(-4)._replace(top=box.top + 20), 1, SET_SIZE, 2)
        slots |= zip((card.id for card in view.sets[name]), row, strict=True)
    return layout.Table(area, sets, slots, {})


def _tile(view: View, name: str) -> Canvas:
    card, seat = view.cards[name], view.holder
    doubled = view.doubled(card.constellation, seat)
    return card_tile(card, view.value(name, seat), view.game.edition.picture(card), doubled)


def _indicators(canvas: Canvas, box: Box, group: str, count: int, small: bool) -> None:
    words = f"{count} {group}" if small else counted(count, f"{group} indicator")
    with canvas.piece(group, box[:2]):
        canvas.panel(box, RADIUS, GROUP_COLOURS[group] if count else PANEL)
        canvas.text(
            box.centre, words, Style(12, WHITE if count else FAINT), "centre", box.width - 4, 10
        )


@lru_cache(maxsize=32)
def _sky(width: int, height: int) -> Canvas:
    return night_sky(width, height, Box(0, 0, width, height))


def _card_label(view: View, name: str) -> str:
    card = view.cards[name]
    worth = _to_holder(view, card.constellation, view.value(name, view.holder))
    return f"{card.name} ({name}): {card.constellation_name}, {card.group}, {worth}"


def _set_label(view: View, name: str) -> str:
    card, worth = view.sets[name][0], _to_holder(view, name, view.worth(name, view.holder))
    missing = [it.id for it in view.sets[name] if it.id not in view.table]
    state = f"It lacks {listed(missing)}" if missing else "It is complete"
    return f"{card.constellation_name}, {card.group}: {worth} for its claim. {state}"


def _to_holder(view: View, constellation: str, value: float) -> str:
    return f"{points(value)} points" + " (doubled)" * view.doubled(constellation, view.holder)


def attempts(scene: Scene) -> dict[str, list[str]]:
    view = View(scene)
    verb = "open" if view.opening else "add"
    return {name: [f"{verb} {name}"] for name in (*view.hands[view.seat], *GROUPS)}


def summary(scene: Scene) -> Summary:
    view = View(scene)
    players = [
        Player(SEAT_COLOURS[seat], view.signs[seat].title(), counted(view.sizes[seat], "card"))
        for seat in view.seats
    ]
    return Summary(view.status(), view.progress(), [], players, view.task)


def offer(scene: Scene, action: str) -> Offer:
    view, (verb, *ids) = View(scene), action.split()
    card, names = view.cards[ids[0]], listed([view.cards[name].name for name in ids])
    gain = f" ({signed(sum(view.value(name, view.seat) for name in ids))})"
    if verb == "open":
        scored = gain * view.game.options["score_openings"]
        return Offer(f"Open {card.constellation_name} with {names}{scored}", (*ids,))
    how = ", completing" if view.shown(card.constellation) + len(ids) == SET_SIZE else " to"
    return Offer(f"Add {names}{how} {card.constellation_name}{gain}", (*ids,))
