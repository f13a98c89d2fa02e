"""Gymnasium spaces for a game."""

import copy
from typing import Any, Self

import numpy as np
from gymnasium import spaces

from zodiac_env.core.game import Game
from zodiac_env.core.layout import Layout


class MaskedDiscrete(spaces.Discrete):
    """Gymnasium's checks on a mask cost more than a step does, so this samples directly."""

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        if probability is None and type(mask) is np.ndarray and mask.shape == (self.n,):
            legal = mask.nonzero()[0]
            if len(legal):
                return legal[int(self.np_random.random() * len(legal))]
        return super().sample(mask, probability)

    def __reduce__(self) -> tuple[Any, ...]:
        """As a plain `Discrete`, so that a saved model loads where this package is absent."""
        return spaces.Discrete, (int(self.n),), vars(self)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = type(self)(self.n)
        vars(twin).update(copy.deepcopy(vars(self), memo))
        return twin


def byte_box(layout: Layout) -> spaces.Box:
    return spaces.Box(0, layout.high, dtype=np.uint8)


def float_box(game: Game) -> spaces.Box:
    layout = game.observation
    return spaces.Box(layout.floats(0 * layout.high), layout.floats(layout.high), dtype=np.float32)
