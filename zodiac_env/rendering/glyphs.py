"""Small emblems: the signs' characters, stars, a shield, a padlock, arrows."""

import math

from zodiac_env.core.signs import SIGNS
from zodiac_env.rendering.canvas import Canvas
from zodiac_env.rendering.geometry import Box, Colour, Point, between, polar
from zodiac_env.rendering.theme import NIGHT

SIGN_GLYPHS = {sign: chr(0x2648 + number) for number, sign in enumerate(SIGNS)}
_SHIELD = ((0, -1), (0.45, -0.78), (0.85, -0.72), (0.82, 0.1), (0.52, 0.66), (0, 1.05))


def star_points(centre: Point, radius: float, tips: int, waist: float) -> list[Point]:
    """`waist` is how far out the corners between the tips lie, as a share of the radius."""
    return [polar(centre, radius * (1, waist)[k % 2], 180 * k / tips) for k in range(2 * tips)]


def regular_polygon(centre: Point, radius: float, corners: int) -> list[Point]:
    return [polar(centre, radius, 360 * k / corners) for k in range(corners)]


def shield(canvas: Canvas, centre: Point, radius: float, colour: Colour) -> None:
    outline = [*_SHIELD, *((-x, y) for x, y in reversed(_SHIELD))]
    for size, paint in ((radius + 2.5, NIGHT), (radius, colour)):
        canvas.polygon([(centre[0] + size * x, centre[1] + size * y) for x, y in outline], paint)
    tick = ((-0.38, 0), (-0.08, 0.34), (0.42, -0.34))
    canvas.line([(centre[0] + radius * x, centre[1] + radius * y) for x, y in tick], 2, NIGHT)


def padlock(canvas: Canvas, centre: Point, colour: Colour) -> None:
    x, y = round(centre[0]), round(centre[1])
    canvas.ring((x, y - 4), 5.5, 2, colour)
    canvas.panel(Box(x - 7, y - 3, x + 7, y + 8), 2, colour)
    canvas.disc((x, y + 2), 2, NIGHT)


def chevron(
    canvas: Canvas, tip: Point, degrees: float, size: float, width: float, colour: Colour
) -> None:
    """An arrowhead that points `degrees` clockwise from straight up."""
    wings = [polar(tip, size, degrees + 180 + spread) for spread in (-38, 38)]
    canvas.line([wings[0], tip, wings[1]], width, colour)


def arrow(canvas: Canvas, start: Point, end: Point, gap: float, colour: Colour) -> None:
    """From `start` to `end`, keeping `gap` pixels clear of both. A long one has two heads."""
    distance = math.dist(start, end)
    if distance > 2 * gap:
        tail, tip = between(start, end, gap / distance), between(end, start, gap / distance)
        canvas.line([tail, tip], 2, colour)
        heading = math.degrees(math.atan2(end[0] - start[0], start[1] - end[1]))
        for head in (tip, between(tail, tip, 0.5))[: 1 + (distance > 4 * gap)]:
            chevron(canvas, head, heading, 9, 2, colour)
