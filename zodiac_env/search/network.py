"""The one interface of a network, whoever computes it. Agents, searches and export see no more."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

import numpy as np

from zodiac_env.core.batch import Batch
from zodiac_env.core.chance import below
from zodiac_env.core.game import Game
from zodiac_env.core.player import Player
from zodiac_env.support.errors import OptionError

if TYPE_CHECKING:
    from zodiac_env.search.forward import Compiled

Array = np.ndarray

LARGEST, ILLEGAL = 1e30, -2e30  # logits


class Network(Player, ABC):
    @abstractmethod
    def __call__(self, batch: Batch) -> tuple[Array, Array]:
        """(n, actions) logits and (n,) values, for the seats on turn."""

    def evaluate(self, batch: Batch) -> tuple[Array, Array]:
        """The same, masked and bounded, so that even a network that overflows plays legally."""
        logits, values = self(batch)
        logits = np.where(batch.action_mask(), np.fmin(np.fmax(logits, -LARGEST), LARGEST), ILLEGAL)
        return logits.astype(np.float32, order="C"), np.nan_to_num(values).clip(-1, 1)

    def check_seats(self, batch: Batch) -> None:
        """Raise if it cannot play a seat that is on turn."""

    def search_settings(self, game: Game) -> dict[str, Any]:
        """Those that it carries, in place of the defaults."""
        return {}

    def label(self, game: Game) -> dict[str, str]:
        """For reports, where its name alone would not say which network played."""
        return {}

    def compiled(self, game: Game) -> "Compiled | None":
        """The form that runs inside a compiled search, if it has one."""
        return None

    def onnx(self, game: Game, signs: tuple[str, ...]) -> tuple[Any, dict[str, Any]]:
        """A graph that plays these signs, and the notes to keep with it."""
        raise OptionError(f"{self.name} is a plain function, which cannot be exported")


def sample(logits: Array, temperature: float, keys: Array) -> Array:
    """An action for each row of masked logits: at temperature 0, the best."""
    if not temperature:
        return logits.argmax(axis=1)
    games, actions = (logits > ILLEGAL).nonzero()
    # Adding Gumbel noise and taking the best samples from the softmax.
    uniform, noisy = (below(keys[games], actions, 2**24) + 0.5) / 2**24, logits.copy()
    noisy[games, actions] -= temperature * np.log(-np.log(uniform))
    return noisy.argmax(axis=1)
