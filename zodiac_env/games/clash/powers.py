"""The twelve powers: which actions each one allows, and what those that move stars do."""

import numpy as np

from zodiac_env.core.rule import (
    Int,
    Setup,
    State,
    allow,
    anywhere,
    inlined_rule,
    lookup,
    lowest_bit,
    rule,
    value_when,
    when,
    where,
    within,
)
from zodiac_env.games.clash.actions import (
    CHAINS,
    PULL,
    PULL_PATHS,
    PUSH,
    REVERSE,
    SPAWN,
    TWIN,
    chains_from,
)
from zodiac_env.games.clash.board import (
    BOARD,
    CONSTELLATION_RING,
    OUTER,
    PLANET_RINGS,
    ROW,
    carried,
    column_of,
    holds,
    neighbour,
    neighbours,
    turned,
    walk_table,
)
from zodiac_env.games.clash.state import (
    AQUARIUS,
    ARIES,
    ARIES_SPACES,
    CANCER,
    CAPRICORN,
    GEMINI,
    LEO,
    LEO_SPACES,
    LIBRA,
    PISCES,
    SAGITTARIUS,
    SAGITTARIUS_SPACES,
    SCORPIO,
    SEATS,
    TAURUS,
    VIRGO,
    landmarks,
    ring_setting,
    supply,
)

_STEPS = walk_table([(direction,) for direction in range(4)])
_CHAINS = walk_table([chain for direction in range(4) for chain in chains_from(direction)])
_THREE_WAYS = (1 << 3 * CHAINS) - 1
_PUSHED = walk_table([(to_star,) for to_star in range(4) for _ in range(4)])
_PUSHED_TO = walk_table([(to_star, on) for to_star in range(4) for on in range(4)], first=1)
# By locked ring, from NO_RING on.
_UNLOCKED_RINGS = np.array([PLANET_RINGS & ~(ROW << 6 * row) for row in range(OUTER - 1, 5)])
_STRAIGHT_ON = walk_table([(direction, direction) for direction in range(4)], first=1)
# At [16 * cell + a bit for each of some directions]: the cells two steps straight on.
_TWO_STEPS = np.bitwise_or.reduce(
    _STRAIGHT_ON[:, None] * (np.arange(16)[:, None] >> np.arange(4) & 1), axis=2
).ravel()


@inlined_rule
def destinations(
    g: State, setup: Setup, sign: Int, mover: Int, own: Int, stars: Int, empty: Int, beside: Int
) -> Int:
    """Where one action can take the mover. `beside` is its neighbours."""
    together = mover & (mover - 1) == 0
    steps, setting = beside & empty * together, ring_setting(g)
    touching = beside & own
    cancer = (sign == CANCER) & (mover & CONSTELLATION_RING != 0)
    return (
        steps
        | (CONSTELLATION_RING & empty) * cancer
        | beside * (sign == CAPRICORN)
        | landmarks(setup.landmarks, ARIES_SPACES, setting) * (sign == ARIES) & (empty | stars)
        | landmarks(setup.landmarks, SAGITTARIUS_SPACES, setting) * (sign == SAGITTARIUS) & empty
        | value_when(sign == SCORPIO, _second_steps, steps, empty)
        | value_when((sign == AQUARIUS) & (touching != 0), _beyond_stars, touching, own, empty)
        | value_when(sign == PISCES, _jumps, mover, empty)
    )


@rule
def _second_steps(steps: Int, empty: Int) -> Int:
    return neighbours(steps) & empty


@rule
def _beyond_stars(group: Int, own: Int, empty: Int) -> Int:
    """Aquarius: the empty neighbours of the groups of stars that touch the mover."""
    around = neighbours(group)
    while anywhere(around & own & ~group != 0):
        group = group | around & own
        around = neighbours(group)
    return around & empty


@rule
def _jumps(mover: Int, empty: Int) -> Int:
    """Pisces: the empty cells straight behind a neighbouring object."""
    cell = lowest_bit(mover)
    return lookup(_TWO_STEPS, 16 * cell + _ways_onto(~empty & BOARD, cell)) & empty


@inlined_rule
def allow_powers(
    g: State, setup: Setup, sign: Int, mover: Int, own: Int, empty: Int, beside: Int
) -> None:
    """The powers that are more than a move."""
    touches_a_star = beside & own != 0
    when((sign == TAURUS) & touches_a_star, _allow_pulls, g, mover, own, empty)
    when(sign == GEMINI, _allow_twins, g, mover, empty)
    when((sign == LEO) & (own != 0), _allow_spawns, g, setup, mover, own, empty)
    when((sign == VIRGO) & touches_a_star, _allow_pushes, g, mover, own, empty)
    reversible = mover & lookup(_UNLOCKED_RINGS, g.locked + 1) != 0
    allow(g, REVERSE, 1 * ((sign == LIBRA) & reversible), 1)


@rule
def _allow_pulls(g: State, mover: Int, own: Int, empty: Int) -> None:
    cell = lowest_bit(mover)
    chains, moves = within(own, _CHAINS, cell), _ways_onto(empty, cell)
    for move in range(4):
        # `first_link` goes round the other three directions, from the one after the move's.
        pulls = (chains >> CHAINS * (move + 1) | chains << CHAINS * (3 - move)) & _THREE_WAYS
        allow(g, PULL + 3 * CHAINS * move, pulls * holds(moves, move), 3 * CHAINS)


@rule
def _ways_onto(board: Int, cell: Int) -> Int:
    """A bit for each direction in which the cell has a neighbour on the board."""
    return within(board, _STEPS, cell)


@rule
def twin_cell(twins: Int, second: Int) -> Int:
    """The cell of the first twin or the second, which is the same one if they are together."""
    others = twins & (twins - 1)
    return lowest_bit(where((second != 0) & (others != 0), others, twins))


@rule
def _allow_twins(g: State, twins: Int, empty: Int) -> None:
    first, second, rested = lowest_bit(twins), twin_cell(twins, 1), twins & ~g.moved_twin
    room = empty | twins
    ways = _ways_onto(room, first) * holds(rested, first)
    more = _ways_onto(room, second) * holds(rested, second) * (second != first)
    allow(g, TWIN, ways | more << 4, 8)


@rule
def _allow_spawns(g: State, setup: Setup, mover: Int, own: Int, empty: Int) -> None:
    sources = landmarks(setup.landmarks, LEO_SPACES, ring_setting(g)) & own
    if not anywhere(sources):
        return
    cells = neighbours(sources) & empty
    allow(g, SPAWN, turned(cells, column_of(mover)) * (supply(own) > 0), 30)


@rule
def _allow_pushes(g: State, mover: Int, own: Int, empty: Int) -> None:
    cell = lowest_bit(mover)
    allow(g, PUSH, within(own, _PUSHED, cell) & within(empty, _PUSHED_TO, cell), 16)


@rule
def ring_under(mover: Int) -> Int:
    """0 to 2 for the rings that spin, and less for the constellation ring."""
    return lowest_bit(mover) // 6 - OUTER


@rule
def swap(g: State, target: Int) -> None:
    """Capricorn: the object on `target` takes the cell that the mover is leaving.

    A star's protection goes with it, here and when it is pulled or pushed.
    """
    left = lowest_bit(g.movers[g.seat])
    g.stars[0] = carried(g.stars[0], target, left)
    g.stars[1] = carried(g.stars[1], target, left)
    g.protected = carried(g.protected, target, left)
    g.fresh = carried(g.fresh, target, left)
    for seat in range(SEATS):
        if seat < 2 or anywhere(g.movers[seat]):
            g.movers[seat] = carried(g.movers[seat], target, left)


@rule
def pull(g: State, action: Int) -> None:
    path, seat = 4 * (action - PULL), g.seat
    vacated = lowest_bit(g.movers[seat])
    g.movers[seat] = 1 << neighbour(vacated, lookup(PULL_PATHS, path))
    own, fresh = g.stars[seat & 1], g.fresh
    for link in range(1, 4):
        star = neighbour(vacated, lookup(PULL_PATHS, path + link))
        own, fresh = carried(own, star, vacated), carried(fresh, star, vacated)
        vacated = star
    g.stars[seat & 1], g.fresh = own, fresh


@rule
def push(g: State, action: Int) -> None:
    seat, directions = g.seat, action - PUSH
    star = neighbour(lowest_bit(g.movers[seat]), directions >> 2)
    target = neighbour(star, directions & 3)
    g.stars[seat & 1] = carried(g.stars[seat & 1], star, target)
    g.fresh = carried(g.fresh, star, target)


@rule
def move_twin(g: State, action: Int) -> None:
    seat, choice = g.seat, action - TWIN
    twins = g.movers[seat]
    cell = twin_cell(twins, choice >> 2)
    moved, rest = 1 << neighbour(cell, choice & 3), twins ^ 1 << cell
    other = where(rest == 0, twins, rest)
    g.movers[seat] = moved | other
    g.moved_twin = moved & ~other
