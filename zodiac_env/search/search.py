"""The search: from a batch and a network to actions, an improved policy and values."""

import numpy as np

from zodiac_env.core.batch import Batch
from zodiac_env.search.lookahead import look_ahead
from zodiac_env.search.memory import Memory
from zodiac_env.search.network import ILLEGAL, Network, sample
from zodiac_env.search.simulation import Found, gathered


def search(
    batch: Batch, rows: np.ndarray, network: Network, memory: Memory, keys: np.ndarray
) -> Found:
    """`batch` has the games of these rows of `memory`, which has the settings.

    Random only through each game's key. A finished game's row is all zero.
    """
    legal, settings, parts = batch.action_mask(), memory.settings, []
    choices = np.count_nonzero(legal, axis=1)
    if len(free := np.flatnonzero(choices > 1)):
        games = batch if len(free) == len(batch) else batch.take(free)
        if settings.root == "lookahead":
            parts.append((free, look_ahead(games, network, settings, keys[free])))
        else:
            parts.append((free, memory.search(games, rows[free], network, keys[free])))
    found = gathered(parts, len(batch), batch.game.actions)
    if len(forced := np.flatnonzero(choices == 1)):
        actions, values = legal[forced].argmax(axis=1), network.evaluate(batch.take(forced))[1]
        found.actions[forced], found.values[forced] = actions, values
        found.policy[forced, actions], found.q[forced, actions] = 1, values
    return found._replace(actions=drawn_actions(found, settings.temperature, keys))


def drawn_actions(found: Found, temperature: float, keys: np.ndarray) -> np.ndarray:
    """From the improved policy. At temperature 0 the search's own choices stand."""
    if not temperature:
        return found.actions
    logits = np.log(found.policy, out=np.full_like(found.policy, ILLEGAL), where=found.policy > 0)
    return sample(logits, temperature, keys)
