"""The faces of cards, at any size. A larger card has room for more of its data."""

from functools import lru_cache

import numpy as np

from zodiac_env.games.astrocards.edition import sky
from zodiac_env.games.astrocards.edition.cards import Card
from zodiac_env.rendering import glyphs, lettering
from zodiac_env.rendering.canvas import Canvas, Colour, Point, mixed, polar
from zodiac_env.rendering.lettering import Style
from zodiac_env.rendering.scene import Box
from zodiac_env.rendering.theme import EDGE, FAINT, GOLD, NIGHT, SOFT, WHITE
from zodiac_env.rendering.words import points

RADIUS = 6
FACE = (26, 34, 78)
CORNER_COLOURS = {
    "blue": (88, 164, 255),
    "red": (255, 106, 106),
    "yellow": (255, 214, 84),
    "white": (238, 240, 250),
}
CORNER_MEANINGS = {"blue": "cluster", "red": "nebula", "yellow": "star", "white": "other"}
# Where a group's band crosses the globe on its indicator: the tilt, and the height from the middle.
GROUP_BANDS = {
    "ecliptic": (23.4, 0),
    "northern": (0, 0.62),
    "southern": (0, -0.62),
    "equatorial": (0, 0),
}


def corner_mark(canvas: Canvas, centre: Point, radius: float, corner: str, ink: Colour) -> None:
    """A shape for each colour: three dots, a ring, a star and a slanted disc."""
    if corner == "blue":
        canvas.dots([polar(centre, 0.62 * radius, 120 * k) for k in range(3)], 0.4 * radius, ink)
    elif corner == "red":
        canvas.ring(centre, 0.92 * radius, 0.38 * radius, ink)
    elif corner == "yellow":
        canvas.polygon(glyphs.star_points(centre, 1.15 * radius, 5, 0.45), ink)
    else:
        ellipse = (polar((0, 0), radius, 20 * k) for k in range(18))
        slanted = [
            (centre[0] + 0.85 * x + 0.3 * y, centre[1] - 0.85 * x + 0.3 * y) for x, y in ellipse
        ]
        canvas.polygon(slanted, ink)


@lru_cache(maxsize=512)
def card_face(card: Card, value: float, width: int, height: int) -> Canvas:
    face, colour = Canvas.blank(width, height, FACE), CORNER_COLOURS[card.corner]
    corner = min(0.56 * width, 0.52 * height, 20 + 0.2 * width)
    face.polygon([(0, 0), (corner, 0), (0, corner)], colour)
    corner_mark(face, (0.3 * corner, 0.3 * corner), 0.175 * corner, card.corner, NIGHT)
    size = 22 if width > 150 else 14 if min(width, height) > 70 else 11
    room = width - 0.6 * corner - 2
    style = lettering.shrunk(points(value), Style(size, WHITE, bold=True), room, 7)
    face.text((width - 0.3 * size, 0.85 * size), points(value), style, "right", room)

    bottom = height - 3 - height // 50
    for words, style in reversed(_legend(card, width, height)):
        fitted = lettering.shrunk(words, style, width - 5, max(8, style.size - 3))
        face.text((width / 2, bottom - 0.62 * style.size), words, fitted, "centre", width - 4)
        bottom -= round(1.25 * style.size)
    margin = 4 + width // 14
    chart = Box(margin, round(0.72 * corner) + 5, width - margin, bottom - margin // 2 - 2)
    if min(chart.width, chart.height) >= 18:
        _chart(face, chart, card)
    face.panel(Box(0, 0, width, height), RADIUS, mixed(EDGE, SOFT, 0.2), outline=1)
    return face


def _legend(card: Card, width: int, height: int) -> list[tuple[str, Style]]:
    """The lines under the chart."""
    if height < 84 or width < 48:
        return [(card.id, Style(11, WHITE))]
    magnitude = "" if card.magnitude is None else f"mag {card.magnitude:.1f}".replace("-", "−")
    if width > 150:
        title, plain = Style(16, WHITE, bold=True), Style(12, SOFT)
        data = (
            card.kind,
            " · ".join(filter(None, (card.catalogue_id, magnitude))),
            _position(card),
        )
        return [
            *((line, title) for line in lettering.wrapped(card.name, title, width - 12, 2)),
            (f"{card.id} · {card.constellation_name} · {card.group}", Style(12, GOLD)),
            *((line, plain) for line in data if line),
        ]
    lines = _name_lines(card.name, Style(11 if width > 72 else 10, WHITE), width - 5)
    if height >= 124:
        kind = card.kind if lettering.length(card.kind, Style(8, SOFT)) < width - 5 else ""
        facts = [line for line in (kind or card.catalogue_id, magnitude) if line]
        lines += [(line, Style(9, SOFT)) for line in (facts if height >= 140 else facts[-1:])]
    return [*lines, (card.id, Style(11, GOLD, bold=True))]


def _name_lines(name: str, style: Style, width: int) -> list[tuple[str, Style]]:
    """Two lines, or three in smaller letters. A word that is too wide even then is hyphenated."""
    longest = max(name.split(), key=len)
    if lettering.length(longest, style._replace(size=8)) > width:
        half = len(longest) // 2
        name = name.replace(longest, f"{longest[:half]}- {longest[half:]}")
    style = lettering.shrunk(max(name.split(), key=len), style, width, 8)
    lines = lettering.wrapped(name, style, width, 2)
    if " ".join(lines) != name:
        style = style._replace(size=min(9, style.size))
        lines = lettering.wrapped(name, style, width, 3)
    return [(line, style) for line in lines]


def _position(card: Card) -> str:
    if card.ra is None or card.dec is None:
        return ""
    hours, minutes = divmod(round(4 * card.ra) % 1440, 60)
    return f"RA {hours}h {minutes:02}m · Dec {card.dec:+.1f}°".replace("-", "−")


def projected(positions: list[sky.Point], centre_of: list[sky.Point]) -> np.ndarray:
    """(n, 2), stereographic and as seen from the ground: north is up and east is to the left."""

    def directions(places: list[sky.Point]) -> np.ndarray:
        ra, dec = np.radians(places).T
        return np.stack([np.cos(dec) * np.cos(ra), np.cos(dec) * np.sin(ra), np.sin(dec)], axis=1)

    middle = directions(centre_of).sum(axis=0)
    middle /= np.linalg.norm(middle)
    east = np.array([-middle[1], middle[0], 0]) / np.hypot(middle[0], middle[1])
    across, up, depth = (
        directions(positions) @ np.stack([east, np.cross(middle, east), middle], 1)
    ).T
    return np.stack([-across, -up], axis=1) / np.maximum(1 + depth, 0.1)[:, None]


def _chart(face: Canvas, box: Box, card: Card) -> None:
    lines = sky.figure(card.constellation)
    stars = [star for line in lines for star in line]
    marked = [] if card.ra is None or card.dec is None else [(card.ra, card.dec)]
    flat = projected(stars + marked, stars)
    low, high = flat.min(axis=0), flat.max(axis=0)
    scale = (np.array([box.width, box.height]) / np.maximum(high - low, 1e-6)).min()
    pixels = ((flat - (low + high) / 2) * scale + box.centre).tolist()
    at = {place: (x, y) for place, (x, y) in zip(stars + marked, pixels, strict=True)}
    weight = 0.7 + min(box.width, box.height) / 150
    for line in lines:
        face.line([at[star] for star in line], weight, FAINT)
    face.dots({at[star] for star in stars}, round(1.15 * weight, 1), WHITE)
    for place in marked:
        colour = CORNER_COLOURS[card.corner]
        face.glow(at[place], round(12 * weight), colour, 0.8)
        face.ring(at[place], round(4.6 * weight), round(1.3 * weight, 1), colour)


@lru_cache(maxsize=128)
def indicator_face(group: str, count: int, width: int, height: int) -> Canvas:
    """One card for all of a group's indicators in a hand: a globe with the group's band."""
    face = Canvas.blank(width, height, (58, 40, 96))
    large = min(width, height) > 70
    words = group if width >= 48 else f"{group[:3]}."
    style = lettering.shrunk(words, Style(12 if large else 10, WHITE), width - 4, 8)
    face.text((width / 2, height - style.size), words, style, "centre", width - 2)
    count_style = Style(14 if large else 11, WHITE, bold=True)
    face.text((width - 3, 0.85 * count_style.size), f"×{count}", count_style, "right")
    radius = round(min(0.3 * width, 0.21 * height))
    x, y = (width // 2, height // 2) if height >= 56 else (radius + 5, radius + 6)
    tilt, lift = GROUP_BANDS[group]
    rise = float(np.degrees(np.arcsin(lift)))
    face.ring((x, y), radius, 1.2, SOFT)
    ends = [polar((x, y), radius + 1, side * (90 - rise) - tilt) for side in (-1, 1)]
    face.line(ends, 2 + radius / 10, GOLD)
    face.panel(Box(0, 0, width, height), RADIUS, (132, 104, 190), outline=1)
    return face
