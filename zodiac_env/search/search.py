"""The search: from a batch and a network to actions, an improved policy and values."""

import numpy as np

from zodiac_env.core.batch import Batch
from zodiac_env.search.lookahead import look_ahead
from zodiac_env.search.mcts import tree_search
from zodiac_env.search.network import ILLEGAL, Network, sample
from zodiac_env.search.settings import Settings
from zodiac_env.search.simulation import Found, nothing_found


def search(batch: Batch, network: Network, settings: Settings, keys: np.ndarray) -> Found:
    """Random only through each game's key. A finished game's row is all zero."""
    found, legal = nothing_found(len(batch), batch.game.actions), batch.action_mask()
    choices = np.count_nonzero(legal, axis=1)
    if len(forced := np.flatnonzero(choices == 1)):
        actions, values = legal[forced].argmax(axis=1), network.evaluate(batch.take(forced))[1]
        found.actions[forced], found.values[forced] = actions, values
        found.policy[forced, actions], found.q[forced, actions] = 1, values
    if len(free := np.flatnonzero(choices > 1)):
        given = batch.take(free), network, settings, keys[free]
        searched = look_ahead(*given) if settings.root == "lookahead" else tree_search(*given)[0]
        for whole, part in zip(found, searched, strict=True):
            whole[free] = part
    return found._replace(actions=drawn_actions(found, settings.temperature, keys))


def drawn_actions(found: Found, temperature: float, keys: np.ndarray) -> np.ndarray:
    """From the improved policy. At temperature 0 the search's own choices stand."""
    if not temperature:
        return found.actions
    logits = np.log(found.policy, out=np.full_like(found.policy, ILLEGAL), where=found.policy > 0)
    return sample(logits, temperature, keys)
