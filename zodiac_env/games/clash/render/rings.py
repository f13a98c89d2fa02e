"""The empty Clash board at any turning of its rings."""

import math
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import product

from zodiac_env.games.clash.board import CONSTELLATION, SPACES, SPIN_STEPS
from zodiac_env.rendering import glyphs, lettering
from zodiac_env.rendering.canvas import Canvas
from zodiac_env.rendering.geometry import Box, Point, between, mixed, polar
from zodiac_env.rendering.lettering import Style
from zodiac_env.rendering.theme import EDGE, FAINT, NIGHT, PANEL, SOFT, WARNING, WHITE, night_sky

WIDTH, HEIGHT = 1024, 720
CENTRE = (360, 356)
RADII = (308, 233, 158, 83)  # constellation, outer, inner, sun
SPACE_RADIUS = 23
BAND = 68  # the width of a ring
DOT_PITCH = 8
SUNLIGHT = (255, 176, 84)
EMBLEMS = {
    "jupiter": ("♃", (226, 178, 140)), "saturn": ("♄", (222, 204, 150)),
    "chiron": ("⚷", (170, 190, 176)), "pluto": ("♇", (200, 170, 170)),
    "neptune": ("♆", (120, 150, 240)), "uranus": ("♅", (140, 214, 214)),
    "venus": ("♀", (236, 204, 170)), "mercury": ("☿", (184, 180, 190)),
    "ceres": ("⚳", (180, 176, 150)), "mars": ("♂", (236, 132, 110)),
    "earth": ("⊕", (116, 200, 160)), "moon": ("☾", (210, 214, 228)),
    **{sign: (glyph, (172, 156, 240)) for sign, glyph in glyphs.SIGN_GLYPHS.items()},
}  # fmt: skip
SUN_EMBLEM = ("☉", (230, 160, 96))

Rings = tuple[float, ...]  # outer, inner and sun; fractions while one is turning


def turnings(rings: Rings) -> tuple[float, ...]:
    """The angle of space 0 on each of the four rings. A ring carries those above it along."""
    outer, inner, sun = rings
    return 0, 30 * outer, 30 * outer + 60 * inner, 30 * outer + 60 * (inner + sun)


def places(names: tuple[str, ...], rings: Rings) -> dict[str, Point]:
    angles = turnings(rings)
    found: dict[str, Point] = {}
    for name, (ring, index) in zip(names, SPACES, strict=True):
        level = ring - CONSTELLATION
        x, y = polar(CENTRE, RADII[level], angles[level] + index * (60 if level else 30))
        found[name] = round(x), round(y)
    return found


@lru_cache(maxsize=8)
def board(names: tuple[str, ...], rings: Rings, locked: int) -> Canvas:
    """Shared: draw on a copy. `locked` counts from the outer ring, and is negative for none."""
    canvas, angles = _backdrop().copy(), turnings(rings)
    if locked >= 0:
        canvas.ring(CENTRE, RADII[locked + 1] + BAND / 2, BAND, WARNING, 0.16)
    for level, angle in enumerate(angles):
        with canvas.piece(f"ring {level}", CENTRE, angle):
            _ring(canvas, level, angle, locked == level - 1)
    for k in range(6 * (locked >= 0)):
        place = polar(CENTRE, RADII[locked + 1], angles[locked + 1] + 30 + 60 * k)
        with canvas.piece(f"lock {locked} {k}", place):
            canvas.disc(place, 13, NIGHT)
            glyphs.padlock(canvas, place, WARNING)
    for name, place in places(names, rings).items():
        emblem, tint = EMBLEMS.get(name, SUN_EMBLEM)
        with canvas.piece(f"space {name}", place):
            canvas.disc(place, SPACE_RADIUS, mixed(NIGHT, tint, 0.1))
            canvas.ring(place, SPACE_RADIUS, 1.5, mixed(NIGHT, tint, 0.6))
            canvas.symbol(place, emblem, Style(24, mixed(NIGHT, tint, 0.72)))
    return canvas


def labels(canvas: Canvas, at: dict[str, Point], size: int = 12) -> None:
    style, rise = Style(size, SOFT), size // 2 + 1
    for name, place in at.items():
        # On a level line, large labels would run together unless every other stood above.
        radius = round(abs(place[0] - CENTRE[0]))
        above = size > 14 and round(place[1]) == CENTRE[1] and radius in RADII[::2]
        x, y = round(place[0]), round(place[1]) + (SPACE_RADIUS + rise) * (-1 if above else 1)
        half = math.ceil(lettering.length(name, style) / 2) + 4
        x = min(max(x, half), HEIGHT - half)
        with canvas.piece(f"label {name}", place):
            canvas.panel(Box(x - half, y - rise, x + half, y + rise + 1), rise, NIGHT, 0.88)
            canvas.text((x, y - 1), name, style, "centre")


@cache
def _backdrop() -> Canvas:
    canvas = night_sky(WIDTH, HEIGHT, Box(2 * CENTRE[0], 0, WIDTH, HEIGHT))
    for radius in RADII:
        canvas.ring(CENTRE, radius + BAND / 2, BAND, mixed(PANEL, EDGE, 0.35), 0.42)
        for edge in (radius + BAND / 2, radius - BAND / 2 + 1):
            canvas.ring(CENTRE, edge, 1, EDGE, 0.55)
    canvas.glow(CENTRE, 104, SUNLIGHT, 0.75)
    canvas.polygon(glyphs.star_points(CENTRE, 35, 12, 0.68), SUNLIGHT)
    canvas.disc(CENTRE, 23, (255, 214, 130))
    canvas.glow(CENTRE, 34, (255, 252, 232))
    return canvas


def _ring(canvas: Canvas, level: int, angle: float, locked: bool) -> None:
    """All that turns with one ring, but for its spaces."""
    radius = RADII[level]
    steps = round(math.pi * radius / 6 / DOT_PITCH)  # to 30 degrees
    # Each spinning ring leaves a gap for its marks, midway between two spaces.
    kept = [k for k in range(12 * steps) if not level or k % (2 * steps) != steps]
    dots = [polar(CENTRE, radius, angle + 30 * k / steps) for k in kept]
    canvas.dots(dots, 1.3, mixed(FAINT, SOFT, 0.4))
    if not level:
        return
    spokes = [
        (polar(CENTRE, start, angle + 60 * k), polar(CENTRE, end, angle + 60 * k))
        for (start, end), k in product(_spokes(level), range(6))
    ]
    for spoke in spokes:
        canvas.line(spoke, 11, EDGE)
    canvas.dots([between(*spoke, share) for spoke in spokes for share in (0.25, 0.7)], 1.8, WHITE)
    step = int(SPIN_STEPS[level - 1])
    for k in range(0 if locked else 6):
        midway = angle + 30 + 60 * k
        tip = polar(CENTRE, radius, midway + step * math.degrees(3 / radius))
        glyphs.chevron(canvas, tip, midway + 90 * step, 8, 2, SOFT)


def _spokes(level: int) -> Iterator[tuple[float, float]]:
    """Each ring carries its own half of a spoke, so the halves meet only when they line up.

    The outer ring carries the fixed ring's half too.
    """
    pairs = [(level, level - 1), (level, level + 1), *[(0, 1)] * (level == 1)]
    for own, other in pairs:
        if other < len(RADII):
            yield RADII[own] + SPACE_RADIUS * (own - other), (RADII[own] + RADII[other]) / 2
