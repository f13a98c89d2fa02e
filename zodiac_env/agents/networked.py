"""An agent that is a network alone."""

from typing import Any

import numpy as np

from zodiac_env.agents.base import Agent
from zodiac_env.core.batch import Batch
from zodiac_env.core.game import Game
from zodiac_env.search.network import Network, sample
from zodiac_env.support.identity import Identity


class NetworkAgent(Agent):
    """Plays the legal action with the highest logit, or samples one at a temperature."""

    def __init__(self, network: Network, seed: int | None = 0, temperature: float = 0) -> None:
        super().__init__(network.name, seed)
        self.network, self.temperature = network, temperature

    def settings_in_use(self, game: Game) -> dict[str, Any]:
        own = {"temperature": self.temperature} if self.temperature else {}
        return own | self.network.label(game)

    def travels(self) -> bool:
        return self.network.travels()

    def check(self, game: Game) -> None:
        self.network.check(game)

    def signs(self, game: Game) -> tuple[str, ...]:
        return self.network.signs(game)

    def identity(self, game: Game) -> Identity:
        return self.network.identity(game)

    def opponents_met(self, game: Game) -> list[Identity] | None:
        return self.network.opponents_met(game)

    def choose(self, batch: Batch, rows: np.ndarray, keys: np.ndarray) -> np.ndarray:
        return sample(self.network.evaluate(self._own(batch, rows))[0], self.temperature, keys)

    def predict(self, batch: Batch) -> tuple[np.ndarray, np.ndarray]:
        from scipy.special import softmax  # slow to load, and `zodiac --help` comes this way

        logits, values = self.network.evaluate(self._own(batch))
        with np.errstate(under="ignore"):
            return softmax(logits, axis=1) * ~batch.done[:, None], values

    def _own(self, batch: Batch, rows: np.ndarray | None = None) -> Batch:
        """These games, once it is sure that the network can play them."""
        games = batch if rows is None or len(rows) == len(batch) else batch.take(rows)
        self.check(games.game)
        self.network.check_seats(games)
        return games
