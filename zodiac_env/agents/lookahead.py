"""Improves on a policy for hidden hands, by trying its likeliest actions in sampled deals."""

import numpy as np
from scipy.special import softmax

from zodiac_env.agents.analysis import Opinion, blank_appraisals
from zodiac_env.core.batch import Batch
from zodiac_env.search.oracle import value_of_odds
from zodiac_env.search.playouts import NO_ACTION, Players, likeliest, play_out

Array = np.ndarray

CHOICES, TD_LAMBDA = 32, 0.93  # of a play-out
TRIED = 4  # actions in a position
POLICY_DEALS = 40  # the policy's own logits weigh as much as this many deals


def look_ahead(players: Players, games: Batch, logits: Array, keys: Array, deals: int) -> Array:
    """An action for each game."""
    actions = likeliest(logits, games.action_mask(), TRIED)
    best = _odds(players, games, logits, actions, keys, deals).argmax(axis=1)
    return actions[np.arange(len(games)), best]


def opinion(players: Players, game: Batch, logits: Array, keys: Array, deals: int) -> Opinion:
    """Of every legal action, though the choice is among those that `look_ahead` tries."""
    legal = game.action_mask()
    actions = likeliest(logits, legal, int(legal.sum()))
    odds = _odds(players, game, logits, actions, keys, deals)[0]
    appraisals, best = blank_appraisals(game.game.actions), odds[:TRIED].argmax()
    appraisals["value"][actions[0]] = value_of_odds(
        np.minimum(odds, odds[best]).clip(0, 1), game.players
    )
    appraisals["probability"], appraisals["visits"] = softmax(logits[0].astype(float)), deals
    return Opinion(int(actions[0, best]), appraisals, {})


def _odds(
    players: Players, games: Batch, logits: Array, actions: Array, keys: Array, deals: int
) -> Array:
    """The deals' verdict on each action beside the likeliest, mixed with the policy's."""
    found = play_out(games.game, players, games.raw, actions, keys, range(deals))
    expected = found.stakes[:, :1] * np.take_along_axis(logits, actions, axis=1)
    edges, hoped = found.merits - found.merits[:, :1], expected - expected[:, :1]
    trust = deals / (deals + POLICY_DEALS)
    odds = found.odds[:, :1] + trust * edges + (1 - trust) * hoped
    return np.where(actions == NO_ACTION, -np.inf, odds)
