"""What stands above and beside the table in a picture: the title, the key and the scores."""

from functools import cache

from zodiac_env.games.astrocards.render import layout
from zodiac_env.games.astrocards.render.cards import CORNER_COLOURS, CORNER_MEANINGS, corner_mark
from zodiac_env.games.astrocards.render.view import View
from zodiac_env.rendering import lettering, theme
from zodiac_env.rendering.canvas import Canvas
from zodiac_env.rendering.geometry import Box
from zodiac_env.rendering.lettering import Style
from zodiac_env.rendering.theme import FAINT, GOLD, HIGHLIGHT, NIGHT, SOFT, WARNING, WHITE
from zodiac_env.rendering.words import counted, points

KEY_LEFT = 900  # where the key to the corners begins


def headed(view: View) -> Canvas:
    canvas, room = _backdrop().copy(), KEY_LEFT - layout.TABLE.left - 20
    status = Style(18, GOLD, bold=True)
    canvas.text((layout.TABLE.left, 28), view.status(), status, width=room, smallest=13)
    canvas.text((layout.SEATS.left, 41), view.progress(), Style(12, FAINT), width=204)
    for seat, box in enumerate(layout.seat_boxes(view)):
        _seat(canvas, view, seat, box)
    return canvas


@cache
def _backdrop() -> Canvas:
    heading = Box(0, 0, layout.WIDTH, layout.TABLE.top)
    news = layout.SETS._replace(bottom=layout.HANDS.top)
    canvas = theme.night_sky(layout.WIDTH, layout.HEIGHT, heading, news, layout.CAPTION)
    canvas.text((layout.SEATS.left, 21), "ASTROCARDS", Style(21, WHITE, bold=True))
    for place, (corner, colour) in enumerate(CORNER_COLOURS.items()):
        x = KEY_LEFT + 96 * place
        canvas.panel(Box(x, 17, x + 22, 39), 5, colour)
        corner_mark(canvas, (x + 11, 28), 7, corner, NIGHT)
        canvas.text((x + 28, 28), CORNER_MEANINGS[corner], Style(13, SOFT))
    return canvas


def _seat(canvas: Canvas, view: View, seat: int, box: Box) -> None:
    leading = seat in view.scene.winners if view.done else seat == view.seat
    theme.frame(canvas, box, 8, GOLD if leading else None)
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
        canvas.text((right, middle + 12), words, style, "right", room, smallest=9)
