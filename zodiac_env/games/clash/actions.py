"""Action ids, and their bits in `g.legal`. Cells are in the mover's frame: it is in column 0."""

import numpy as np

from zodiac_env.core.rule import Int, State, allow, bit_at, inlined_rule, lookup, rule, where
from zodiac_env.games.clash.board import CELLS, NO_DIRECTION, paired, turned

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
WORDS = 5  # of `g.legal`
ACTIONS_A_TURN = 2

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


def onward(direction: Int, way: Int) -> Int:
    """The three ways (0 to 2) to go on after a step in `direction` without going back."""
    return (direction + 3 + way) & 3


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
_THREE_WAYS = (1 << 3 * CHAINS) - 1


@inlined_rule
def in_fours(offset: Int) -> tuple[Int, Int]:
    """`divmod(offset, 4)`, which NumPy does several times slower."""
    return offset >> 2, offset & 3


@inlined_rule
def pull_direction(action: Int, link: int) -> Int:
    """Link 0 is the mover's step."""
    return lookup(PULL_PATHS, 4 * (action - PULL) + link)


@inlined_rule
def offer_basics(g: State, column: Int, places: Int, removes: Int, spins: Int, moves: Int) -> None:
    """Make these, and nothing else, legal. `spins` has a bit for each ring."""
    g.legal[0] = turned(paired(places, removes), column) << PLACE | spins << SPIN
    g.legal[1] = turned(moves, column)
    for word in range(2, WORDS):
        g.legal[word] = 0


@inlined_rule
def offer_pulls(g: State, ways: Int, chains: Int) -> None:
    for move in range(4):
        # `first_link` goes round the other three directions, from the one after the move's.
        pulls = (chains >> CHAINS * (move + 1) | chains << CHAINS * (3 - move)) & _THREE_WAYS
        allow(g, PULL + 3 * CHAINS * move, pulls * bit_at(ways, move), 3 * CHAINS)


@rule
def branches(g: State, action: Int) -> Int:
    """For `grouped_by`: the kind of action and who will be on turn decide how `play` branches."""
    ending = g.taken + 1 == ACTIONS_A_TURN + g.strategic
    sign = lookup(g.signs, where(ending, lookup(g.after, g.seat), g.seat))
    return 24 * lookup(KIND_NUMBERS, action) + 2 * sign + ending
