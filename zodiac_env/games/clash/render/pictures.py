"""Clash in pictures: the board with its objects, at rest or between two positions."""

from collections import Counter
from typing import NamedTuple

from zodiac_env.games.clash.board import RING_SIZES
from zodiac_env.games.clash.render import pieces
from zodiac_env.games.clash.render.panel import draw_panel
from zodiac_env.games.clash.render.rings import SPACE_RADIUS, Rings, board, labels, places
from zodiac_env.games.clash.render.view import View
from zodiac_env.games.clash.text.spaces import RINGS
from zodiac_env.rendering import glyphs
from zodiac_env.rendering.animation import eased
from zodiac_env.rendering.canvas import Canvas
from zodiac_env.rendering.geometry import Colour, Point, between, mixed, polar
from zodiac_env.rendering.lettering import Style
from zodiac_env.rendering.scene import Scene
from zodiac_env.rendering.theme import NIGHT, WARNING, WHITE

SPIN_FRAMES, MOVE_FRAMES = 8, 5


class Trip(NamedTuple):
    """An object's way from the earlier position. A star may come from, or go to, its supply."""

    side: int
    sign: str  # "" for a star
    source: str | None
    target: str | None
    twin: int = 0  # -1 or 1 for Gemini's movers

    def key(self, space: str | None) -> str:
        """Stars and twins are alike, and so are known by where they stand."""
        known_by = space if self.twin or not self.sign else ""
        return f"{self.sign or 'star'} {self.side} {self.twin} {known_by}"


def picture(scene: Scene, caption: str) -> Canvas:
    view = View(scene)
    canvas, at = position(view)
    labels(canvas, at)
    draw_panel(canvas, view, caption)
    return canvas


def position(view: View) -> tuple[Canvas, dict[str, Point]]:
    """The board with its objects and the traces of the last action, and where its spaces are."""
    canvas, at = _board(view, tuple(view.g["rings"].tolist()))
    trips = _trips(view)
    _winning_lines(canvas, view, at)
    for trip in trips:
        if trip.source and trip.target and trip.source != trip.target:
            glyphs.arrow(canvas, at[trip.source], at[trip.target], SPACE_RADIUS + 3, WHITE)
    _objects(canvas, trips, at, 1)
    _mark_spaces(canvas, view, trips, at)
    return canvas, at


def motion(scene: Scene, caption: str) -> list[Canvas]:
    view = View(scene)
    assert scene.before is not None
    start, trips = scene.before["rings"].astype(int), _trips(view)
    turn = (view.g["rings"] - start + RING_SIZES // 2) % RING_SIZES - RING_SIZES // 2
    pictures = []
    for share in eased(SPIN_FRAMES if turn.any() else MOVE_FRAMES):
        canvas, at = _board(view, tuple((start + turn * share).tolist()))
        _objects(canvas, trips, at, share)
        labels(canvas, at)
        draw_panel(canvas, view, caption)
        pictures.append(canvas)
    return pictures


def _board(view: View, rings: Rings) -> tuple[Canvas, dict[str, Point]]:
    names = tuple(view.game.spaces.names)
    locked = RINGS.index(view.locked) if view.locked else -1
    return board(names, rings, locked).copy(), places(names, rings)


def _trips(view: View) -> list[Trip]:
    """Every object: stars first, so that movers pass over them."""
    earlier = view.earlier()
    movers = []
    for seat, sign in enumerate(view.signs):
        sources, ends = earlier.movers[seat], view.movers[seat]
        if sign != "gemini":
            movers.append(Trip(seat % 2, sign, sources[0], ends[0]))
            continue
        sources, ends = (sources * 2)[:2], (ends * 2)[:2]
        if sources[0] == ends[1] or sources[1] == ends[0]:
            sources.reverse()
        movers += [Trip(seat % 2, sign, sources[k], ends[k], 2 * k - 1) for k in (0, 1)]

    stars, left, arrived = [], dict(earlier.stars), dict(view.stars)
    for source, target in [
        *carried(earlier, view.scene.last_action),
        *((name, name) for name in view.stars),
    ]:
        if source in left and left[source] == arrived.get(target):
            stars.append(Trip(left.pop(source), "", source, target))
            del arrived[target]
    stars += [Trip(side, "", name, None) for name, side in left.items()]
    stars += [Trip(side, "", None, name) for name, side in arrived.items()]
    return stars + movers


def carried(earlier: View, action: str) -> list[tuple[str, str]]:
    """From where to where an action may take stars."""
    verb, *names = action.split() or [""]
    mover = earlier.movers[earlier.seat][0]
    if verb == "pull":
        return list(zip(names[1:], [mover, *names[1:]], strict=False))
    if verb == "push":
        return [(names[0], names[1])]
    return [(names[0], mover)] if verb == "swap" else []


def _objects(canvas: Canvas, trips: list[Trip], at: dict[str, Point], share: float) -> None:
    crowded = Counter(trip.target for trip in trips if trip.sign)
    lit = {
        trip.target: trip.side
        for trip in trips
        if trip.target and (share == 1 or trip.source == trip.target)
    }
    for name, side in lit.items():
        colour = pieces.SIDE_COLOURS[side]
        with canvas.piece(f"light {side} {name}", at[name]):
            canvas.glow(at[name], 2 * SPACE_RADIUS, colour, 0.55)
            canvas.disc(at[name], SPACE_RADIUS, mixed(NIGHT, colour, 0.14))
            canvas.ring(at[name], SPACE_RADIUS, 1.5, mixed(NIGHT, colour, 0.7))
    for trip in trips:
        start, end = at[trip.source or trip.target or ""], at[trip.target or trip.source or ""]
        x, y = between(start, end, share)
        size = share if trip.source is None else 1 - share if trip.target is None else 1
        if not size:
            continue
        shift = trip.twin * (crowded[trip.target] > 1)
        centre = x + 11 * shift, y + 4 * shift
        with canvas.piece(trip.key(trip.target), centre, was=trip.key(trip.source)):
            if trip.sign:
                radius = 17 if trip.twin else SPACE_RADIUS - 1
                pieces.mover(canvas, centre, trip.side, trip.sign, radius)
            else:
                pieces.star(canvas, centre, trip.side, size * (SPACE_RADIUS - 3))


def _winning_lines(canvas: Canvas, view: View, at: dict[str, Point]) -> None:
    for column in {view.cells[name] % 6 for name in view.winning_spaces}:
        line = [at[name] for name in view.winning_spaces if view.cells[name] % 6 == column]
        colour = pieces.SIDE_COLOURS[view.winner or 0]
        for width, alpha in ((76, 0.14), (62, 0.3)):
            canvas.line([line[0], line[-1]], width, colour, alpha)
        canvas.line([line[0], line[-1]], 6, WHITE)


def _mark_spaces(canvas: Canvas, view: View, trips: list[Trip], at: dict[str, Point]) -> None:
    for trip in trips:
        if trip.source is None and trip.target:
            with canvas.piece(f"rays {trip.target}", at[trip.target]):
                for k in range(12):
                    ray = [polar(at[trip.target], SPACE_RADIUS + d, 30 * k + 15) for d in (4, 9)]
                    canvas.line(ray, 1.7, WHITE)
        elif trip.target is None and trip.source:
            _badge(canvas, trip.source, at[trip.source], "✖", WARNING)
        elif trip.source and trip.source != trip.target:
            vacated = [polar(at[trip.source], SPACE_RADIUS + 4, 18 * k) for k in range(20)]
            with canvas.piece(f"vacated {trip.key(None)} {trip.source}", at[trip.source]):
                canvas.dots(vacated, 1.6, pieces.SIDE_COLOURS[trip.side])
    if not view.done:
        for name in view.protected:
            with canvas.piece(f"shield {name}", at[name]):
                canvas.ring(at[name], SPACE_RADIUS, 2.5, WHITE)
                glyphs.shield(canvas, polar(at[name], SPACE_RADIUS + 1, 45), 9, WHITE)
        for name in view.moved_twin:
            _badge(canvas, name, at[name], "✔", WHITE)


def _badge(canvas: Canvas, name: str, place: Point, character: str, colour: Colour) -> None:
    centre = polar(place, SPACE_RADIUS + 1, -45)
    with canvas.piece(f"{character} {name}", centre):
        canvas.disc(centre, 11, NIGHT)
        canvas.disc(centre, 9, colour)
        canvas.symbol(centre, character, Style(13, NIGHT, bold=True))
