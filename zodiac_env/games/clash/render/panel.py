"""The column beside the Clash board: whose turn it is, the sides, and the spin handles."""

from zodiac_env.games.clash.board import SPIN_STEPS
from zodiac_env.games.clash.render import pieces
from zodiac_env.games.clash.render.view import View
from zodiac_env.games.clash.text.lore import LORE
from zodiac_env.games.clash.text.spaces import RINGS
from zodiac_env.rendering import glyphs
from zodiac_env.rendering.canvas import Canvas
from zodiac_env.rendering.geometry import Box
from zodiac_env.rendering.lettering import Style
from zodiac_env.rendering.theme import EDGE, FAINT, HIGHLIGHT, SOFT, WARNING, WHITE, frame

LEFT, RIGHT, BOTTOM = 724, 1008, 708
SIDES_TOP, SIDE_HEIGHT = 140, 136
HANDLES = {ring: Box(LEFT + 97 * k, 432, LEFT + 97 * k + 90, 472) for k, ring in enumerate(RINGS)}


def draw_panel(canvas: Canvas, view: View, caption: str) -> None:
    canvas.text((LEFT, 30), view.game.title.upper(), Style(22, WHITE, bold=True))
    canvas.text((LEFT, 56), view.variant(), Style(13, FAINT), width=RIGHT - LEFT, smallest=9)
    _status(canvas, view)
    for side in (0, 1):
        top = SIDES_TOP + side * (SIDE_HEIGHT + 8)
        _side(canvas, view, side, Box(LEFT, top, RIGHT, top + SIDE_HEIGHT))
    for ring, box in HANDLES.items():
        handle(canvas, box, ring, ring == view.locked)

    top = 484
    if last := view.last_action():
        top = canvas.paragraph(Box(LEFT, top, RIGHT, top + 40), last, Style(14, WHITE)) + 2
    if notes := view.notes():
        top = canvas.paragraph(Box(LEFT, top, RIGHT, top + 64), "; ".join(notes), Style(12, SOFT))
    if caption:
        canvas.paragraph(Box(LEFT, top + 8, RIGHT, BOTTOM), caption, Style(13, HIGHLIGHT))


def _status(canvas: Canvas, view: View) -> None:
    headline, detail = view.status()
    side = view.winner if view.done else view.seat % 2
    colour = WHITE if side is None else pieces.SIDE_COLOURS[side]
    canvas.text((LEFT, 92), headline, Style(20, colour, bold=True), width=RIGHT - LEFT, smallest=14)
    steps = 0 if view.done else 2 + int(view.g["strategic"])
    for step in range(steps):
        centre = (LEFT + 7 + 18 * step, 118)
        canvas.ring(centre, 6, 1.5 if step < view.g["taken"] else 7, colour)
    canvas.text((LEFT + 18 * steps + 4 * bool(steps), 118), detail, Style(14, SOFT))


def _side(canvas: Canvas, view: View, side: int, box: Box) -> None:
    colour = pieces.SIDE_COLOURS[side]
    leading = view.winner == side if view.done else view.seat % 2 == side
    frame(canvas, box, 10, colour if leading else None)
    seats = range(side, view.game.players, 2)
    for row, seat in enumerate(seats):
        sign, y = view.signs[seat], box.top + 30 + 48 * row
        pieces.mover(canvas, (box.left + 32, y), side, sign, 17)
        name = "no power · " * (seat in view.powerless and len(seats) > 1) + view.scene.name(seat)
        canvas.text((box.left + 60, y - 9), sign.title(), Style(16, WHITE, bold=True))
        canvas.text((box.left + 60, y + 11), name, Style(12, SOFT), width=210)
        if seat == view.seat and not view.done:
            canvas.text((box.right - 14, y - 9), "◀ to play", Style(12, colour, bold=True), "right")
    if len(seats) == 1:
        power = Box(box.left + 14, box.top + 56, box.right - 10, box.top + 106)
        text = "Plays without its power." if side in view.powerless else LORE[sign].power
        canvas.paragraph(power, text, Style(12, FAINT))
    y, pitch = box.bottom - 18, min(18, 190 / view.in_all[side])
    for slot in range(view.in_all[side]):
        centre = (box.left + 22 + pitch * slot, y)
        if slot < view.supplies[side]:
            pieces.star(canvas, centre, side, min(8, 0.55 * pitch))
        else:
            canvas.disc(centre, 2, EDGE)
    canvas.text((box.right - 14, y), f"{view.supplies[side]} left", Style(12, SOFT), "right")


def handle(canvas: Canvas, box: Box, ring: str, locked: bool) -> None:
    """A ring's name, with the way that it spins or its lock."""
    frame(canvas, box, 10)
    icon, size = (box.left + box.height // 2, box.centre[1]), 3 * box.height // 8
    if locked:
        glyphs.padlock(canvas, icon, WARNING)
    else:
        arrow = "↻" if SPIN_STEPS[RINGS.index(ring)] > 0 else "↺"
        canvas.symbol(icon, arrow, Style(8 * size // 5, SOFT))
    at = (box.left + box.height - 3, box.centre[1])
    canvas.text(at, ring, Style(size, WARNING if locked else WHITE))
