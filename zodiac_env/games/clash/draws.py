"""The start of a game as explicit draws: the three rings, then any signs that are not given."""

from collections.abc import Sequence

import numpy as np

from zodiac_env.core.game import Draws, Game
from zodiac_env.core.signs import SIGNS
from zodiac_env.games.clash.actions import ACTIONS_A_TURN
from zodiac_env.games.clash.board import RING_SIZES
from zodiac_env.games.clash.text.spaces import RINGS


class StartDraws(Draws):
    def __init__(self, game: Game) -> None:
        self._distinct_signs, self.most_outcomes = game.distinct_signs, len(SIGNS)
        self.most_draws = len(RINGS) + game.players * (game.signs is None)
        self.most_actions = game.options["max_turns"] * (ACTIONS_A_TURN + game.options["strategic"])

    def count(self, g: np.void) -> int:
        return self.most_draws

    def weights(self, g: np.void, drawn: Sequence[int]) -> Sequence[int]:
        if len(drawn) < len(RINGS):
            return [1] * int(RING_SIZES[len(drawn)])
        taken = drawn[len(RINGS) :] if self._distinct_signs else ()
        return [sign not in taken for sign in range(len(SIGNS))]

    def to_string(self, g: np.void, drawn: Sequence[int], outcome: int) -> str:
        if len(drawn) < len(RINGS):
            return f"{RINGS[len(drawn)]} ring at {outcome}"
        return f"seat {len(drawn) - len(RINGS)} is {SIGNS[outcome]}"

    def arrange(self, g: np.void, drawn: Sequence[int]) -> None:
        g["rings"], signs = drawn[: len(RINGS)], drawn[len(RINGS) :]
        g["signs"][: len(signs)] = signs
