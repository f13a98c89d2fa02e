"""What agents share that are one network from outside this package."""

from abc import abstractmethod

import numpy as np

from zodiac_env.agents.base import Agent
from zodiac_env.core.batch import Batch


def masked(logits: np.ndarray, legal: np.ndarray) -> np.ndarray:
    """fmax drops NaN, so that even a network that overflows picks a legal action."""
    return np.where(legal, np.fmin(np.fmax(logits, -1e30), 1e30), -2e30)


def judgement(
    batch: Batch, logits: np.ndarray, values: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """What `Agent.judge` returns, from masked logits."""
    from scipy.special import softmax  # slow to load, and `zodiac --help` comes this way

    with np.errstate(under="ignore"):
        return softmax(logits, axis=1) * ~batch.done[:, None], values.clip(-1, 1)


class NetworkAgent(Agent):
    """Plays the legal action with the highest logit, whether or not it was trained with masks."""

    @abstractmethod
    def logits_and_values(self, batch: Batch) -> tuple[np.ndarray, np.ndarray]:
        """(n, actions) and (n,), for the seats on turn."""

    def choose(self, batch: Batch, rows: np.ndarray, keys: np.ndarray) -> np.ndarray:
        games = batch.take(rows)
        return masked(self.logits_and_values(games)[0], games.action_mask()).argmax(axis=1)

    def predict(self, batch: Batch) -> tuple[np.ndarray, np.ndarray]:
        logits, values = self.logits_and_values(batch)
        return judgement(batch, masked(logits, batch.action_mask()), values)
