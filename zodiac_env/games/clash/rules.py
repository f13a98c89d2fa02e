"""The rules of a turn: which actions are legal, what they do, and how a game ends."""

from zodiac_env.core.rule import (
    Int,
    Setup,
    State,
    anywhere,
    count_bits,
    grouped_by,
    inlined_rule,
    lookup,
    one_hot,
    rule,
    when,
    where,
)
from zodiac_env.core.signs import NO_SIGN
from zodiac_env.games.clash import actions, board, powers
from zodiac_env.games.clash.actions import ACTIONS_A_TURN
from zodiac_env.games.clash.board import column_of, has_line, spun
from zodiac_env.games.clash.state import (
    CAPRICORN,
    NO_RING,
    SEATS,
    all_movers,
    power_of,
    supply,
    take_off,
)

EVERY_RING = 0b111


@inlined_rule
@grouped_by(actions.branches)
def play(g: State, setup: Setup, action: Int) -> None:
    act(g, setup, action)
    find_legal(g, setup)


@inlined_rule
def act(g: State, setup: Setup, action: Int) -> None:
    """Play a legal action, leaving `g.legal` out of date, which saves search time at its leaves."""
    kind, seat = lookup(actions.KINDS, action), g.seat
    cell = actions.target_cell(action, column_of(g.movers[seat]))
    when((kind == actions.PLACE) | (kind == actions.SPAWN), _add_star, g, setup, cell, kind)
    when(kind == actions.REMOVE, _remove, g, cell)
    when(kind == actions.MOVE, _move, g, cell)
    when((kind == actions.SPIN) | (kind == actions.REVERSE), _spin, g, action)
    when(kind == actions.TWIN, powers.move_twin, g, action)
    when(kind == actions.PUSH, powers.push, g, action)
    when(kind == actions.PULL, powers.pull, g, action)

    taken = g.taken + 1
    g.taken = taken
    won = has_line(g.stars[seat & 1])
    when(won, _finish, g, seat & 1)
    when(~won & (taken == ACTIONS_A_TURN + g.strategic), next_turn, g, setup)


@rule
def _add_star(g: State, setup: Setup, cell: Int, kind: Int) -> None:
    """A spawned star is not the turn's `place`, and only by agreement is it protected."""
    placing = kind == actions.PLACE
    g.stars[g.seat & 1] |= 1 << cell
    g.fresh |= (1 << cell) * (placing | setup.protect_spawns)
    g.placed |= placing


@rule
def _remove(g: State, cell: Int) -> None:
    take_off(g, cell)
    g.removed = True


@inlined_rule
def _move(g: State, cell: Int) -> None:
    """Capricorn trades places with what is there, and Aries sends a star there off the board."""
    seat = g.seat
    when(g.signs[seat] == CAPRICORN, powers.swap, g, cell)
    take_off(g, cell)
    g.movers[seat] = 1 << cell


@inlined_rule
def _spin(g: State, action: Int) -> None:
    reversing = action == actions.REVERSE
    ring = where(reversing, board.ring_under(g.movers[g.seat]), action - actions.SPIN)
    g.locking = where(reversing, ring, g.locking)
    spin = ring + 3 * reversing
    g.rings[ring] = board.setting_after(spin, g.rings[ring])

    shifts = board.spin_shifts(spin)
    g.stars[0], g.stars[1] = spun(g.stars[0], g.stars[1], shifts)
    g.movers[0], g.movers[1] = spun(g.movers[0], g.movers[1], shifts)
    g.protected, g.fresh = spun(g.protected, g.fresh, shifts)
    if anywhere(g.movers[2]):
        g.movers[2], g.movers[3] = spun(g.movers[2], g.movers[3], shifts)
    if anywhere(g.moved_twin):
        g.moved_twin = spun(g.moved_twin, 0, shifts)[0]


@rule
def next_turn(g: State, setup: Setup) -> None:
    seat = g.after[g.seat]
    g.seat = seat
    g.protected, g.fresh = g.fresh, 0
    g.locked, g.locking = g.locking, NO_RING
    g.taken = g.moved_twin = 0
    g.placed = g.removed = False
    turns_left = g.turns_left - 1
    g.turns_left = turns_left
    won = has_line(g.stars[seat & 1])
    when(won, _finish, g, seat & 1)
    when(~won & (turns_left == 0), _stop_at_limit, g, setup)


@rule
def _finish(g: State, winning_side: Int) -> None:
    g.done = True
    to_side_0 = where(winning_side == 0, 1.0, -1.0)
    for seat in range(SEATS):
        g.rewards[seat] = -to_side_0 if seat & 1 else to_side_0


@rule
def outcome(g: State, setup: Setup, seat: Int) -> Int:
    """The side on turn has won by a line or by the tiebreak, or else it has lost."""
    side = g.seat & 1
    won = has_line(g.stars[side]) | (g.turns_left == 0) & (_star_lead(g, side) > 0)
    return where(g.truncated, 0.0, where(won == (seat & 1 == side), 1.0, -1.0))


@rule
def _star_lead(g: State, side: Int) -> Int:
    return count_bits(g.stars[side]) - count_bits(g.stars[1 - side])


@rule
def _stop_at_limit(g: State, setup: Setup) -> None:
    g.done = g.truncated = True
    if setup.tiebreak:
        lead = _star_lead(g, 0)
        g.truncated = lead == 0
        when(lead != 0, _finish, g, 1 * (lead < 0))


@inlined_rule
def find_legal(g: State, setup: Setup) -> None:
    """Set `g.legal`. In the strategic variant, a player who must place and cannot loses here."""
    seat, strategic, playing = g.seat, g.strategic, ~g.done
    mover, own, sign = g.movers[seat], g.stars[seat & 1], power_of(g, setup, seat)
    stars = g.stars[0] | g.stars[1]
    empty = board.BOARD ^ (stars | all_movers(g))
    beside = board.neighbours(mover)

    must_place = playing & (g.taken == ACTIONS_A_TURN)
    acting = playing & ~must_place
    may_place = (must_place | acting & ~strategic & ~g.placed) & (supply(setup, seat & 1, own) > 0)
    places = (beside & empty) * may_place
    removes = (beside & stars & ~g.protected) * (acting & ~g.removed)
    spins = (EVERY_RING ^ one_hot(g.locked)) * acting
    moves = powers.destinations(g, setup, sign, mover, own, stars, empty, beside) * acting

    actions.offer_basics(g, column_of(mover), places, removes, spins, moves)
    powers.allow_powers(g, setup, where(acting, sign, NO_SIGN), mover, own, empty, beside)
    when(must_place & (places == 0), _finish, g, 1 - (seat & 1))
