"""A card's object, drawn from its kind and its catalogue entry. Details are seeded by its name."""

import csv
import math
import random
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from zodiac_env.games.astrocards.edition.cards import Card
from zodiac_env.games.astrocards.edition.sky import DATA
from zodiac_env.rendering.canvas import Canvas
from zodiac_env.rendering.geometry import Colour, Point, polar, turned
from zodiac_env.rendering.theme import WHITE

ICE, BLUE, CREAM, AMBER = (200, 220, 255), (96, 146, 255), (255, 236, 196), (255, 176, 96)
ROSE, CRIMSON, VIOLET, TEAL = (255, 128, 176), (240, 64, 88), (168, 112, 255), (72, 232, 208)
DUST = (10, 8, 24)
# A star's colour, by the highest B−V index that has it.
STAR_COLOURS = {
    -0.1: BLUE,
    0.15: ICE,
    0.5: WHITE,
    0.9: (255, 228, 128),
    1.45: AMBER,
    9: (255, 108, 64),
}


class Looks(NamedTuple):
    size: float  # the long axis, in minutes of arc
    squash: float  # the short axis as a share of the long one
    angle: float  # of the long axis, from north through east
    morphology: str  # a galaxy's Hubble type
    colour_index: float  # a star's B−V


@cache
def _catalogue() -> dict[str, dict[str, str]]:
    with (DATA / "looks.csv").open(encoding="utf-8", newline="") as file:
        return {row.pop("catalogue_id"): row for row in csv.DictReader(file)}


def looks_of(card: Card) -> Looks:
    """What the catalogue lacks is made up from the card's name."""
    chance, row = random.Random(card.name), _catalogue().get(card.catalogue_id, {})

    def number(key: str, low: float, high: float) -> float:
        return float(row.get(key) or chance.uniform(low, high))

    morphology = row.get("morphology") or chance.choice(["E", "Sb", "Sc", "SBb"])
    shape = number("size", 3, 20), number("squash", 0.7, 1), number("angle", 0, 180)
    return Looks(*shape, morphology, number("colour_index", -0.2, 1.6))


def draw_object(canvas: Canvas, centre: Point, radius: float, card: Card) -> None:
    """Within `radius` of the centre, with north up and east to the left."""
    sketch = _Sketch(canvas, centre, radius, card)
    field = [polar(centre, radius * sketch.draw(0.5, 1), sketch.draw(0, 360)) for _ in range(6)]
    canvas.dots(field, 0.5, WHITE, 0.5)
    BY_KIND.get(card.kind, BY_CORNER[card.corner])(sketch)


class _Sketch:
    """Draws in the object's own frame: its long axis is x, and its edge is at 1 either way."""

    def __init__(self, canvas: Canvas, centre: Point, radius: float, card: Card) -> None:
        self.canvas, self.centre, self.looks = canvas, centre, looks_of(card)
        self.magnitude = 3 if card.magnitude is None else card.magnitude
        self.chance = random.Random(card.name)
        self.room, self.degrees = radius, round(90 - self.looks.angle)
        self.radius = radius * float(np.interp(math.log10(self.looks.size), (0, 1.5), (0.74, 1)))
        self.squash = round(max(0.2, self.looks.squash), 2)

    def draw(self, low: float, high: float) -> float:
        return self.chance.uniform(low, high)

    def at(self, distance: float, degrees: float) -> Point:
        x, y = polar((0, 0), distance * self.radius, degrees + 90)
        x, y = turned((x, y * self.squash), self.degrees)
        return self.centre[0] + x, self.centre[1] + y

    def scatter(self, count: int, spread: float, power: float = 0.5) -> list[Point]:
        """Even for a power of a half, and more crowded in the middle for a higher one."""
        return [self.at(spread * self.draw(0, 1) ** power, self.draw(0, 360)) for _ in range(count)]

    def haze(self, size: float, colour: Colour, alpha: float = 1) -> None:
        """Of the object's own shape."""
        radius = round(size * self.radius)
        self.canvas.glow(self.centre, max(1, radius), colour, alpha, self.squash, self.degrees)

    def puff(self, at: Point, size: float, colour: Colour, alpha: float = 1) -> None:
        self.canvas.glow(at, max(1, round(size * self.radius)), colour, alpha)

    def stars(self, places: list[Point], size: float, colour: Colour, alpha: float = 1) -> None:
        self.canvas.dots(places, max(0.5, round(size * self.room / 30, 1)), colour, alpha)


def _star(s: _Sketch, offset: float = 0, share: float = 1) -> None:
    colour = next(tint for most, tint in STAR_COLOURS.items() if s.looks.colour_index <= most)
    size = share * s.room * float(np.interp(s.magnitude, (-1, 6), (1.1, 0.6)))
    at, tilt = polar(s.centre, offset * s.room, s.degrees), s.chance.choice((0, 15, 30, 45))
    for reach in (1.2, 0.75):
        s.canvas.glow(at, round(reach * size), colour)
    for spike in range(4 if s.magnitude < 1.5 else 2):
        reach = round(size * (1.3 if spike < 2 else 0.85))
        s.canvas.glow(at, reach, WHITE, 1, 0.07, tilt + 90 * spike + 45 * (spike // 2))
    s.canvas.disc(at, round(0.17 * size, 1), colour)
    s.canvas.glow(at, round(0.34 * size), WHITE)


def _double_star(s: _Sketch) -> None:
    _star(s, 0.25, 0.75)
    _star(s, -0.45, 0.5)


def _galaxy(s: _Sketch) -> None:
    kind = s.looks.morphology
    if kind.startswith("I") or kind.endswith("m"):
        s.haze(1.3, BLUE, 0.9)
        for at in s.scatter(7, 0.6):
            s.puff(at, 0.35, s.chance.choice((ICE, ICE, ROSE)), 0.7)
        return s.stars(s.scatter(24, 0.8), 0.6, ICE)
    if kind.startswith(("E", "S0")):
        for size, colour in ((1.4, AMBER), (1, CREAM), (0.5, WHITE)):
            s.haze(size, colour)
        return None
    s.haze(1.4, BLUE)
    bar = 0.38 if "B" in kind else 0.16
    winding = {"a": 420, "b": 330}.get(kind[-1], 250)  # degrees: early types are tightly wound
    for start in (0, 180):
        arm = [s.at(bar + (1 - bar) * k / 16, start + winding * k / 16) for k in range(17)]
        s.canvas.line([s.centre, *arm], 0.2 * s.radius * s.squash, BLUE, 0.3)
        s.canvas.line([s.centre, *arm[:-2]], 0.07 * s.radius * s.squash, ICE, 0.5)
        s.stars(s.chance.sample(arm[3:], 4), 0.8, s.chance.choice((ROSE, WHITE)))
    s.haze(0.65, CREAM)
    return s.haze(0.35, WHITE)


def _galaxy_group(s: _Sketch) -> None:
    for k in range(3):
        at, tilt = polar(s.centre, 0.45 * s.room, s.degrees + 120 * k), round(s.draw(0, 180))
        for size, colour in ((0.7, (BLUE, AMBER, ICE)[k]), (0.35, CREAM), (0.2, WHITE)):
            s.canvas.glow(at, round(size * s.room), colour, 1, 0.35 + 0.2 * k, tilt)


def _open_cluster(s: _Sketch) -> None:
    s.haze(1.3, BLUE, 0.45)
    s.stars(s.scatter(s.chance.randint(12, 30), 0.95), 0.7, ICE)
    bright = s.scatter(round(np.interp(s.magnitude, (1, 10), (9, 3))), 0.75)
    for at in bright:
        s.puff(at, 0.3, s.chance.choice((BLUE, ICE, ICE, AMBER)))
    s.stars(bright, 1.4, WHITE)


def _globular_cluster(s: _Sketch) -> None:
    s.haze(1.2, s.chance.choice((AMBER, CREAM, ICE)), 0.9)
    s.stars(s.scatter(round(np.interp(s.magnitude, (4, 11), (90, 40))), 0.95, 1.1), 0.55, CREAM)
    s.stars(s.scatter(8, 0.7), 0.8, AMBER)
    s.haze(0.55, WHITE)


def _cloud(*colours: Colour) -> Callable[[_Sketch], None]:
    def draw(s: _Sketch) -> None:
        s.haze(1.35, colours[0])
        for at in s.scatter(10, 0.62):
            s.puff(at, s.draw(0.4, 0.65), s.chance.choice(colours), 0.85)
        for at in s.scatter(2, 0.45):
            s.canvas.glow(at, round(0.7 * s.radius), DUST, 1, 0.25, round(s.draw(0, 180)))
        s.puff(s.centre, 0.4, CREAM, 0.8)
        s.stars(s.scatter(5, 0.6), 1, WHITE)

    return draw


def _dark_nebula(s: _Sketch) -> None:
    for colour in (CRIMSON, ROSE, CRIMSON):
        s.puff(s.scatter(1, 0.15)[0], 1.35, colour)
    s.stars(s.scatter(26, 1, 0.2), 0.6, WHITE)
    edge = [s.at(s.draw(0.28, 0.62), 24 * k) for k in range(15)]
    s.canvas.line([*edge, edge[0]], 0.14 * s.radius, DUST, 0.5)
    s.canvas.polygon(edge, DUST)


def _planetary_nebula(s: _Sketch) -> None:
    rim, inside = s.chance.choice((CRIMSON, AMBER, ROSE, VIOLET)), s.chance.choice((TEAL, BLUE))
    s.haze(1.1, inside)
    for k in range(14):
        s.puff(s.at(0.66, 360 * k / 14), s.draw(0.32, 0.46), rim, 0.9)
    shell = [s.at(0.5, 20 * k) for k in range(19)]
    s.canvas.line(shell, 0.12 * s.radius, inside, 0.45)
    s.stars([s.centre], 1.3, WHITE)


def _remnant(s: _Sketch) -> None:
    s.haze(1.35, BLUE)
    s.haze(0.8, TEAL, 0.8)
    for k in range(13):
        thread = [
            s.at(reach * s.draw(0.8, 1), 28 * k + s.draw(-16, 16)) for reach in (0.35, 0.6, 0.8, 1)
        ]
        s.canvas.line(thread, s.radius / 30, (AMBER, CRIMSON)[k % 2], 0.8)
    s.stars([s.centre], 1, WHITE)


BY_KIND: dict[str, Callable[[_Sketch], None]] = {
    "double star": _double_star,
    "galaxy group": _galaxy_group,
    "globular cluster": _globular_cluster,
    "emission nebula": _cloud(CRIMSON, CRIMSON, ROSE, AMBER),
    "reflection nebula": _cloud(BLUE, BLUE, ICE),
    "dark nebula": _dark_nebula,
    "planetary nebula": _planetary_nebula,
    "supernova remnant": _remnant,
}
BY_CORNER: dict[str, Callable[[_Sketch], None]] = {
    "yellow": _star,
    "white": _galaxy,
    "blue": _open_cluster,
    "red": _cloud(VIOLET, ROSE, CRIMSON, BLUE),
}
