"""The public part of an Astrocards picture: the heading, the scores and the sets."""

from functools import cache

from zodiac_env.games.astrocards.actions import SET_SIZE
from zodiac_env.games.astrocards.render import layout
from zodiac_env.games.astrocards.render.cards import (
    CORNER_COLOURS,
    CORNER_MEANINGS,
    RADIUS,
    corner_mark,
)
from zodiac_env.games.astrocards.render.view import View
from zodiac_env.rendering import lettering
from zodiac_env.rendering.canvas import Canvas
from zodiac_env.rendering.geometry import Box, mixed
from zodiac_env.rendering.lettering import Style
from zodiac_env.rendering.theme import (
    EDGE,
    FAINT,
    GOLD,
    HIGHLIGHT,
    NIGHT,
    PANEL,
    SOFT,
    WARNING,
    WHITE,
    night_sky,
)
from zodiac_env.rendering.words import counted, points

KEY_LEFT = 900  # where the key to the corners begins


def empty_table(view: View) -> Canvas:
    """Everything but the cards."""
    canvas = _backdrop().copy()
    status, room = Style(18, GOLD, bold=True), KEY_LEFT - layout.TABLE.left - 20
    status = lettering.shrunk(view.status(), status, room, 13)
    canvas.text((layout.TABLE.left, 28), view.status(), status, width=room)
    canvas.text((layout.SEATS.left, 41), view.progress(), Style(12, FAINT), width=204)
    for seat, box in enumerate(layout.seat_boxes(view)):
        _seat(canvas, view, seat, box)
    for name, box in layout.set_boxes(view).items():
        set_panel(canvas, view, name, box)
    if not view.table:
        canvas.text(layout.TABLE.centre, "No set is open yet", Style(16, FAINT), "centre")
    for name, box in layout.slots(view).items():
        slot(canvas, view, name, box)
    for name, box in zip(view.sets, layout.grid(layout.SETS, 1, len(view.sets), 2), strict=True):
        tally(canvas, view, name, box)
    news = (layout.HANDS.left, layout.NEWS_Y)
    canvas.text(news, view.last_action(), Style(14, WHITE), width=layout.HANDS.width - 210)
    return canvas


@cache
def _backdrop() -> Canvas:
    heading = Box(0, 0, layout.WIDTH, layout.TABLE.top)
    news = layout.SETS._replace(bottom=layout.HANDS.top)
    canvas = night_sky(layout.WIDTH, layout.HEIGHT, heading, news, layout.CAPTION)
    canvas.text((layout.SEATS.left, 21), "ASTROCARDS", Style(21, WHITE, bold=True))
    for place, (corner, colour) in enumerate(CORNER_COLOURS.items()):
        x = KEY_LEFT + 96 * place
        canvas.panel(Box(x, 17, x + 22, 39), 5, colour)
        corner_mark(canvas, (x + 11, 28), 7, corner, NIGHT)
        canvas.text((x + 28, 28), CORNER_MEANINGS[corner], Style(13, SOFT))
    return canvas


def _seat(canvas: Canvas, view: View, seat: int, box: Box) -> None:
    leading = seat in view.winners() if view.done else seat == view.seat
    canvas.panel(box, 8, PANEL, 0.92)
    canvas.panel(box, 8, GOLD if leading else EDGE, outline=2 if leading else 1)
    left, right, middle = box.left + 10, box.right - 10, box.centre[1]
    score = points(view.scores[seat])
    style = lettering.shrunk(score, Style(19, WHITE, bold=True), 90, 10)
    canvas.text((right, middle - 9), score, style, "right")
    name = ("★ " if view.done else "▶ ") * leading + view.name(seat)
    room = right - left - lettering.length(score, style) - 6
    canvas.text((left, middle - 9), name, Style(14, GOLD if leading else WHITE), width=room)
    sign = view.signs[seat]
    size = counted(view.sizes[seat], "card") + (f" · {sign.title()}" if sign else "")
    canvas.text((left, middle + 12), size, Style(12, SOFT))
    if gain := view.gains[seat]:
        words = f"+{points(gain)}" if gain > 0 else f"−{points(-gain)}"
        style = Style(13, HIGHLIGHT if gain > 0 else WARNING, bold=True)
        room = right - left - lettering.length(size, Style(12, SOFT)) - 4
        canvas.text(
            (right, middle + 12), words, lettering.shrunk(words, style, room, 9), "right", room
        )


def set_panel(canvas: Canvas, view: View, name: str, box: Box) -> None:
    complete, card = view.shown(name) == SET_SIZE, view.sets[name][0]
    canvas.panel(box, 8, PANEL, 0.7)
    canvas.panel(box, 8, GOLD if complete else EDGE, outline=2 if complete else 1)
    y, worth = box.top + 13, points(view.worth(name))
    details = f"{'complete' if complete else card.group} · {worth}" if box.width > 200 else worth
    style = Style(12, GOLD if complete else SOFT)
    canvas.text((box.right - 9, y), details, style, "right")
    room = box.width - 26 - lettering.length(details, style)
    canvas.text((box.left + 9, y), card.constellation_name, Style(13, WHITE, bold=True), width=room)


def slot(canvas: Canvas, view: View, name: str, box: Box) -> None:
    """A card's outline, with what everyone knows of it."""
    corner, (x, y) = view.cards[name].corner, box.centre
    canvas.panel(box, RADIUS, NIGHT, 0.55)
    canvas.panel(box, RADIUS, EDGE, outline=1)
    if box.height >= 56:
        corner_mark(canvas, (x, y - 19), 7, corner, mixed(NIGHT, CORNER_COLOURS[corner], 0.7))
        canvas.text((x, y + 17), points(view.values[name]), Style(11, FAINT), "centre", box.width)
    canvas.text((x, y), name, Style(min(12, box.width // 3), FAINT), "centre")


def tally(canvas: Canvas, view: View, name: str, box: Box) -> None:
    """One of the 25 sets, with a pip for each card: a tick once it is complete."""
    shown, x = view.shown(name), box.centre[0]
    is_open = 0 < shown < SET_SIZE
    canvas.panel(box, 5, EDGE if is_open else PANEL, 0.35 if shown == SET_SIZE else 0.92)
    if shown == SET_SIZE:
        canvas.text((x, box.top + 12), name, Style(12, mixed(FAINT, NIGHT, 0.3)), "centre")
        canvas.symbol((x, box.top + 26), "✔", Style(12, mixed(GOLD, NIGHT, 0.3)))
        return
    canvas.text((x, box.top + 12), name, Style(12, WHITE if is_open else SOFT, is_open), "centre")
    for place, card in enumerate(view.sets[name]):
        played, colour = card.id in view.table, CORNER_COLOURS[card.corner]
        centre = (x - 15 + 10 * place, box.top + 26)
        canvas.ring(centre, 4, 5 if played else 1.2, colour if played else FAINT)
