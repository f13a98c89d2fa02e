"""The board as 30 bits: five rows of six columns, in which every line is a column.

Row 0 holds the constellation spaces that lie between lines, each just clockwise of its column.
Rows 1 to 4 hold the lines: constellation, outer, inner, sun. Column `k` is the line through outer
space `k`. A space's place in this grid is its *cell*, and a *board* is a set of cells. Neighbours
are then the same at every ring setting, and a spin moves objects from cell to cell.

Two boards fit in one word as a *pair*. `turned` and `line_gaps` then do both for the price of one.
"""

from itertools import accumulate, product

import numpy as np

from zodiac_env.core.rule import Bool, Int, inlined_rule, lookup, lowest_bit, rule

CELLS = 30
NOWHERE = 30  # the cell beyond an edge; no board holds it
BETWEEN, CONSTELLATION, OUTER, INNER, SUN = range(5)
CLOCKWISE, OUTWARD, ANTICLOCKWISE, INWARD, NO_DIRECTION = range(5)

ROW = 0b111111
BOARD = (1 << CELLS) - 1
FIRST_COLUMN = sum(1 << 6 * row for row in range(5))
CONSTELLATION_RING = (1 << 12) - 1
PLANET_RINGS = BOARD & ~CONSTELLATION_RING
LINES = BOARD & ~ROW
TWICE = 1 | 1 << CELLS  # times a board, that board in both halves of a pair


def _neighbour(cell: int, direction: int) -> int:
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


_NEIGHBOURS = np.array([_neighbour(c, d) for d in range(5) for c in range(32)], np.int64)
_COLUMNS = np.arange(65, dtype=np.int64) % 6
_COLUMNS_BEFORE = FIRST_COLUMN * TWICE * ((1 << np.arange(7, dtype=np.int64)) - 1)

RING_SIZES = np.array([12, 6, 6], np.int64)
SPIN_STEPS = np.array([1, -1, 1, -1, 1, -1], np.int64)  # by spin: each ring, then each reversed


def walk_table(walks: list[tuple[int, ...]], first: int = 0) -> np.ndarray:
    """For `within`: by starting cell, the board of cells that each walk enters, from `first` on."""
    table = np.zeros((CELLS, len(walks)), np.int32)
    for start, (k, directions) in product(range(CELLS), enumerate(walks)):
        cells = list(accumulate(directions, _neighbour, initial=start))[1 + first :]
        table[start, k] = sum(1 << cell for cell in set(cells))
    return table


def cell_of(ring: int, index: int, rings: tuple[int, int, int]) -> int:
    """The cell of space `index` on a ring, counted from CONSTELLATION, at a ring setting."""
    outer, inner, sun = rings
    if ring == CONSTELLATION:
        column, between = divmod((index - outer) % 12, 2)
        return 6 * (BETWEEN if between else CONSTELLATION) + column
    return 6 * ring + (index + (ring >= INNER) * inner + (ring == SUN) * sun) % 6


SPACES = [(ring, k) for ring in range(CONSTELLATION, 5) for k in range(12 if ring == 1 else 6)]
_SHIFT_BIAS = 16  # lets one left shift stand for shifts both ways


def _spin_shifts(spin: int) -> list[int]:
    """A spin as four pairs of a board and how far its cells move."""
    outer, inner, sun = (int(SPIN_STEPS[spin]) * (ring == spin % 3) for ring in range(3))
    groups: dict[int, int] = {}
    for ring, index in SPACES:
        before, after = cell_of(ring, index, (0, 0, 0)), cell_of(ring, index, (outer, inner, sun))
        groups[after - before] = groups.get(after - before, 0) | 1 << before
    pairs = [[cells, shift + _SHIFT_BIAS] for shift, cells in groups.items()]
    return [value for pair in (*pairs, [0, 0])[:4] for value in pair]


_SPINS = np.array([_spin_shifts(spin) for spin in range(6)], np.int64).ravel()


@rule
def spin_shifts(spin: Int) -> tuple[Int, ...]:
    s = 8 * spin
    return (
        _SPINS[s], _SPINS[s + 1], _SPINS[s + 2], _SPINS[s + 3],
        _SPINS[s + 4], _SPINS[s + 5], _SPINS[s + 6], _SPINS[s + 7],
    )  # fmt: skip


@rule
def spun(board: Int, shifts: tuple[Int, ...]) -> Int:
    """The board after the spin that `spin_shifts` describes."""
    moved = (board & shifts[0]) << shifts[1] | (board & shifts[2]) << shifts[3]
    moved = moved | (board & shifts[4]) << shifts[5] | (board & shifts[6]) << shifts[7]
    return moved >> _SHIFT_BIAS


@rule
def neighbour(cell: Int, direction: Int) -> Int:
    return lookup(_NEIGHBOURS, 32 * direction + cell)


@rule
def holds(board: Int, cell: Int) -> Int:
    """1 or 0."""
    return (board >> cell) & 1


@rule
def paired(first: Int, second: Int) -> Int:
    return first | second << CELLS


@rule
def turned(board: Int, columns: Int) -> Int:
    """The board, or pair, rotated anticlockwise so that column `columns` becomes column 0."""
    wrapping = board & lookup(_COLUMNS_BEFORE, columns)
    return (board ^ wrapping) >> columns | wrapping << (6 - columns)


@rule
def column_of(mover: Int) -> Int:
    """The column that a seat's own frame puts first: its mover's, or its first twin's."""
    return lookup(_COLUMNS, lowest_bit(mover))


@rule
def neighbours(board: Int) -> Int:
    """Every cell next to a cell of the board."""
    ahead, behind = turned(board, 5), turned(board, 1)
    along_planets = (ahead | behind) & PLANET_RINGS
    along_constellations = ((board | ahead) & ROW) << 6 | ((board | behind) >> 6) & ROW
    along_lines = ((board & LINES) << 6 | board >> 6) & LINES
    return along_planets | along_constellations | along_lines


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
    there = (board >> source) & 1
    return board ^ (there << source) | (there << target)


@rule
def _row(boards: Int, row: int) -> Int:
    return (boards >> 6 * row) & ROW * TWICE


@rule
def _occupied(boards: Int) -> Int:
    """1 in place of each board of a pair that is not empty."""
    return paired(1 * (boards & BOARD != 0), 1 * (boards > BOARD))


@inlined_rule
def line_gaps(stars: Int) -> tuple[Int, Int, Int]:
    """The cells whose three fellows on a line all hold these stars, whatever is on the cell.

    Returns them as the rings stand; then as any one spin would leave them; then a bit for each
    ring whose spin fills a line. Given a pair, it returns three pairs.
    """
    between, aligned = _row(stars, BETWEEN), _row(stars, CONSTELLATION)
    outer, inner, sun = _row(stars, OUTER), _row(stars, INNER), _row(stars, SUN)
    lower, upper = aligned & outer, inner & sun
    now = (outer & upper) << 6 | (aligned & upper) << 12 | (lower & sun) << 18
    now = now | (lower & inner) << 24

    # Spinning the outer ring lines up the constellation spaces that lay between lines.
    next_lower = between & outer
    by_outer = outer & upper | (between & upper) << 12 | (next_lower & sun) << 18
    by_outer = by_outer | (next_lower & inner) << 24
    # Spinning the inner ring takes both upper rings a column back.
    met_upper, met_lower = turned(upper, 1), turned(lower, 5)
    by_inner = (outer & met_upper) << 6 | (aligned & met_upper) << 12 | (met_lower & sun) << 18
    by_inner = by_inner | (met_lower & inner) << 24
    # Spinning the sun ring takes it a column on.
    met_sun = turned(sun, 5)
    by_sun = (outer & inner & met_sun) << 6 | (aligned & inner & met_sun) << 12
    by_sun = by_sun | (lower & met_sun) << 18 | turned(lower & inner, 1) << 24

    winning = _occupied(by_outer & stars) | _occupied(by_inner & stars) << 1
    return now, by_outer | by_inner | by_sun, winning | _occupied(by_sun & stars) << 2
