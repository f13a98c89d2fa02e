"""Action ids. Cells and directions are in the mover's own frame: its column is column 0."""

import numpy as np

from zodiac_env.core.rule import Int, lookup, rule
from zodiac_env.games.clash.board import CELLS, NO_DIRECTION

PLACE = 0  # + cell
REMOVE = 30  # + cell
SPIN = 60  # + ring
REVERSE = 63  # the ring that the mover is on
MOVE = 64  # + cell; for Capricorn, a swap if the cell holds an object
SPAWN = 94  # + cell
TWIN = 124  # + 4 * (first or second twin) + direction
PUSH = 132  # + 4 * direction to the star + direction it goes
PULL = 148  # + CHAINS * (3 * direction of the move + which other direction leads to A) + chain
CHAINS = 13  # A alone; then for each of three ways on to B: A and B, and three ways on to C
ACTIONS = PULL + 12 * CHAINS

_FIRSTS = np.array([PLACE, REMOVE, SPIN, REVERSE, MOVE, SPAWN, TWIN, PUSH, PULL], np.int64)
KIND_NUMBERS = np.searchsorted(_FIRSTS, np.arange(ACTIONS), side="right") - 1  # by action
KINDS = _FIRSTS[KIND_NUMBERS]

_TARGETS = np.array(
    [
        6 * (cell // 6) + (cell + column) % 6
        for column in range(6)
        for cell in (np.arange(ACTIONS) - KINDS) % CELLS
    ],
    np.int8,
)


@rule
def target_cell(action: Int, column: Int) -> Int:
    """The cell that a place, remove, move or spawn names, for a mover in this column."""
    return lookup(_TARGETS, ACTIONS * column + action) + np.int64(0)


@rule
def onward(direction: Int, way: Int) -> Int:
    """The three ways (0 to 2) to go on after a step in `direction` without going back."""
    return (direction + 3 + way) & 3


@rule
def first_link(move: Int, way: Int) -> Int:
    """The three directions (0 to 2) in which a chain can lie when the mover leaves by `move`."""
    return (move + 1 + way) & 3


def chains_from(a: int) -> list[tuple[int, ...]]:
    """The chains whose first link lies in direction `a`, as the directions to A, B and C."""
    chains: list[tuple[int, ...]] = [(a,)]
    for b in (onward(a, way) for way in range(3)):
        chains += [(a, b), *((a, b, onward(b, way)) for way in range(3))]
    return chains


# By pull: the directions of the move, A, B and C.
PULL_PATHS = np.array(
    [
        (move, *chain, NO_DIRECTION, NO_DIRECTION)[:4]
        for move in range(4)
        for way in range(3)
        for chain in chains_from(first_link(move, way))
    ],
    np.int64,
).ravel()
