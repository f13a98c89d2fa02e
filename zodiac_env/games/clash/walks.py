"""What lies a few steps from a cell, from tables. A set of *ways* has a bit for each direction."""

from itertools import accumulate, product

import numpy as np

from zodiac_env.core.rule import Int, inlined_rule, lookup, within
from zodiac_env.games.clash.actions import chains_from
from zodiac_env.games.clash.board import CELLS, step_from


def _table(walks: list[tuple[int, ...]], first: int = 0) -> np.ndarray:
    """By starting cell, the board of cells that each walk enters, from its step `first` on."""
    table = np.zeros((CELLS, len(walks)), np.int32)
    for start, (k, directions) in product(range(CELLS), enumerate(walks)):
        cells = list(accumulate(directions, step_from, initial=start))[1 + first :]
        table[start, k] = sum(1 << cell for cell in set(cells))
    return table


_STEPS = _table([(way,) for way in range(4)])
_CHAINS = _table([chain for way in range(4) for chain in chains_from(way)])
_FIRST_OF_TWO = _table([(way,) for way in range(4) for _ in range(4)])
_SECOND_OF_TWO = _table([(way, on) for way in range(4) for on in range(4)], first=1)
_BEHIND = np.bitwise_or.reduce(  # at [16 * cell + ways]
    _SECOND_OF_TWO[:, None, ::5] * (np.arange(16)[:, None] >> np.arange(4) & 1), axis=2
).ravel()


@inlined_rule
def ways_onto(board: Int, cell: Int) -> Int:
    return within(board, _STEPS, cell)


@inlined_rule
def chains_on(board: Int, cell: Int) -> Int:
    """A bit for each chain that starts beside the cell and lies wholly on the board."""
    return within(board, _CHAINS, cell)


@inlined_rule
def two_steps_onto(first: Int, second: Int, cell: Int) -> Int:
    """A bit for each pair of directions that steps onto one board and then onto the other."""
    return within(first, _FIRST_OF_TWO, cell) & within(second, _SECOND_OF_TWO, cell)


@inlined_rule
def straight_behind(cell: Int, ways: Int) -> Int:
    """The cells two steps straight on."""
    return lookup(_BEHIND, 16 * cell + ways)
