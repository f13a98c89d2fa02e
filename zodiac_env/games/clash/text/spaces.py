"""The names of the spaces, and which cell each one is at a ring setting."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import product
from typing import Any

import numpy as np

from zodiac_env.core.signs import SIGNS
from zodiac_env.games.clash.board import SPACES, cell_of
from zodiac_env.support.checks import items, one_of, shown
from zodiac_env.support.errors import OptionError

RINGS = ("outer", "inner", "sun")  # those that spin
STANDARD_LAYOUT = {
    "constellation": SIGNS,
    "outer": ("jupiter", "saturn", "chiron", "pluto", "neptune", "uranus"),
    "inner": ("venus", "mercury", "ceres", "mars", "earth", "moon"),
}
SUN_SPACES = tuple(f"sun{k}" for k in range(6))


@cache
def _cells(outer: int, inner: int, sun: int) -> list[int]:
    return [cell_of(ring, index, (outer, inner, sun)) for ring, index in SPACES]


class Spaces:
    """A board's layout: the clockwise order of the spaces on each ring."""

    def __init__(self, layout: Mapping[str, Sequence[str]] | None) -> None:
        if not isinstance(layout, Mapping | None):
            raise OptionError(f"layout must map ring names to lists of spaces, not {shown(layout)}")
        self.layout = {ring: list(names) for ring, names in STANDARD_LAYOUT.items()}
        for key, order in (layout or {}).items():
            ring = one_of("ring in layout", key, STANDARD_LAYOUT)
            standard = STANDARD_LAYOUT[ring]
            names = [one_of(f"{ring} space", name, standard) for name in items(ring, order)]
            if sorted(names) != sorted(standard):
                raise OptionError(f"layout's {ring} ring must list once each: {' '.join(standard)}")
            self.layout[ring] = names
        self.names = [name for names in (*self.layout.values(), SUN_SPACES) for name in names]

    def cells(self, rings: Any) -> dict[str, int]:
        """Each space's cell, ring by ring in clockwise order."""
        return dict(zip(self.names, _cells(*map(int, rings)), strict=True))

    def names_by_cell(self, rings: Any) -> list[str]:
        cells = self.cells(rings)
        return sorted(cells, key=cells.__getitem__)

    def names_on(self, board: int, rings: Any) -> list[str]:
        return [name for name, cell in self.cells(rings).items() if int(board) >> cell & 1]

    def boards_by_setting(self, groups: Sequence[Sequence[str]]) -> np.ndarray:
        """Each group of planets or constellations as a board, for every `outer` and `inner`."""
        settings = [self.cells((outer, inner, 0)) for outer, inner in product(range(12), range(6))]
        boards = [sum(1 << at[name] for name in group) for group in groups for at in settings]
        return np.array(boards, np.int64)
