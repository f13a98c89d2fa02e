"""The start of a game as explicit draws: the rings, any signs not given, then any head start."""

from collections.abc import Sequence

import numpy as np

from zodiac_env.core.game import Draws, Game
from zodiac_env.core.signs import SIGNS
from zodiac_env.core.vectorised.columns import Columns, constants
from zodiac_env.games.clash.actions import ACTIONS_A_TURN
from zodiac_env.games.clash.board import CELLS, RING_SIZES
from zodiac_env.games.clash.start import head_start_spaces, set_movers
from zodiac_env.games.clash.text.spaces import RINGS, Spaces


class StartDraws(Draws):
    def __init__(self, game: Game, spaces: Spaces) -> None:
        self._game, self._spaces, (first, second) = game, spaces, game.options["head_start"]
        self._sides = [0] * first + [1] * second  # of the stars, which are drawn as cells
        self._before_stars = len(RINGS) + game.players * (game.signs is None)
        self.most_outcomes = CELLS if self._sides else len(SIGNS)
        self.most_draws = self._before_stars + len(self._sides)
        self.most_actions = game.options["max_turns"] * (ACTIONS_A_TURN + game.options["strategic"])

    def count(self, g: np.void) -> int:
        return self.most_draws

    def weights(self, g: np.void, drawn: Sequence[int]) -> Sequence[int]:
        if len(drawn) < len(RINGS):
            return [1] * int(RING_SIZES[len(drawn)])
        if (star := len(drawn) - self._before_stars) >= 0:
            spaces = int(head_start_spaces(Columns(self._so_far(g, drawn)), self._sides[star])[0])
            return [spaces >> cell & 1 for cell in range(CELLS)]
        taken = drawn[len(RINGS) :] if self._game.distinct_signs else ()
        return [sign not in taken for sign in range(len(SIGNS))]

    def to_string(self, g: np.void, drawn: Sequence[int], outcome: int) -> str:
        if len(drawn) < len(RINGS):
            return f"{RINGS[len(drawn)]} ring at {outcome}"
        if (star := len(drawn) - self._before_stars) >= 0:
            names = self._spaces.names_by_cell(self._so_far(g, drawn)["rings"][0])
            return f"side {self._sides[star]} has a star on {names[outcome]}"
        return f"seat {len(drawn) - len(RINGS)} is {SIGNS[outcome]}"

    def arrange(self, g: np.void, drawn: Sequence[int]) -> None:
        g["rings"], signs = drawn[: len(RINGS)], drawn[len(RINGS) : self._before_stars]
        g["signs"][: len(signs)], g["stars"] = signs, 0
        for side, cell in zip(self._sides, drawn[self._before_stars :], strict=False):
            g["stars"][side] |= 1 << cell

    def _so_far(self, g: np.void, drawn: Sequence[int]) -> np.ndarray:
        """A state array of one, with the rings settled and the movers in their places."""
        row = np.array([g])
        self.arrange(row[0], drawn)
        set_movers(Columns(row), constants(self._game.setup))
        return row
