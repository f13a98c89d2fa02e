"""Setting a game up: signs, rings, movers, any head start, and the order of play."""

from zodiac_env.core.chance import below
from zodiac_env.core.rule import (
    Int,
    Setup,
    State,
    bit_at,
    count_bits,
    lookup,
    lowest_bit,
    nth_bit,
    rule,
    where,
)
from zodiac_env.core.signs import NO_SIGN
from zodiac_env.games.clash.board import BOARD, FIRST_COLUMN, LINES, RING_SIZES, ROW, cell_on_rim
from zodiac_env.games.clash.rules import find_legal
from zodiac_env.games.clash.state import GEMINI, LEO, LIBRA, NO_RING, SEATS, all_movers, power_of

ALL_SIGNS = (1 << 12) - 1
MAX_HEAD_START = 9  # the most for which a space is always left, however the draws fall
STAR_DRAWS = 3 + SEATS  # the first label after those of the rings and the signs


@rule
def draw(g: State, setup: Setup) -> None:
    key = g.chance
    g.stars[0] = g.stars[1] = 0
    for ring in range(3):
        g.rings[ring] = below(key, ring, RING_SIZES[ring])
    free = key * 0 + ALL_SIGNS
    for seat in range(SEATS):
        if seat >= setup.players or setup.signs[seat] != NO_SIGN:
            g.signs[seat] = setup.signs[seat]
        elif not setup.distinct_signs:
            g.signs[seat] = below(key, 3 + seat, 12)
        else:
            sign = nth_bit(free, below(key, 3 + seat, 12 - seat))
            g.signs[seat] = sign
            free = free ^ (1 << sign)


@rule
def _home(g: State, setup: Setup, seat: int) -> Int:
    """The constellation space that a mover starts on: in a mirror match, seat 1 goes opposite."""
    home = lookup(setup.homes, g.signs[seat])
    return home + 6 * (g.signs[0] == g.signs[1]) if seat == 1 else home


@rule
def begin(g: State, setup: Setup) -> None:
    _order_play(g, setup, set_movers(g, setup))
    _give_head_start(g, setup)
    g.protected = g.fresh = g.moved_twin = g.taken = 0
    g.locked = g.locking = NO_RING
    g.placed = g.removed = False
    g.strategic = setup.strategic
    g.turns_left = setup.max_turns
    find_legal(g, setup)


@rule
def set_movers(g: State, setup: Setup) -> Int:
    """Returns a bit for each seat that is off the lines. If none would be, the outer ring turns."""
    aligned = g.rings[0] * 0
    for seat in range(setup.players):
        aligned = aligned + ((_home(g, setup, seat) - g.rings[0]) & 1 == 0)
    outer = (g.rings[0] + (aligned == setup.players)) % 12
    g.rings[0] = outer

    unaligned = outer * 0
    for seat in range(setup.players):
        offset = (_home(g, setup, seat) - outer) % 12
        g.movers[seat] = 1 << cell_on_rim(offset)
        unaligned = unaligned | (offset & 1) << seat
    for seat in range(setup.players, SEATS):
        g.movers[seat] = 0
    return unaligned


@rule
def _give_head_start(g: State, setup: Setup) -> None:
    """Draws the stars that are not there yet: `Draws.arrange` brings its own."""
    for side in range(2):
        for star in range(setup.head_start[side]):
            spaces, label = head_start_spaces(g, side), STAR_DRAWS + MAX_HEAD_START * side + star
            cell = nth_bit(spaces, below(g.chance, label, count_bits(spaces)))
            g.stars[side] |= (1 << cell) * (count_bits(g.stars[side]) == star)


@rule
def head_start_spaces(g: State, side: int) -> Int:
    """The empty spaces, but for those of a line on which the side has two stars."""
    a, b, c, d = g.stars[side] >> 6, g.stars[side] >> 12, g.stars[side] >> 18, g.stars[side] >> 24
    closed = ((a & b | c & d | (a | b) & (c | d)) & ROW) * FIRST_COLUMN & LINES
    return BOARD & ~(g.stars[0] | g.stars[1] | all_movers(g) | closed)


@rule
def fit_to_powers(g: State, setup: Setup) -> None:
    """After a change of signs in mid-game, undo what only another power could have done."""
    previous = g.seat * 0
    for seat in range(setup.players):
        first_twin = 1 << lowest_bit(g.movers[seat])
        g.movers[seat] = where(power_of(g, setup, seat) == GEMINI, g.movers[seat], first_twin)
        previous = where(g.after[seat] == g.seat, seat, previous)
    own, last = power_of(g, setup, g.seat), power_of(g, setup, previous)
    g.moved_twin = where(own == GEMINI, g.moved_twin, 0)
    g.locking = where(own == LIBRA, g.locking, NO_RING)
    g.locked = where(last == LIBRA, g.locked, NO_RING)
    g.fresh = where(own == LEO, g.fresh, g.fresh & -g.fresh * g.placed)
    g.protected = where(last == LEO, g.protected, g.protected & -g.protected)
    find_legal(g, setup)


@rule
def _order_play(g: State, setup: Setup, unaligned: Int) -> None:
    """The side with more movers off the lines starts, and such a mover leads its side."""
    off_0, off_1 = bit_at(unaligned, 0), bit_at(unaligned, 1)
    off_2, off_3 = bit_at(unaligned, 2), bit_at(unaligned, 3)
    margin = off_1 + off_3 - off_0 - off_2
    side = where(margin == 0, setup.least_experienced & 1, 1 * (margin > 0))
    lead_0, lead_1 = 2 * (off_2 > off_0), 1 + 2 * (off_3 > off_1)
    set_order(g, setup, where(side == 0, lead_0, lead_1), where(side == 0, lead_1, lead_0))


@rule
def set_order(g: State, setup: Setup, first: Int, second: Int) -> None:
    """`first` is on turn, then `second`, then their partners if they have any."""
    g.seat = first
    partner = 2 * (setup.players == 4)
    g.after[first ^ 2] = second ^ 2
    g.after[second ^ 2] = first
    g.after[first] = second
    g.after[second] = first ^ partner
