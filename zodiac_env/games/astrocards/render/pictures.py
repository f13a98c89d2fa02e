"""Astrocards in pictures: the table, the hands that the viewer may see, and one card close up."""

from zodiac_env.games.astrocards.render import layout
from zodiac_env.games.astrocards.render.cards import RADIUS, indicator_face
from zodiac_env.games.astrocards.render.table import empty_table
from zodiac_env.games.astrocards.render.view import View
from zodiac_env.rendering import glyphs, lettering
from zodiac_env.rendering.animation import eased
from zodiac_env.rendering.canvas import Canvas
from zodiac_env.rendering.geometry import Box, between, polar
from zodiac_env.rendering.lettering import Style
from zodiac_env.rendering.scene import Scene
from zodiac_env.rendering.theme import EDGE, FAINT, GOLD, HIGHLIGHT, PANEL, SOFT, WHITE

FLIGHT_FRAMES = 5


def picture(scene: Scene, caption: str) -> Canvas:
    view = View(scene)
    canvas, slots = _without_latest_cards(view, caption), layout.slots(view)
    for card in view.latest_cards():
        _card(canvas, view, card.id, slots[card.id])
        canvas.panel(slots[card.id].grown(1), RADIUS, WHITE, outline=2)
    return canvas


def motion(scene: Scene, caption: str) -> list[Canvas]:
    """The cards fly to their set from the hand, or from the seat if the hand is hidden."""
    view = View(scene)
    if scene.before is None or not view.latest_cards():
        return []
    earlier = View(Scene(scene.game, scene.before, scene.seat))
    held = layout.hand_boxes(earlier).get(earlier.seat, {})
    backdrop, slots = _without_latest_cards(view, caption), layout.slots(view)
    pictures = []
    for share in eased(FLIGHT_FRAMES):
        canvas = backdrop.copy()
        for card in view.latest_cards():
            start, slot = held.get(card.id, layout.seat_boxes(view)[earlier.seat]), slots[card.id]
            x, y = between(start.centre, slot.centre, share)
            face = view.face(card.id, slot.width, slot.height)
            canvas.paste(face, (x - slot.width / 2, y - slot.height / 2))
        pictures.append(canvas)
    return pictures


def _without_latest_cards(view: View, caption: str) -> Canvas:
    canvas = empty_table(view)
    for name, box in layout.slots(view).items():
        if name in view.table and view.cards[name] not in view.latest_cards():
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
            if name in view.cards:
                _card(canvas, view, name, box)
            else:
                count = view.hands[seat].indicators[name]
                canvas.paste(indicator_face(name, count, box.width, box.height), box[:2])
            if name in view.cards and view.playable(seat, view.cards[name]):
                canvas.panel(box.grown(1), RADIUS, GOLD, outline=2)


def _close_up(canvas: Canvas, view: View) -> None:
    """The card last played."""
    box = layout.CLOSE_UP
    if latest := view.latest_cards():
        _card(canvas, view, latest[-1].id, box)
        return
    canvas.panel(box, RADIUS, PANEL, 0.92)
    canvas.panel(box, RADIUS, EDGE, outline=1)
    canvas.panel(box.grown(-9), RADIUS, EDGE, outline=1)
    canvas.ring(box.centre, 76, 1, EDGE)
    canvas.ring(box.centre, 46, 1, EDGE)
    canvas.polygon(glyphs.star_points(box.centre, 34, 8, 0.4), GOLD)
    for place, glyph in enumerate(glyphs.SIGN_GLYPHS.values()):
        canvas.symbol(polar(box.centre, 61, 30 * place), glyph, Style(18, SOFT))
