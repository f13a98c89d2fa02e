"""Clash on a web page: the board with its spin handles, and the actions in words."""

from functools import cache

from zodiac_env.games.clash.board import SPIN_STEPS
from zodiac_env.games.clash.render import pieces
from zodiac_env.games.clash.render.panel import handle
from zodiac_env.games.clash.render.pictures import carried, position
from zodiac_env.games.clash.render.rings import HEIGHT, labels
from zodiac_env.games.clash.render.view import View
from zodiac_env.games.clash.text.spaces import RINGS
from zodiac_env.rendering.board import Board, Offer, Player, Screen, Summary, Target
from zodiac_env.rendering.canvas import Canvas
from zodiac_env.rendering.geometry import Box
from zodiac_env.rendering.scene import Scene
from zodiac_env.rendering.theme import PANEL
from zodiac_env.rendering.words import counted

REACH = 34  # of a click, from a space's centre: wider than the space, for fingers
LABEL_SIZES = {"phone": 23, "tablet": 19, "desktop": 14}
HANDLES = {
    "outer": Box(4, 4, 148, 72),
    "inner": Box(572, 4, 716, 72),
    "sun": Box(572, 648, 716, 716),
}
LABELS = {
    "place": "Place a star on {0}",
    "remove": "Remove the star on {0}",
    "spawn": "Spawn a star on {0}",
    "move": "Move to {0}",
    "swap": "Swap places with what is on {0}",
    "twin": "Step one twin from {0} to {1}",
    "push": "Push the star from {0} to {1}",
    "pull": "Move to {0}, pulling {rest}",
}


def board(scene: Scene, screen: Screen) -> Board:
    view = View(scene)
    canvas, at = position(view)
    labels(canvas, at, LABEL_SIZES[screen])
    targets = {
        name: Target(Box(int(x), int(y), int(x), int(y)).grown(REACH), _contents(view, name), True)
        for name, (x, y) in at.items()
    }
    for ring, box in HANDLES.items():
        with canvas.piece(f"handle {ring}", box.centre):
            handle(canvas, box, ring, ring == view.locked)
        targets[ring] = Target(box, f"{ring} ring" + ", locked" * (ring == view.locked))
    canvas.width = HEIGHT  # without the room for the picture's panel
    return Board(canvas, targets)


def _contents(view: View, name: str) -> str:
    if name in view.stars:
        star = "protected star" if name in view.protected else "star"
        return f"{name}: {star} of {view.title(view.stars[name])}"
    movers = (
        f"mover of {view.title(seat)}" for seat, names in enumerate(view.movers) if name in names
    )
    return f"{name}: {next(movers, 'empty')}"


def attempts(scene: Scene) -> dict[str, list[str]]:
    view = View(scene)
    mover = view.movers[view.seat]
    reach, found = view.beside(*mover), {ring: [f"spin {ring}"] for ring in RINGS}
    for name in view.cells:
        stuck = [twin for twin in view.moved_twin if name in (twin, *view.beside(twin))]
        if name in view.stars:
            found[name] = [f"remove {name}"]
        else:
            verb = "place" if name in reach or len(mover) > 1 else "move"  # parted twins have none
            found[name] = [f"twin {twin} {name}" for twin in stuck]
            found[name] += [f"{verb} {name}"] * (name not in mover)
    return found


def summary(scene: Scene) -> Summary:
    view = View(scene)
    players = [
        Player(
            pieces.SIDE_COLOURS[seat % 2],
            view.role(seat),
            f"{counted(view.supplies[seat % 2], 'star')} left",
            _emblem(seat % 2, sign),
        )
        for seat, sign in enumerate(view.signs)
    ]
    return Summary(*view.status(), [*view.notes(), view.variant()], players)


@cache
def _emblem(side: int, sign: str) -> Canvas:
    canvas = Canvas(44, 44, PANEL, 22)
    pieces.mover(canvas, (22, 22), side, sign, 17)
    return canvas


def offer(scene: Scene, action: str) -> Offer:
    verb, *names = action.split()
    if names[0] in RINGS:
        clockwise = (SPIN_STEPS[RINGS.index(names[0])] > 0) == (verb == "spin")
        way = "clockwise" if clockwise else "anticlockwise"
        label = f"{verb.title()} the {names[0]} ring {way}" + ", and lock it" * (verb != "spin")
        return Offer(label, (names[0],), preview=True)
    view = View(scene)
    arrows = carried(view, action)
    if verb == "twin":
        arrows = [(names[0], names[1])]
    elif verb in ("move", "swap", "pull"):
        arrows.insert(0, (view.movers[view.seat][0], names[0]))
    targets = dict.fromkeys([*names, *(start for start, _ in arrows)])
    return Offer(LABELS[verb].format(*names, rest=", ".join(names[1:])), (*targets,), (*arrows,))
