"""The colours that the games share, and the night sky behind them."""

import random

from zodiac_env.rendering.canvas import Canvas
from zodiac_env.rendering.geometry import Box, Colour

NIGHT = (9, 12, 32)
PANEL = (21, 27, 58)
EDGE = (58, 70, 122)
FAINT = (126, 140, 190)
SOFT = (168, 180, 218)
WHITE = (240, 243, 255)
GOLD = (255, 208, 92)
HIGHLIGHT = (104, 240, 160)
WARNING = (255, 122, 122)
PIXELS_A_STAR = 2400


def frame(
    canvas: Canvas, box: Box, radius: int, accent: Colour | None = None, alpha: float = 0.92
) -> None:
    """A panel with its edge, which an accent makes stand out."""
    canvas.panel(box, radius, PANEL, alpha)
    canvas.panel(box, radius, accent or EDGE, outline=2 if accent else 1)


def night_sky(width: int, height: int, *starless: Box) -> Canvas:
    """`starless` is where text will stand, in which a star would pass for punctuation."""
    sky = Canvas(width, height, NIGHT)
    sky.glow((0.33 * width, 0.5 * height), height * 3 // 4, (44, 40, 116), 0.7)
    draw = random.Random(0).random
    for _ in range(width * height // PIXELS_A_STAR):
        place, brightness = (draw() * width, draw() * height), draw() ** 3
        if not any(box.contains(*place) for box in starless):
            sky.dots([place], 0.9 if brightness > 0.5 else 0.6, WHITE, 0.18 + 0.5 * brightness)
    return sky
