"""The twelve powers. A sign's rule says what its card allows, and any effect follows it.

`mover`, `own` (its side's stars), `stars`, `empty` and `beside` (its neighbours) are boards.
"""

from zodiac_env.core.rule import (
    Bool,
    Int,
    Setup,
    State,
    allow,
    anywhere,
    bit_at,
    inlined_rule,
    lookup,
    lowest_bit,
    rule,
    value_when,
    when,
    where,
    without_lowest,
)
from zodiac_env.games.clash import actions, board, state, walks
from zodiac_env.games.clash.board import carried, neighbour, neighbours

LANDMARKS = (
    ("mars", "chiron"),
    ("mercury", "neptune"),
    ("moon", "jupiter", "sagittarius", "gemini"),
)
ARIES_SPACES, LEO_SPACES, SAGITTARIUS_SPACES = range(3)


@inlined_rule
def aries(g: State, setup: Setup, setting: Int, stars: Int, empty: Int) -> Int:
    """Go from anywhere to mars or chiron, unless a mover is there. A star there is destroyed."""
    planets = state.landmarks(setup, ARIES_SPACES, setting)
    if setup.aries_spares_protected:
        return planets & (empty | stars & ~g.protected)
    return planets & (empty | stars)


@rule
def taurus(g: State, mover: Int, own: Int, empty: Int) -> None:
    """Step to an empty neighbour, with a chain of up to three own stars following behind."""
    cell = lowest_bit(mover)
    actions.offer_pulls(g, walks.ways_onto(empty, cell), walks.chains_on(own, cell))


@rule
def pull(g: State, action: Int) -> None:
    seat = g.seat
    vacated = lowest_bit(g.movers[seat])
    g.movers[seat] = 1 << neighbour(vacated, actions.pull_direction(action, 0))
    own, fresh = g.stars[seat & 1], g.fresh
    for link in range(1, 4):
        star = neighbour(vacated, actions.pull_direction(action, link))
        own, fresh = carried(own, star, vacated), carried(fresh, star, vacated)
        vacated = star
    g.stars[seat & 1], g.fresh = own, fresh


@rule
def gemini(g: State, twins: Int, empty: Int) -> None:
    """Step one twin to an empty neighbour or onto the other. Left alone, it rests for the turn."""
    first, second, rested = lowest_bit(twins), twin_cell(twins, 1), twins & ~g.moved_twin
    room = empty | twins
    ways = walks.ways_onto(room, first) * bit_at(rested, first)
    second_ways = walks.ways_onto(room, second) * bit_at(rested, second) * (second != first)
    allow(g, actions.TWIN, ways | second_ways << 4, 8)


@rule
def twin_cell(twins: Int, second: Int) -> Int:
    """The cell of the first twin or the second, which is the same one if they are together."""
    others = without_lowest(twins)
    return lowest_bit(where((second != 0) & (others != 0), others, twins))


@rule
def move_twin(g: State, action: Int) -> None:
    seat, (second, way) = g.seat, actions.in_fours(action - actions.TWIN)
    twins = g.movers[seat]
    cell = twin_cell(twins, second)
    moved, rest = 1 << neighbour(cell, way), twins ^ 1 << cell
    other = where(rest == 0, twins, rest)
    g.movers[seat] = moved | other
    g.moved_twin = moved & ~other


@inlined_rule
def cancer(mover: Int, empty: Int) -> Int:
    """From the constellation ring, go to any empty space of that ring."""
    return (board.CONSTELLATION_RING & empty) * (mover & board.CONSTELLATION_RING != 0)


@rule
def leo(g: State, setup: Setup, mover: Int, own: Int, empty: Int) -> None:
    """With an own star on mercury or neptune, add one from the supply next to that planet."""
    planets = state.landmarks(setup, LEO_SPACES, state.ring_setting(g)) & own
    if anywhere(planets):
        cells = (neighbours(planets) & empty) * (state.supply(setup, g.seat & 1, own) > 0)
        allow(g, actions.SPAWN, board.turned(cells, board.column_of(mover)), board.CELLS)


@rule
def virgo(g: State, mover: Int, own: Int, empty: Int) -> None:
    """Send an own star that is next to the mover on to an empty neighbour of that star."""
    allow(g, actions.PUSH, walks.two_steps_onto(own, empty, lowest_bit(mover)), 16)


@rule
def push(g: State, action: Int) -> None:
    seat, (to_star, onward) = g.seat, actions.in_fours(action - actions.PUSH)
    star = neighbour(lowest_bit(g.movers[seat]), to_star)
    target = neighbour(star, onward)
    g.stars[seat & 1] = carried(g.stars[seat & 1], star, target)
    g.fresh = carried(g.fresh, star, target)


@inlined_rule
def libra(g: State, mover: Int) -> Int:
    """Turn the ring under the mover backwards, if it is free to turn. It is then locked a turn."""
    return 1 * (mover & lookup(board.FREE_RINGS, g.locked + 1) != 0)


@rule
def scorpio(steps: Int, empty: Int) -> Int:
    """Take two steps for one action, both onto empty spaces."""
    return neighbours(steps) & empty


@inlined_rule
def sagittarius(setup: Setup, setting: Int, empty: Int) -> Int:
    """Go from anywhere to moon, jupiter, sagittarius or gemini, if it is empty."""
    return state.landmarks(setup, SAGITTARIUS_SPACES, setting) & empty


@inlined_rule
def capricorn(beside: Int, empty: Int) -> Int:
    """Trade places with any neighbouring star or mover."""
    return beside & ~empty


@rule
def swap(g: State, target: Int) -> None:
    """A star's protection goes with it, here and when it is pulled or pushed."""
    left = lowest_bit(g.movers[g.seat])
    g.stars[0] = carried(g.stars[0], target, left)
    g.stars[1] = carried(g.stars[1], target, left)
    g.protected = carried(g.protected, target, left)
    g.fresh = carried(g.fresh, target, left)
    for seat in range(state.SEATS):
        if seat < 2 or anywhere(g.movers[seat]):
            g.movers[seat] = carried(g.movers[seat], target, left)


@rule
def aquarius(touching: Int, own: Int, empty: Int) -> Int:
    """Travel through a group of own stars that touches the mover, to any empty space beside it."""
    group, around = touching, neighbours(touching)
    while anywhere(around & own & ~group != 0):
        group = group | around & own
        around = neighbours(group)
    return around & empty


@rule
def pisces(mover: Int, empty: Int) -> Int:
    """Jump over a neighbouring star or mover, onto the empty space straight behind it."""
    cell = lowest_bit(mover)
    return walks.straight_behind(cell, walks.ways_onto(board.BOARD ^ empty, cell)) & empty


@inlined_rule
def destinations(
    g: State, setup: Setup, sign: Int, mover: Int, own: Int, stars: Int, empty: Int, beside: Int
) -> Int:
    """Where a `move` can go: one step, unless the twins are apart, or further by a power."""
    steps = beside & empty * (without_lowest(mover) == 0)
    touching, setting = beside & own, state.ring_setting(g)
    return (
        steps
        | aries(g, setup, setting, stars, empty) * (sign == state.ARIES)
        | cancer(mover, empty) * (sign == state.CANCER)
        | value_when(sign == state.SCORPIO, scorpio, steps, empty)
        | sagittarius(setup, setting, empty) * (sign == state.SAGITTARIUS)
        | capricorn(beside, empty) * (sign == state.CAPRICORN)
        | value_when((sign == state.AQUARIUS) & (touching != 0), aquarius, touching, own, empty)
        | value_when(sign == state.PISCES, pisces, mover, empty)
    )


@inlined_rule
def allow_powers(
    g: State, setup: Setup, sign: Int, mover: Int, own: Int, empty: Int, beside: Int
) -> None:
    """The powers that are more than a `move`."""
    touches_a_star = beside & own != 0
    when((sign == state.TAURUS) & touches_a_star, taurus, g, mover, own, empty)
    when(sign == state.GEMINI, gemini, g, mover, empty)
    when((sign == state.LEO) & (own != 0), leo, g, setup, mover, own, empty)
    when((sign == state.VIRGO) & touches_a_star, virgo, g, mover, own, empty)
    allow(g, actions.REVERSE, libra(g, mover) * (sign == state.LIBRA), 1)


@rule
def needs_power(g: State, action: Int) -> Bool:
    """Whether a legal action needs the sign's power. A `move` that is also a step does not."""
    kind, mover = lookup(actions.KINDS, action), g.movers[g.seat]
    steps = neighbours(mover) & ~(g.stars[0] | g.stars[1] | state.all_movers(g))
    is_step = bit_at(steps, actions.target_cell(action, board.column_of(mover))) == 1
    return (kind >= actions.REVERSE) & ~((kind == actions.MOVE) & is_step)
