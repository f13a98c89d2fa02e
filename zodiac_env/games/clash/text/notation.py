"""Actions as text, both ways: `place virgo`, `spin outer`, `pull mars moon sun0`."""

import numpy as np

from zodiac_env.games.clash import actions
from zodiac_env.games.clash.board import NO_DIRECTION, column_of, neighbour, ring_under
from zodiac_env.games.clash.powers import twin_cell
from zodiac_env.games.clash.state import CAPRICORN
from zodiac_env.games.clash.text.spaces import RINGS, Spaces
from zodiac_env.support.checks import one_of
from zodiac_env.support.errors import OptionError

FORMS = {
    "place": "SPACE", "remove": "SPACE", "move": "SPACE", "spin": "RING", "reverse": "RING",
    "spawn": "SPACE", "swap": "SPACE", "twin": "FROM TO", "push": "FROM TO",
    "pull": "SPACE A [B [C]]",
}  # fmt: skip
CELL_VERBS = {
    actions.PLACE: "place",
    actions.REMOVE: "remove",
    actions.MOVE: "move",
    actions.SPAWN: "spawn",
}


def action_cells(g: np.void, action: int) -> tuple[str, list[int]]:
    """The verb of an action other than a spin or reverse, and the cells that it names."""
    kind = int(actions.KINDS[action])
    offset, mover = action - kind, int(g["movers"][g["seat"]])
    here = int(twin_cell(mover, 0))
    if kind == actions.TWIN:
        source = int(twin_cell(mover, offset >> 2))
        return "twin", [source, neighbour(source, offset & 3)]
    if kind == actions.PUSH:
        star = neighbour(here, offset >> 2)
        return "push", [star, neighbour(star, offset & 3)]
    if kind == actions.PULL:
        move, *links = actions.PULL_PATHS[4 * offset : 4 * offset + 4]
        cells = [neighbour(here, move)]
        for direction in (link for link in links if link != NO_DIRECTION):
            here = neighbour(here, direction)
            cells.append(here)
        return "pull", cells
    cell = int(actions.target_cell(action, column_of(mover)))
    occupied = any(int(board) >> cell & 1 for board in (*g["stars"], *g["movers"]))
    swapping = kind == actions.MOVE and occupied and g["signs"][g["seat"]] == CAPRICORN
    return "swap" if swapping else CELL_VERBS[kind], [cell]


def action_to_string(spaces: Spaces, g: np.void, action: int) -> str:
    if action == actions.REVERSE:
        ring = int(ring_under(int(g["movers"][g["seat"]])))
        return f"reverse {RINGS[ring] if ring >= 0 else 'constellation'}"
    if actions.KINDS[action] == actions.SPIN:
        return f"spin {RINGS[action - actions.SPIN]}"
    (verb, cells), names = action_cells(g, action), spaces.names_by_cell(g["rings"])
    return " ".join([verb, *(names[cell] if cell < len(names) else "nowhere" for cell in cells)])


def read_action(spaces: Spaces, text: str) -> list[str]:
    first, *rest = text.split() or [""]
    form = FORMS[verb := one_of("action", first, FORMS)]
    if not len(form.split("[")[0].split()) <= len(rest) <= len(form.split()):
        raise OptionError(f"write it as: {verb} {form}")
    what, allowed = ("ring", RINGS) if form == "RING" else ("space", tuple(spaces.names))
    return [verb, *(one_of(what, word, allowed) for word in rest)]
