"""The sets and the cards on them, as both a picture and a page show them."""

from zodiac_env.games.astrocards.actions import SET_SIZE
from zodiac_env.games.astrocards.render.cards import (
    CORNER_COLOURS,
    GROUP_COLOURS,
    RADIUS,
    corner_mark,
)
from zodiac_env.games.astrocards.render.layout import Table
from zodiac_env.games.astrocards.render.view import View
from zodiac_env.rendering import lettering
from zodiac_env.rendering.canvas import Canvas
from zodiac_env.rendering.geometry import Box, mixed
from zodiac_env.rendering.lettering import Style
from zodiac_env.rendering.theme import EDGE, FAINT, GOLD, NIGHT, PANEL, SOFT, WHITE, frame
from zodiac_env.rendering.words import points


def draw_sets(canvas: Canvas, view: View, table: Table, small: bool = False) -> None:
    """Without their cards, unless they are `small`: then a slot tells whether it is filled."""
    draws = (_small_set, _small_slot, _tally) if small else (_set, _slot, _tally)
    for draw, boxes in zip(draws, (table.sets, table.slots, table.tallies), strict=True):
        for name, box in boxes.items():
            with canvas.piece(f"{draw.__name__} {name}", box[:2]):
                draw(canvas, view, name, box)
    if not table.sets:
        canvas.text(table.area.centre, "No set is open yet", Style(16, FAINT), "centre")


def mark_latest(canvas: Canvas, view: View, table: Table) -> None:
    for name in view.latest:
        with canvas.piece(f"latest {name}", table.slots[name][:2]):
            canvas.panel(table.slots[name].grown(1), RADIUS, WHITE, outline=2)


def _set(canvas: Canvas, view: View, name: str, box: Box) -> None:
    complete, card = view.shown(name) == SET_SIZE, view.sets[name][0]
    frame(canvas, box, 8, GOLD if complete else None, 0.7)
    y, (worth, doubled) = box.top + 13, _worth(view, name)
    details = f"{'complete' if complete else card.group} · {worth}" if box.width > 200 else worth
    style = Style(12, GOLD if complete or doubled else SOFT)
    canvas.text((box.right - 9, y), details, style, "right")
    room = box.width - 26 - lettering.length(details, style)
    canvas.text((box.left + 9, y), card.constellation_name, Style(13, WHITE, bold=True), width=room)


def _slot(canvas: Canvas, view: View, name: str, box: Box) -> None:
    """A card's outline, with what everyone knows of it."""
    corner, (x, y) = view.cards[name].corner, box.centre
    canvas.panel(box, RADIUS, NIGHT, 0.55)
    canvas.panel(box, RADIUS, EDGE, outline=1)
    if box.height >= 56:
        corner_mark(canvas, (x, y - 19), 7, corner, mixed(NIGHT, CORNER_COLOURS[corner], 0.7))
        canvas.text((x, y + 17), points(view.values[name]), Style(11, FAINT), "centre", box.width)
    canvas.text((x, y), name, Style(min(12, box.width // 3), FAINT), "centre")


def _worth(view: View, name: str) -> tuple[str, bool]:
    """To the one player whose hand shows, and whether their sign doubles it."""
    seat = view.holder if len(view.hands) == 1 else None
    return points(view.worth(name, seat)), view.doubled(name, seat)


def _small_set(canvas: Canvas, view: View, name: str, box: Box) -> None:
    card, y = view.sets[name][0], box.top + 10
    frame(canvas, box, RADIUS, GOLD if view.shown(name) == SET_SIZE else None, 0.7)
    worth, doubled = _worth(view, name)
    details = f"{card.group} {worth}"
    style = Style(10, GOLD if doubled else mixed(GROUP_COLOURS[card.group], WHITE, 0.65))
    canvas.text((box.right - 5, y), details, style, "right")
    room = box.width - 12 - lettering.length(details, style)
    canvas.text((box.left + 5, y), card.constellation_name, Style(11, WHITE), "left", room, 9)


def _small_slot(canvas: Canvas, view: View, name: str, box: Box) -> None:
    colour, laid = CORNER_COLOURS[view.cards[name].corner], name in view.table
    held = view.holder is not None and name in view.hands[view.holder]
    canvas.panel(box, 4, colour if laid else NIGHT)
    if not laid:
        canvas.panel(box, 4, colour if held else EDGE, outline=1.5 if held else 1)
    style = Style(11, NIGHT if laid else WHITE if held else FAINT, laid)
    canvas.text(
        box.centre, points(view.values[name]) if laid else name, style, "centre", box.width - 1, 9
    )


def _tally(canvas: Canvas, view: View, name: str, box: Box) -> None:
    """One of the 25 sets, with a pip for each card: a tick once it is complete."""
    shown, x = view.shown(name), box.centre[0]
    is_open = 0 < shown < SET_SIZE
    canvas.panel(box, 5, EDGE if is_open else PANEL, 0.35 if shown == SET_SIZE else 0.92)
    if shown == SET_SIZE:
        canvas.text((x, box.top + 12), name, Style(12, mixed(FAINT, NIGHT, 0.3)), "centre")
        canvas.symbol((x, box.top + 26), "✔", Style(12, mixed(GOLD, NIGHT, 0.3)))
        return
    canvas.text((x, box.top + 12), name, Style(12, WHITE if is_open else SOFT, is_open), "centre")
    pitch = min(10, (box.width - 4) // SET_SIZE)
    for place, card in enumerate(view.sets[name]):
        played, colour = card.id in view.table, CORNER_COLOURS[card.corner]
        centre = (x + pitch * (place - 1.5), box.top + 26)
        canvas.ring(centre, 0.4 * pitch, 5 if played else 1.2, colour if played else FAINT)
