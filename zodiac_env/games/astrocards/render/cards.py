"""The faces of cards, at any size. A larger card has room for more of its data."""

from functools import lru_cache

import numpy as np

from zodiac_env.games.astrocards.edition import sky
from zodiac_env.games.astrocards.edition.cards import Card
from zodiac_env.games.astrocards.render.objects import draw_object
from zodiac_env.rendering import glyphs, lettering
from zodiac_env.rendering.canvas import Canvas
from zodiac_env.rendering.geometry import Box, Colour, Point, mixed, polar
from zodiac_env.rendering.lettering import Style
from zodiac_env.rendering.theme import EDGE, FAINT, GOLD, NIGHT, SOFT, WHITE
from zodiac_env.rendering.words import points

RADIUS = 6
TILE = 100, 62
CLOSE_UP_WIDTH = 150  # a wider card has room for all its data
FACE = (13, 17, 44)
GROUP_COLOURS = {
    "ecliptic": (112, 70, 168),
    "northern": (36, 98, 168),
    "southern": (22, 116, 104),
    "equatorial": (156, 80, 44),
}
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
def card_face(
    card: Card,
    value: float,
    width: int,
    height: int,
    photo: bytes | None = None,
    doubled: bool = False,
) -> Canvas:
    """`photo` is the edition's own picture for it. A `doubled` value is marked as such."""
    face, band = Canvas(width, height, FACE, RADIUS), _band_height(width, height)
    legend = _legend(card, width, height)
    bottom = height - band - 2 - sum(round(1.2 * style.size) for _, style in legend)
    corner = min(0.5 * width, 0.46 * height, 16 + 0.2 * width)
    _artwork(face, Box(2, 2, width - 2, bottom), corner, card, photo)

    rounding = [polar((RADIUS, RADIUS), RADIUS, -30 * k) for k in range(4)]
    face.polygon([(corner, 0), *rounding, (0, corner)], CORNER_COLOURS[card.corner])
    corner_mark(face, (0.3 * corner, 0.3 * corner), 0.175 * corner, card.corner, NIGHT)
    size = 22 if width > CLOSE_UP_WIDTH else 14 if min(width, height) > 70 else 11
    at, room = (width - 0.3 * size, 0.85 * size), width - 0.6 * corner - 2
    style = Style(size, GOLD if doubled else WHITE, bold=True)
    face.text(at, points(value), style, "right", room, smallest=7)
    if doubled:
        face.text((at[0], at[1] + size), "×2", Style(size - 3, GOLD), "right")

    for words, style in legend:
        at = width / 2, bottom + 0.6 * style.size
        face.text(at, words, style, "centre", width - 4, smallest=max(8, style.size - 3))
        bottom += round(1.2 * style.size)
    _group_band(face, card.group, band, f"{card.id} {card.group}" if width >= 76 else card.id)
    face.panel(Box(0, 0, width, height), RADIUS, mixed(EDGE, SOFT, 0.2), outline=1)
    return face


@lru_cache(maxsize=512)
def card_tile(card: Card, value: float, photo: bytes | None, doubled: bool) -> Canvas:
    """For a small screen, where a whole card's letters could not be read."""
    (width, height), ink = TILE, GOLD if doubled else WHITE
    face = Canvas(width, height, FACE, RADIUS)
    _group_band(face, card.group, 14, f"{card.id} {card.group}")
    if photo is None:
        draw_object(face, (45, 12), 9, card)
    else:
        face.photo(Box(30, 2, 58, 22), photo)
    face.panel(Box(0, 0, 22, 20), RADIUS, CORNER_COLOURS[card.corner])
    corner_mark(face, (11, 10), 6, card.corner, NIGHT)
    face.text((width - 5, 11), points(value), Style(15, ink, bold=True), "right", 38, smallest=9)
    if doubled:
        face.text((24, 11), "×2", Style(10, GOLD))
    style = lettering.shrunk(max(card.name.split(), key=len), Style(11, WHITE), width - 6, 8)
    lines = lettering.wrapped(card.name, style, width - 6, 2)
    for row, line in enumerate(lines):
        face.text((width / 2, 35 + 12 * row - 6 * (len(lines) - 1)), line, style, "centre")
    face.panel(Box(0, 0, width, height), RADIUS, mixed(EDGE, SOFT, 0.2), outline=1)
    return face


def _band_height(width: int, height: int) -> int:
    return 22 if width > CLOSE_UP_WIDTH else 15 if height >= 84 else 13


def _group_band(face: Canvas, group: str, height: int, words: str) -> None:
    """Along the foot, in the colour that the group's cards and indicators share."""
    box = Box(0, face.height - height, face.width, face.height)
    face.panel(box, RADIUS, GROUP_COLOURS[group])
    face.panel(box._replace(bottom=box.top + RADIUS), 0, GROUP_COLOURS[group])
    style = lettering.shrunk(words, Style(2 * height // 3 + 1, WHITE), face.width - 4, 8)
    face.text((face.width / 2, box.top + height / 2 - 0.5), words, style, "centre", face.width - 2)


def _artwork(face: Canvas, box: Box, corner: float, card: Card, photo: bytes | None) -> None:
    """The object, and on a larger card its place in the constellation."""
    close_up = face.width > CLOSE_UP_WIDTH
    if close_up:
        _chart(face, Box(40, box.bottom - 62, box.right - 38, box.bottom - 8), card)
        box = box._replace(bottom=box.bottom - 68)
    if photo is not None:
        face.photo(box._replace(top=round(0.62 * corner), bottom=box.bottom - 1), photo)
        return
    box = box._replace(top=round(0.35 * corner))
    if (radius := min(0.43 * box.width, 0.48 * box.height)) >= 8:
        draw_object(face, box.centre, radius, card)


def _legend(card: Card, width: int, height: int) -> list[tuple[str, Style]]:
    """The lines under the object."""
    if height < 84 or width < 48:
        return []
    magnitude = "" if card.magnitude is None else f"mag {card.magnitude:.1f}".replace("-", "−")
    if width > CLOSE_UP_WIDTH:
        title, plain = Style(16, WHITE, bold=True), Style(11, SOFT)
        data = (
            " in ".join(filter(None, (card.kind, card.constellation_name))),
            " · ".join(filter(None, (card.catalogue_id, magnitude))),
            _position(card),
        )
        return [
            *((line, title) for line in lettering.wrapped(card.name, title, width - 12, 2)),
            *((line, plain) for line in data if line),
        ]
    lines = _name_lines(card.name, Style(11 if width > 72 else 10, WHITE), width - 5)
    if height >= 140:
        kind = card.kind if lettering.length(card.kind, Style(8, SOFT)) < width - 5 else ""
        lines += [(line, Style(9, SOFT)) for line in (kind or card.catalogue_id, magnitude) if line]
    return lines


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
    face.dots(sorted({at[star] for star in stars}), round(1.15 * weight, 1), WHITE)
    for place in marked:
        colour = CORNER_COLOURS[card.corner]
        face.glow(at[place], round(12 * weight), colour, 0.8)
        face.ring(at[place], round(4.6 * weight), round(1.3 * weight, 1), colour)


@lru_cache(maxsize=128)
def indicator_face(group: str, count: int, width: int, height: int) -> Canvas:
    """One card for all of a group's indicators in a hand: a globe with the group's band."""
    face = Canvas(width, height, mixed(FACE, GROUP_COLOURS[group], 0.45), RADIUS)
    large = min(width, height) > 70
    _group_band(face, group, _band_height(width, height), group if width >= 48 else f"{group[:3]}.")
    if height >= 100:
        face.text((width / 2, height - 24), "indicator", Style(10, SOFT), "centre")
    count_style = Style(14 if large else 11, WHITE, bold=True)
    face.text((width - 3, 0.85 * count_style.size), f"×{count}", count_style, "right")
    radius = round(min(0.3 * width, 0.21 * height))
    x, y = (width // 2, height // 2 - 6) if height >= 56 else (radius + 5, radius + 6)
    tilt, lift = GROUP_BANDS[group]
    rise = float(np.degrees(np.arcsin(lift)))
    face.ring((x, y), radius, 1.2, SOFT)
    ends = [polar((x, y), radius + 1, side * (90 - rise) - tilt) for side in (-1, 1)]
    face.line(ends, 2 + radius / 10, GOLD)
    face.panel(Box(0, 0, width, height), RADIUS, mixed(GROUP_COLOURS[group], WHITE, 0.2), outline=1)
    return face
