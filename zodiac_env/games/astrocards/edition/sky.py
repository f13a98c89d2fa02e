"""The 88 constellations: names, stick figures and boundaries. Positions are J2000 degrees."""

import json
import math
from functools import cache
from pathlib import Path
from typing import Any

from zodiac_env.support.checks import unknown
from zodiac_env.support.errors import OptionError

DATA = Path(__file__).parents[1] / "data"
Point = tuple[float, float]  # right ascension in 0..360, declination in -90..90
OTHER_NAMES = {"scorpio": "Sco", "capricorn": "Cap", "bootes": "Boo", "corona australis": "CrA"}


@cache
def _constellations() -> dict[str, dict[str, Any]]:
    return json.loads((DATA / "constellations.json").read_text(encoding="utf-8"))


@cache
def _spellings() -> dict[str, str]:
    spellings = dict(OTHER_NAMES)
    for short, constellation in _constellations().items():
        spellings[short.lower()] = spellings[constellation["name"].lower()] = short
    return spellings


def abbreviations() -> tuple[str, ...]:
    return tuple(_constellations())


def abbreviation_of(name: object) -> str:
    """The IAU abbreviation, from itself or from the full name, in any letter case."""
    short = _spellings().get(" ".join(name.lower().split())) if isinstance(name, str) else None
    if short is None:
        names = [constellation["name"] for constellation in _constellations().values()]
        problem = unknown("constellation", name, [*abbreviations(), *names]).split(" Allowed:")[0]
        raise OptionError(f"{problem} Give an IAU abbreviation or name, such as Tau or Taurus")
    return short


def constellation_name(abbreviation: str) -> str:
    return _constellations()[abbreviation_of(abbreviation)]["name"]


def figure(abbreviation: str) -> tuple[tuple[Point, ...], ...]:
    """The stick figure, as polylines. A line may cross right ascension 0, from 359 to 1."""
    lines = _constellations()[abbreviation_of(abbreviation)]["figure"]
    return tuple(tuple((ra, dec) for ra, dec in line) for line in lines)


def declination_range(abbreviation: str) -> tuple[float, float]:
    """How far south and north the corners of the constellation's boundary reach."""
    outlines = _constellations()[abbreviation_of(abbreviation)]["boundary"]
    declinations = [dec for outline in outlines for _, dec in outline]
    return min(declinations), max(declinations)


def contains(abbreviation: str, ra: float, dec: float) -> bool:
    """Whether a position lies inside the constellation's IAU boundary."""
    short = abbreviation_of(abbreviation)
    ra, dec = _in_1875(ra, dec)
    # Walk due north to the pole, which is in Ursa Minor: each border crossed leaves or enters.
    inside = short == "UMi"
    for outline in _outlines_in_1875(short):
        for (ra1, dec1), (ra2, dec2) in zip(outline, outline[1:] + outline[:1], strict=True):
            start, end = (ra1 - ra + 180) % 360 - 180, (ra2 - ra + 180) % 360 - 180
            if (start > 0) != (end > 0) and abs(end - start) < 180:
                inside ^= dec1 + (dec2 - dec1) * start / (start - end) > dec
    return inside


@cache
def _outlines_in_1875(short: str) -> list[list[Point]]:
    outlines = _constellations()[short]["boundary"]
    return [[_in_1875(ra, dec) for ra, dec in outline] for outline in outlines]


def _in_1875(ra: float, dec: float) -> Point:
    """Precess (IAU 1976) to the equinox at which every border is a meridian or a parallel."""
    centuries = -1.25
    zeta, z, theta = (
        math.radians((linear * centuries + square * centuries**2) / 3600)
        for linear, square in ((2306.2181, 0.30188), (2306.2181, 1.09468), (2004.3109, -0.42665))
    )
    turned, tilt = math.radians(ra) + zeta, math.radians(dec)
    x, y, up = math.cos(tilt) * math.cos(turned), math.cos(tilt) * math.sin(turned), math.sin(tilt)
    x, up = math.cos(theta) * x - math.sin(theta) * up, math.sin(theta) * x + math.cos(theta) * up
    return math.degrees(math.atan2(y, x) + z) % 360, math.degrees(math.atan2(up, math.hypot(x, y)))
