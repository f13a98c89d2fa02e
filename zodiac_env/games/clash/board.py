"""The board as 30 bits: five rows of six columns, in which every line is a column.

Row 0 holds the constellation spaces that lie between lines, each just clockwise of its column.
Rows 1 to 4 hold the lines: constellation, outer, inner, sun. Column `k` is the line through outer
space `k`. A space's place in this grid is its *cell*, and a *board* is a set of cells. Neighbours
are then the same at every ring setting, and a spin moves objects from cell to cell.

Two boards fit in one word as a *pair*. `turned` and `line_gaps` then do both for the price of one.
"""

import numpy as np

from zodiac_env.core.rule import (
    Bool,
    Int,
    bit_at,
    inlined_rule,
    lookup,
    lowest_bit,
    rule,
    value_when,
)

CELLS = 30
NOWHERE = 30  # the cell beyond an edge; no board holds it
BETWEEN, CONSTELLATION, OUTER, INNER, SUN = range(5)
CLOCKWISE, OUTWARD, ANTICLOCKWISE, INWARD, NO_DIRECTION = range(5)

ROW = 0b111111
BOARD = (1 << CELLS) - 1
FIRST_COLUMN = sum(1 << 6 * row for row in range(5))
CONSTELLATION_RING = (1 << 12) - 1
LINES = BOARD & ~ROW
TWICE = 1 | 1 << CELLS  # times a board, that board in both halves of a pair
_BETWEEN_ROW, _ALIGNED_ROW, _OUTER_ROW, _INNER_ROW, _SUN_ROW = (
    ROW * TWICE << 6 * row for row in range(5)
)
_FIRST_COLUMNS, _LAST_COLUMNS = FIRST_COLUMN * TWICE, FIRST_COLUMN * TWICE << 5


def step_from(cell: int, direction: int) -> int:
    row, column = divmod(cell, 6)
    if cell >= NOWHERE:
        return NOWHERE
    if direction == CLOCKWISE:
        return 6 * (row ^ 1 if row < OUTER else row) + (column + (row != CONSTELLATION)) % 6
    if direction == ANTICLOCKWISE:
        return 6 * (row ^ 1 if row < OUTER else row) + (column - (row != BETWEEN)) % 6
    if direction == OUTWARD and row > CONSTELLATION:
        return cell - 6
    if direction == INWARD and BETWEEN < row < SUN:
        return cell + 6
    return NOWHERE


_NEIGHBOURS = np.array([step_from(c, d) for d in range(5) for c in range(32)], np.int64)
_COLUMNS = np.arange(65, dtype=np.int64) % 6
_COLUMNS_BEFORE = FIRST_COLUMN * TWICE * ((1 << np.arange(7, dtype=np.int64)) - 1)

# By locked ring, from none on, the cells of the rings that may turn.
FREE_RINGS = np.array([BOARD & ~CONSTELLATION_RING & ~(ROW << 6 * row) for row in range(1, 5)])
RING_SIZES = np.array([12, 6, 6], np.int64)
SPIN_STEPS = np.array([1, -1, 1, -1, 1, -1], np.int64)  # by spin: each ring, then each reversed


def cell_of(ring: int, index: int, rings: tuple[int, int, int]) -> int:
    """The cell of space `index` on a ring, counted from CONSTELLATION, at a ring setting."""
    outer, inner, sun = rings
    if ring == CONSTELLATION:
        column, between = divmod((index - outer) % 12, 2)
        return 6 * (BETWEEN if between else CONSTELLATION) + column
    return 6 * ring + (index + (ring >= INNER) * inner + (ring == SUN) * sun) % 6


SPACES = [(ring, k) for ring in range(CONSTELLATION, 5) for k in range(12 if ring == 1 else 6)]


def _spin_shifts(spin: int) -> list[int]:
    """A spin as four sets of cells, each with how far it moves: two sets go up, and two down."""
    outer, inner, sun = (int(SPIN_STEPS[spin]) * (ring == spin % 3) for ring in range(3))
    groups: dict[int, int] = {}
    for ring, index in SPACES:
        before, after = cell_of(ring, index, (0, 0, 0)), cell_of(ring, index, (outer, inner, sun))
        groups[after - before] = groups.get(after - before, 0) | TWICE << before
    shifts = [[groups[shift], abs(shift)] for shift in sorted(groups, reverse=True)]
    if len(shifts) == 3:
        shifts.insert(1, [0, 0])
    return [value for shift in shifts for value in shift]


_SPINS = np.array([_spin_shifts(spin) for spin in range(6)], np.int64).T.copy()
_SETTINGS_AFTER = ((np.arange(12) + SPIN_STEPS[:, None]) % np.tile(RING_SIZES, 2)[:, None]).ravel()


@rule
def setting_after(spin: Int, setting: Int) -> Int:
    """The number of the ring that is spun."""
    return lookup(_SETTINGS_AFTER, 12 * spin + setting)


@inlined_rule
def spin_shifts(spin: Int) -> tuple[Int, ...]:
    return (
        lookup(_SPINS[0], spin), lookup(_SPINS[1], spin),
        lookup(_SPINS[2], spin), lookup(_SPINS[3], spin),
        lookup(_SPINS[4], spin), lookup(_SPINS[5], spin),
        lookup(_SPINS[6], spin), lookup(_SPINS[7], spin),
    )  # fmt: skip


@inlined_rule
def spun(first: Int, second: Int, shifts: tuple[Int, ...]) -> tuple[Int, Int]:
    """Two boards after the spin that `spin_shifts` describes."""
    pair = paired(first, second)
    moved = (pair & shifts[0]) << shifts[1] | (pair & shifts[2]) << shifts[3]
    moved = moved | (pair & shifts[4]) >> shifts[5] | (pair & shifts[6]) >> shifts[7]
    return moved & BOARD, moved >> CELLS


@rule
def neighbour(cell: Int, direction: Int) -> Int:
    return lookup(_NEIGHBOURS, 32 * direction + cell)


@rule
def cell_on_rim(offset: Int) -> Int:
    """The cell of the constellation space that is `offset` places clockwise of column 0."""
    return (offset >> 1) + 6 * (1 - (offset & 1))


@rule
def ring_under(mover: Int) -> Int:
    """0 to 2 for the rings that spin, and less for the constellation ring."""
    return lowest_bit(mover) // 6 - OUTER


@rule
def paired(first: Int, second: Int) -> Int:
    return first | second << CELLS


@rule
def turned(board: Int, columns: Int) -> Int:
    """The board, or pair, rotated anticlockwise so that column `columns` becomes column 0."""
    wrapping = board & lookup(_COLUMNS_BEFORE, columns)
    return (board ^ wrapping) >> columns | wrapping << (6 - columns)


@inlined_rule
def _ahead(pair: Int, rows: int) -> Int:
    """Only these rows, each turned a column clockwise."""
    return pair << 1 & (rows & ~_FIRST_COLUMNS) | pair >> 5 & (rows & _FIRST_COLUMNS)


@inlined_rule
def _behind(pair: Int, rows: int) -> Int:
    """Only these rows, each turned a column anticlockwise."""
    return pair >> 1 & (rows & ~_LAST_COLUMNS) | pair << 5 & (rows & _LAST_COLUMNS)


@rule
def column_of(mover: Int) -> Int:
    """The column that a seat's own frame puts first: its mover's, or its first twin's."""
    return lookup(_COLUMNS, lowest_bit(mover))


def _around(first: int) -> np.ndarray:
    """By set of the ten cells from `first` on, the cells next to them."""
    sides = [sum({1 << step_from(first + k, way) for way in range(4)}) & BOARD for k in range(10)]
    return np.bitwise_or.reduce((np.arange(1024)[:, None] >> np.arange(10) & 1) * sides, axis=1)


_AROUND_FIRST, _AROUND_MIDDLE, _AROUND_LAST = _around(0), _around(10), _around(20)


@rule
def neighbours(board: Int) -> Int:
    """Every cell next to a cell of the board."""
    around = lookup(_AROUND_FIRST, board & 1023) | lookup(_AROUND_MIDDLE, board >> 10 & 1023)
    return around | lookup(_AROUND_LAST, board >> 20)


@rule
def full_lines(stars: Int) -> Int:
    """A bit for each column that these stars fill."""
    return (stars >> 6) & (stars >> 12) & (stars >> 18) & (stars >> 24) & ROW


@rule
def has_line(stars: Int) -> Bool:
    return full_lines(stars) != 0


@rule
def carried(board: Int, source: Int, target: Int) -> Int:
    """The board after what it has on cell `source`, if anything, goes to cell `target`."""
    there = bit_at(board, source)
    return board ^ (there << source) | (there << target)


@inlined_rule
def _fellows(stars: Int) -> tuple[Int, Int]:
    """Of the cells on lines, those with a star beside them, and those with two across from them.

    A line has two halves: constellation and outer, and inner and sun.
    """
    beside = stars >> 6 & (_ALIGNED_ROW | _INNER_ROW) | stars << 6 & (_OUTER_ROW | _SUN_ROW)
    full = stars & beside
    return beside, full >> 12 & (_ALIGNED_ROW | _OUTER_ROW) | full << 12 & (_INNER_ROW | _SUN_ROW)


@inlined_rule
def line_gaps(stars: Int) -> tuple[Int, Int, Int]:
    """The cells whose three fellows on a line all hold these stars, whatever is on the cell.

    Returns them as the rings stand; then as any one spin would leave them; then a bit for each
    ring whose spin fills a line. Given a pair, it returns three pairs.
    """
    beside, across = _fellows(stars)
    now = beside & across

    # Spinning the inner ring takes both upper rings a column back.
    met = _behind(across, _ALIGNED_ROW | _OUTER_ROW) | _ahead(across, _INNER_ROW | _SUN_ROW)
    by_inner = beside & met
    # Spinning the outer ring lines up the constellation spaces that lay between lines.
    beside, across = _fellows(stars & ~_ALIGNED_ROW | (stars & _BETWEEN_ROW) << 6)
    gaps = beside & across
    by_outer = gaps & ~_ALIGNED_ROW | gaps >> 6 & _BETWEEN_ROW
    # Spinning the sun ring takes it a column on.
    beside, across = _fellows(stars & ~_SUN_ROW | _ahead(stars, _SUN_ROW))
    gaps = beside & across
    by_sun = gaps & ~_SUN_ROW | _behind(gaps, _SUN_ROW)

    by_any = by_outer | by_inner | by_sun
    return now, by_any, value_when(by_any & stars != 0, _filling, stars, by_outer, by_inner, by_sun)


@rule
def _filling(stars: Int, by_outer: Int, by_inner: Int, by_sun: Int) -> Int:
    winning = _occupied(by_outer & stars) | _occupied(by_inner & stars) << 1
    return winning | _occupied(by_sun & stars) << 2


@rule
def _occupied(boards: Int) -> Int:
    """1 in place of each board of a pair that is not empty."""
    return paired(1 * (boards & BOARD != 0), 1 * (boards > BOARD))
