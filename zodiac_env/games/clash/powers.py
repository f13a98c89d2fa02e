"""The twelve powers: which actions each one allows, and what those that move stars do."""

from zodiac_env.core.rule import (
    Int,
    Setup,
    State,
    allow,
    anywhere,
    inlined_rule,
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
    first_link,
)
from zodiac_env.games.clash.board import (
    BOARD,
    CONSTELLATION_RING,
    OUTER,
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
    all_movers,
    landmarks,
    supply,
)

_STEPS = walk_table([(direction,) for direction in range(4)])
_CHAINS = walk_table([chain for direction in range(4) for chain in chains_from(direction)])
_PUSHED = walk_table([(to_star,) for to_star in range(4) for _ in range(4)])
_PUSHED_TO = walk_table([(to_star, on) for to_star in range(4) for on in range(4)], first=1)


@inlined_rule
def destinations(
    g: State, setup: Setup, sign: Int, mover: Int, own: Int, empty: Int, beside: Int
) -> Int:
    """Where one action can take the mover. `beside` is its neighbours."""
    together = mover & (mover - 1) == 0
    steps = beside & empty * together
    cancer = (sign == CANCER) & (mover & CONSTELLATION_RING != 0)
    return (
        steps
        | (CONSTELLATION_RING & empty) * cancer
        | beside * (sign == CAPRICORN)
        | landmarks(g, setup.landmarks, ARIES_SPACES) * (sign == ARIES) & ~all_movers(g)
        | landmarks(g, setup.landmarks, SAGITTARIUS_SPACES) * (sign == SAGITTARIUS) & empty
        | value_when(sign == SCORPIO, _second_steps, steps, empty)
        | value_when(sign == AQUARIUS, _beyond_stars, beside, own, empty)
        | value_when(sign == PISCES, _jumps, mover, empty)
    )


@rule
def _second_steps(steps: Int, empty: Int) -> Int:
    return neighbours(steps) & empty


@rule
def _beyond_stars(beside: Int, own: Int, empty: Int) -> Int:
    """Aquarius: the empty neighbours of the groups of stars that touch the mover."""
    group = beside & own
    around = neighbours(group)
    while anywhere(around & own & ~group != 0):
        group = group | around & own
        around = neighbours(group)
    return around & empty


@rule
def _jumps(mover: Int, empty: Int) -> Int:
    """Pisces: the empty cells straight behind a neighbouring object."""
    cell, objects, landings = lowest_bit(mover), BOARD ^ empty, mover * 0
    for direction in range(4):
        over = neighbour(cell, direction)
        landings = landings | holds(objects, over) << neighbour(over, direction)
    return landings & empty


@inlined_rule
def allow_powers(g: State, setup: Setup, sign: Int, mover: Int, own: Int, empty: Int) -> None:
    """The powers that are more than a move."""
    when(sign == TAURUS, _allow_pulls, g, mover, own, empty)
    when(sign == GEMINI, _allow_twins, g, mover, empty)
    when(sign == LEO, _allow_spawns, g, setup, mover, own, empty)
    when(sign == VIRGO, _allow_pushes, g, mover, own, empty)
    when(sign == LIBRA, _allow_reverse, g, mover)


@rule
def _allow_pulls(g: State, mover: Int, own: Int, empty: Int) -> None:
    cell = lowest_bit(mover)
    chains, moves = within(own, _CHAINS, cell), _ways_onto(empty, cell)
    if anywhere(chains):
        for move in range(4):
            pulls = mover * 0
            for way in range(3):
                starting_there = chains >> CHAINS * first_link(move, way) & (1 << CHAINS) - 1
                pulls = pulls | starting_there << CHAINS * way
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
    first, second, rested = twin_cell(twins, 0), twin_cell(twins, 1), twins & ~g.moved_twin
    ways = _ways_onto(empty | twins, first) * holds(rested, first)
    more = _ways_onto(empty | twins, second) * holds(rested, second) * (second != first)
    allow(g, TWIN, ways | more << 4, 8)


@rule
def _allow_spawns(g: State, setup: Setup, mover: Int, own: Int, empty: Int) -> None:
    cells = neighbours(landmarks(g, setup.landmarks, LEO_SPACES) & own) & empty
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
def _allow_reverse(g: State, mover: Int) -> None:
    ring = ring_under(mover)
    allow(g, REVERSE, 1 * ((ring >= 0) & (ring != g.locked)), 1)


@rule
def carry_star(g: State, source: Int, target: Int) -> None:
    """Move the star on `source`, if there is one. Its protection goes with it."""
    g.stars[0] = carried(g.stars[0], source, target)
    g.stars[1] = carried(g.stars[1], source, target)
    g.protected = carried(g.protected, source, target)
    g.fresh = carried(g.fresh, source, target)


@rule
def swap(g: State, target: Int) -> None:
    """Capricorn: the object on `target` takes the cell that the mover is leaving."""
    left = lowest_bit(g.movers[g.seat])
    carry_star(g, target, left)
    for seat in range(SEATS):
        g.movers[seat] = carried(g.movers[seat], target, left)


@rule
def pull(g: State, action: Int) -> None:
    path, seat = 4 * (action - PULL), g.seat
    vacated = lowest_bit(g.movers[seat])
    g.movers[seat] = 1 << neighbour(vacated, PULL_PATHS[path])
    for link in range(1, 4):
        star = neighbour(vacated, PULL_PATHS[path + link])
        carry_star(g, star, vacated)
        vacated = star


@rule
def push(g: State, action: Int) -> None:
    star = neighbour(lowest_bit(g.movers[g.seat]), (action - PUSH) >> 2)
    carry_star(g, star, neighbour(star, (action - PUSH) & 3))


@rule
def move_twin(g: State, action: Int) -> None:
    twins, second = g.movers[g.seat], (action - TWIN) >> 2
    moved = 1 << neighbour(twin_cell(twins, second), (action - TWIN) & 3)
    other = 1 << twin_cell(twins, 1 - second)
    g.movers[g.seat] = moved | other
    g.moved_twin = moved & ~other
