"""What a seat sees, in its own frame: lines are columns, and its mover is in column 0."""

from zodiac_env.core.layout import Layout, Part
from zodiac_env.core.rule import (
    Int,
    Output,
    Setup,
    State,
    bit_at,
    clipped,
    inlined_rule,
    one_hot,
    rule,
    value_when,
    where,
    write_bits,
    write_bytes,
)
from zodiac_env.games.clash import state
from zodiac_env.games.clash.board import BOARD, CELLS, column_of, line_gaps, paired, turned
from zodiac_env.games.clash.powers import ARIES_SPACES, LEO_SPACES, SAGITTARIUS_SPACES
from zodiac_env.games.clash.state import SUPPLY, landmarks, power_of, ring_setting, supply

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
def _which_twin(twins: Int, moved: Int, column: Int) -> Int:
    """1 if the first twin has moved, and 2 if the second."""
    return 2 - (turned(moved, column) < turned(twins ^ moved, column))


@rule
def _two_planes(out: Output, at: int, pair: Int) -> None:
    """A whole word is the quickest to write. The next part overwrites its four spare bytes."""
    write_bits(out, at, pair, 64)


@inlined_rule
def _two_signs(g: State, setup: Setup, first: Int, second: Int) -> Int:
    """A sign stands for its power, so a seat without one shows none."""
    return one_hot(power_of(g, setup, first)) | one_hot(power_of(g, setup, second)) << 12


@inlined_rule
def observe(g: State, setup: Setup, seat: Int, out: Output) -> None:
    teams = setup.players == 4
    following = g.after[seat] if teams else seat ^ 1
    mover, side = g.movers[seat], seat & 1
    column = column_of(mover)

    stars = turned(paired(g.stars[side], g.stars[side ^ 1]), column)
    _two_planes(out, AT.own_stars, stars)
    _two_planes(out, AT.own_mover, turned(paired(mover, g.movers[following]), column))
    signs = _two_signs(g, setup, seat, following)
    present, later_movers = signs | signs >> 12, 0
    if teams:
        partner, last = seat ^ 2, following ^ 2
        later_movers = turned(paired(g.movers[partner], g.movers[last]), column)
        later_signs = _two_signs(g, setup, partner, last)
        signs, present = signs | later_signs << 24, present | later_signs | later_signs >> 12
    _two_planes(out, AT.partner_mover, later_movers)

    setting = ring_setting(g)
    aries = landmarks(setup, ARIES_SPACES, setting) * bit_at(present, state.ARIES)
    leo = landmarks(setup, LEO_SPACES, setting) * bit_at(present, state.LEO)
    sagittarius = landmarks(setup, SAGITTARIUS_SPACES, setting) * bit_at(present, state.SAGITTARIUS)
    _two_planes(out, AT.protected, turned(paired(g.protected | g.fresh, aries), column))
    _two_planes(out, AT.leo_spaces, turned(paired(leo, sagittarius), column))

    gaps, spin_gaps, spins = line_gaps(stars)
    _two_planes(out, AT.own_gaps, paired(gaps & BOARD, spin_gaps & BOARD))
    _two_planes(out, AT.other_gaps, paired(gaps >> CELLS, spin_gaps >> CELLS))
    write_bits(out, AT.signs, signs, 64)

    on_turn, strategic, moved = g.seat, g.strategic, g.moved_twin
    twin = value_when(moved != 0, _which_twin, g.movers[on_turn], moved, column)
    place = on_turn ^ seat  # in playing order from this seat
    if teams:
        place = where(place & 1 == 0, place, 1 + (on_turn ^ following))
    flags = (
        1 << place
        | one_hot(1 + strategic - g.taken) << (AT.actions_left - AT.on_turn)
        | 1 * g.placed << (AT.placed - AT.on_turn)
        | 1 * g.removed << (AT.removed - AT.on_turn)
        | twin << (AT.moved_twin - AT.on_turn)
        | one_hot(g.locked) << (AT.locked_ring - AT.on_turn)
        | one_hot(g.locking) << (AT.locking_ring - AT.on_turn)
        | (spins & BOARD) << (AT.own_winning_spins - AT.on_turn)
        | (spins >> CELLS) << (AT.other_winning_spins - AT.on_turn)
        | 1 * strategic << (AT.strategic - AT.on_turn)
        | 1 * teams << (AT.teams - AT.on_turn)
    )
    write_bits(out, AT.on_turn, flags, FLAGS)
    turns_left = g.turns_left
    own, other = supply(setup, side, stars & BOARD), supply(setup, side ^ 1, stars >> CELLS)
    counts = clipped(own, 0, SUPPLY) | clipped(other, 0, SUPPLY) << 8
    write_bytes(out, AT.supplies, counts | where(turns_left < 255, turns_left, 255) << 16, 3)


@rule
def reveal(g: State, setup: Setup, out: Output) -> None:
    """Clash hides nothing, so the full view is seat 0's."""
    observe(g, setup, g.seat * 0, out)


@rule
def determinize(g: State, setup: Setup, seat: Int) -> None:
    """Nothing is hidden, so nothing is drawn."""
