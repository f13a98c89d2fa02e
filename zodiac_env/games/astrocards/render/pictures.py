"""Astrocards in pictures: the table, the hands that the viewer may see, and one card close up."""

from zodiac_env.games.astrocards.render import layout
from zodiac_env.games.astrocards.render.cards import RADIUS
from zodiac_env.games.astrocards.render.heading import headed
from zodiac_env.games.astrocards.render.table import draw_sets, mark_latest
from zodiac_env.games.astrocards.render.view import View
from zodiac_env.rendering import glyphs, lettering
from zodiac_env.rendering.animation import eased
from zodiac_env.rendering.canvas import Canvas
from zodiac_env.rendering.geometry import Box, between, polar
from zodiac_env.rendering.lettering import Style
from zodiac_env.rendering.scene import Scene
from zodiac_env.rendering.theme import EDGE, FAINT, GOLD, HIGHLIGHT, PANEL, SOFT, WHITE, frame

FLIGHT_FRAMES = 5


def picture(scene: Scene, caption: str) -> Canvas:
    view = View(scene)
    canvas = _without_latest_cards(view, table := layout.table(view), caption)
    for name in view.latest:
        _card(canvas, view, name, table.slots[name])
    mark_latest(canvas, view, table)
    return canvas


def motion(scene: Scene, caption: str) -> list[Canvas]:
    """The cards fly to their set from the hand, or from the seat if the hand is hidden."""
    view = View(scene)
    if scene.before is None or not view.latest:
        return []
    earlier = view.earlier()
    held = layout.hand_boxes(earlier).get(earlier.seat, {})
    backdrop = _without_latest_cards(view, table := layout.table(view), caption)
    pictures = []
    for share in eased(FLIGHT_FRAMES):
        canvas = backdrop.copy()
        for name in view.latest:
            start, slot = held.get(name, layout.seat_boxes(view)[earlier.seat]), table.slots[name]
            x, y = between(start.centre, slot.centre, share)
            face = view.face(name, slot.width, slot.height)
            canvas.paste(face, (x - slot.width / 2, y - slot.height / 2))
        pictures.append(canvas)
    return pictures


def _without_latest_cards(view: View, table: layout.Table, caption: str) -> Canvas:
    canvas, news = headed(view), (layout.HANDS.left, layout.NEWS_Y)
    canvas.text(news, view.last_action(), Style(14, WHITE), width=layout.HANDS.width - 210)
    draw_sets(canvas, view, table)
    for name, box in table.slots.items():
        if name in view.table and name not in view.latest:
            _card(canvas, view, name, box)
    _hands(canvas, view)
    _close_up(canvas, view)
    if caption:
        lines = "  ·  ".join(filter(None, caption.splitlines()))
        style = Style(14, HIGHLIGHT)
        if lettering.length(lines[: lettering.MAX_LETTERS], style) > layout.CAPTION.width:
            canvas.paragraph(layout.CAPTION, lines, style._replace(size=11))
        else:
            canvas.text((layout.CAPTION.left, layout.CAPTION.centre[1]), lines, style)
    return canvas


def _card(canvas: Canvas, view: View, name: str, box: Box) -> None:
    canvas.paste(view.face(name, box.width, box.height), box[:2])


def _hands(canvas: Canvas, view: View) -> None:
    if not view.hands:
        canvas.panel(layout.HANDS, 10, PANEL, 0.6)
        canvas.text(layout.HANDS.centre, "Hands are hidden", Style(22, FAINT), "centre")
    areas = layout.hand_areas(view)
    for seat, boxes in layout.hand_boxes(view).items():
        area, on_turn = areas[seat], seat == view.seat and not view.done
        if len(areas) > 1:
            canvas.panel(area.grown(1), 8, PANEL, 0.6)
            canvas.panel(area._replace(right=area.left + 3), 1, GOLD if on_turn else EDGE)
            style, room = Style(13, GOLD if on_turn else SOFT, on_turn), layout.OWNER_WIDTH - 12
            canvas.text((area.left + 10, area.centre[1]), view.name(seat), style, width=room)
        else:
            owner = (layout.HANDS.right, layout.NEWS_Y)
            canvas.text(owner, f"Hand of {view.name(seat)}", Style(13, SOFT), "right", 200)
        if not boxes:
            canvas.text(area.centre, "No cards left", Style(16, FAINT), "centre")
        for name, box in boxes.items():
            canvas.paste(view.held_face(seat, name, box.width, box.height), box[:2])
            if name in view.playable:
                canvas.panel(box.grown(1), RADIUS, GOLD, outline=2)


def _close_up(canvas: Canvas, view: View) -> None:
    """The card last played."""
    box = layout.CLOSE_UP
    if view.latest:
        _card(canvas, view, view.latest[-1], box)
        return
    frame(canvas, box, RADIUS)
    canvas.panel(box.grown(-9), RADIUS, EDGE, outline=1)
    canvas.ring(box.centre, 76, 1, EDGE)
    canvas.ring(box.centre, 46, 1, EDGE)
    canvas.polygon(glyphs.star_points(box.centre, 34, 8, 0.4), GOLD)
    for place, glyph in enumerate(glyphs.SIGN_GLYPHS.values()):
        canvas.symbol(polar(box.centre, 61, 30 * place), glyph, Style(18, SOFT))
