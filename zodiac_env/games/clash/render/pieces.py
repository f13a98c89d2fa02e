"""Stars and movers. The sides differ in shape and in lightness as well as in colour."""

from zodiac_env.rendering import glyphs
from zodiac_env.rendering.canvas import Canvas
from zodiac_env.rendering.geometry import Point
from zodiac_env.rendering.lettering import Style
from zodiac_env.rendering.theme import GOLD, NIGHT, WHITE

SIDE_COLOURS = (GOLD, (96, 208, 255))
DEEP_BLUE = (16, 70, 150)


def star(canvas: Canvas, centre: Point, side: int, radius: float) -> None:
    """Side 0 has solid stars of five points, and side 1 outlined ones of four."""
    if side == 0:
        canvas.polygon(glyphs.star_points(centre, radius, 5, 0.46), GOLD)
    else:
        canvas.polygon(glyphs.star_points(centre, radius * 1.08, 4, 0.46), SIDE_COLOURS[1])
        canvas.polygon(glyphs.star_points(centre, radius * 0.64, 4, 0.46), DEEP_BLUE)


def mover(canvas: Canvas, centre: Point, side: int, sign: str, radius: int) -> None:
    """Side 0 has light discs, and side 1 dark hexagons."""
    if side == 0:
        for inset, colour in ((-1.5, NIGHT), (0, (255, 240, 196)), (2, GOLD)):
            canvas.disc(centre, radius - inset, colour)
    else:
        for inset, colour in ((-4.5, NIGHT), (-3, SIDE_COLOURS[1]), (0.5, DEEP_BLUE)):
            canvas.polygon(glyphs.regular_polygon(centre, radius - inset, 6), colour)
    style = Style(round(1.35 * radius), (NIGHT, WHITE)[side], bold=True)
    canvas.symbol(centre, glyphs.SIGN_GLYPHS[sign], style)
