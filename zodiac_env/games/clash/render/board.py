"""The empty Clash board at any turning of its rings."""

import math
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import product

from zodiac_env.games.clash.board import CONSTELLATION, SPACES, SPIN_STEPS
from zodiac_env.rendering import glyphs, lettering
from zodiac_env.rendering.canvas import Canvas, Point, between, mixed, polar
from zodiac_env.rendering.lettering import Style
from zodiac_env.rendering.scene import Box
from zodiac_env.rendering.theme import EDGE, FAINT, NIGHT, PANEL, SOFT, WARNING, WHITE, night_sky

WIDTH, HEIGHT = 1024, 720
CENTRE = (360, 356)
RADII = (308, 233, 158, 83)  # constellation, outer, inner, sun
SPACE_RADIUS = 23
BAND = 68  # the width of a ring
DOT_PITCH = 8
LABEL = Style(12, SOFT)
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
    canvas.dots(_ring_dots(angles), 1.3, mixed(FAINT, SOFT, 0.4))
    spokes = list(_spokes(angles))
    for spoke in spokes:
        canvas.line(spoke, 11, EDGE)
    canvas.dots([between(*spoke, share) for spoke in spokes for share in (0.25, 0.75)], 1.8, WHITE)
    for ring, (radius, angle) in enumerate(zip(RADII[1:], angles[1:], strict=True)):
        _spin_marks(canvas, radius, angle, int(SPIN_STEPS[ring]), ring == locked)
    for name, place in places(names, rings).items():
        emblem, tint = EMBLEMS.get(name, SUN_EMBLEM)
        canvas.disc(place, SPACE_RADIUS, mixed(NIGHT, tint, 0.1))
        canvas.ring(place, SPACE_RADIUS, 1.5, mixed(NIGHT, tint, 0.6))
        canvas.symbol(place, emblem, Style(24, mixed(NIGHT, tint, 0.72)))
    return canvas


def label(canvas: Canvas, name: str, place: Point) -> None:
    x, y = round(place[0]), round(place[1]) + SPACE_RADIUS + 7
    half = math.ceil(lettering.length(name, LABEL) / 2) + 4
    canvas.panel(Box(x - half, y - 7, x + half, y + 8), 7, NIGHT, 0.88)
    canvas.text((x, y - 1), name, LABEL, "centre")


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


def _ring_dots(angles: tuple[float, ...]) -> list[Point]:
    dots = []
    for level, (radius, angle) in enumerate(zip(RADII, angles, strict=True)):
        steps = round(math.pi * radius / 6 / DOT_PITCH)  # to 30 degrees
        # Each spinning ring leaves a gap for its marks, midway between two spaces.
        kept = [k for k in range(12 * steps) if not level or k % (2 * steps) != steps]
        dots += [polar(CENTRE, radius, angle + 30 * k / steps) for k in kept]
    return dots


def _spokes(angles: tuple[float, ...]) -> Iterator[tuple[Point, Point]]:
    """Each ring carries its own half of a spoke, so the halves meet only when they line up."""
    for level in range(1, len(RADII)):
        midway = (RADII[level] + RADII[level - 1]) / 2
        halves = (
            (RADII[level] + SPACE_RADIUS, angles[level]),
            (RADII[level - 1] - SPACE_RADIUS, angles[max(1, level - 1)]),
        )
        for (start, angle), k in product(halves, range(6)):
            yield polar(CENTRE, start, angle + 60 * k), polar(CENTRE, midway, angle + 60 * k)


def _spin_marks(canvas: Canvas, radius: int, angle: float, step: int, locked: bool) -> None:
    """Between the spaces: arrowheads the way that the ring spins, or padlocks."""
    for k in range(6):
        midway = angle + 30 + 60 * k
        if locked:
            canvas.disc(polar(CENTRE, radius, midway), 13, NIGHT)
            glyphs.padlock(canvas, polar(CENTRE, radius, midway), WARNING)
        else:
            tip = polar(CENTRE, radius, midway + step * math.degrees(3 / radius))
            glyphs.chevron(canvas, tip, midway + 90 * step, 8, 2, SOFT)
