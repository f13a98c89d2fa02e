"""What a seat sees, in its own frame: lines are columns, and its mover is in column 0."""

from zodiac_env.core.layout import Layout, Part
from zodiac_env.core.rule import Int, Output, Setup, State, rule, where, write_bits, write_bytes
from zodiac_env.games.clash.board import CELLS, column_of, line_gaps, turned
from zodiac_env.games.clash.state import (
    ARIES,
    ARIES_SPACES,
    LEO,
    LEO_SPACES,
    SAGITTARIUS,
    SAGITTARIUS_SPACES,
    SUPPLY,
    landmarks,
    supply,
)

PLANES = (
    "own_stars", "other_stars", "own_mover", "next_mover", "partner_mover", "last_mover",
    "protected", "aries_spaces", "leo_spaces", "sagittarius_spaces",
    "own_gaps", "own_spin_gaps", "other_gaps", "other_spin_gaps",
)  # fmt: skip
OBSERVATION = Layout(
    *(Part(name, CELLS) for name in PLANES),
    Part("signs", 4 * 12),
    Part("on_turn", 4),
    Part("actions_left", 3),
    Part("placed", 1),
    Part("removed", 1),
    Part("moved_twin", 2),
    Part("locked_ring", 3),
    Part("locking_ring", 3),
    Part("own_winning_spins", 3),
    Part("other_winning_spins", 3),
    Part("strategic", 1),
    Part("teams", 1),
    Part("supplies", 2, high=SUPPLY, unit=SUPPLY),
    Part("turns_left", 1, high=255, unit=200),
)
AT = OBSERVATION.starts
FLAGS = AT.supplies - AT.on_turn


@rule
def _one_hot(index: Int) -> Int:
    """No bit for -1."""
    return (1 << index + 1) >> 1


@rule
def _two_planes(out: Output, at: int, first: Int, second: Int) -> None:
    write_bits(out, at, first | second << CELLS, 60)


@rule
def observe(g: State, setup: Setup, seat: Int, out: Output) -> None:
    # The other seats in playing order. In a game of two, the last two seats are empty.
    following = g.after[seat]
    partner, last = seat ^ 2, following ^ 2
    column = column_of(g.movers[seat])

    own, other = turned(g.stars[seat & 1], column), turned(g.stars[following & 1], column)
    _two_planes(out, AT.own_stars, own, other)
    _two_planes(
        out, AT.own_mover, turned(g.movers[seat], column), turned(g.movers[following], column)
    )
    _two_planes(
        out, AT.partner_mover, turned(g.movers[partner], column), turned(g.movers[last], column)
    )

    signs = _one_hot(g.signs[seat]) | _one_hot(g.signs[following]) << 12
    signs = signs | _one_hot(g.signs[partner]) << 24 | _one_hot(g.signs[last]) << 36
    present = signs | signs >> 12 | signs >> 24 | signs >> 36
    aries = landmarks(g, setup.landmarks, ARIES_SPACES) * (present >> ARIES & 1)
    leo = landmarks(g, setup.landmarks, LEO_SPACES) * (present >> LEO & 1)
    sagittarius = landmarks(g, setup.landmarks, SAGITTARIUS_SPACES) * (present >> SAGITTARIUS & 1)
    _two_planes(out, AT.protected, turned(g.protected | g.fresh, column), turned(aries, column))
    _two_planes(out, AT.leo_spaces, turned(leo, column), turned(sagittarius, column))

    own_gaps, own_spin_gaps, own_spins = line_gaps(own)
    other_gaps, other_spin_gaps, other_spins = line_gaps(other)
    _two_planes(out, AT.own_gaps, own_gaps, own_spin_gaps)
    _two_planes(out, AT.other_gaps, other_gaps, other_spin_gaps)
    write_bits(out, AT.signs, signs, 48)

    on_turn, strategic, moved = g.seat, g.strategic, g.moved_twin
    first_twin_moved = turned(moved, column) < turned(g.movers[on_turn] ^ moved, column)
    flags = (
        1 * (on_turn == seat)
        | 2 * (on_turn == following)
        | 4 * (on_turn == partner)
        | 8 * (on_turn == last)
        | _one_hot(1 + strategic - g.taken) << (AT.actions_left - AT.on_turn)
        | 1 * g.placed << (AT.placed - AT.on_turn)
        | 1 * g.removed << (AT.removed - AT.on_turn)
        | (2 - first_twin_moved) * (moved != 0) << (AT.moved_twin - AT.on_turn)
        | _one_hot(g.locked) << (AT.locked_ring - AT.on_turn)
        | _one_hot(g.locking) << (AT.locking_ring - AT.on_turn)
        | own_spins << (AT.own_winning_spins - AT.on_turn)
        | other_spins << (AT.other_winning_spins - AT.on_turn)
        | 1 * strategic << (AT.strategic - AT.on_turn)
        | 1 * (setup.players == 4) << (AT.teams - AT.on_turn)
    )
    write_bits(out, AT.on_turn, flags, FLAGS)
    turns_left = g.turns_left
    counts = supply(own) | supply(other) << 8 | where(turns_left < 255, turns_left, 255) << 16
    write_bytes(out, AT.supplies, counts, 3)


@rule
def reveal(g: State, setup: Setup, out: Output) -> None:
    """Clash hides nothing, so the full view is seat 0's."""
    observe(g, setup, g.seat * 0, out)


@rule
def determinize(g: State, setup: Setup, seat: Int) -> None:
    """Nothing is hidden, so nothing is drawn."""
