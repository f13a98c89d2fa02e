"""Improves on a policy for hidden hands, by trying its likeliest actions in sampled deals."""

import numpy as np
from scipy.special import softmax

from zodiac_env.core.batch import Batch
from zodiac_env.search.network import Network
from zodiac_env.search.oracle import value_of_odds
from zodiac_env.search.playouts import NO_ACTION, likeliest, make_players, play_out
from zodiac_env.search.settings import Settings
from zodiac_env.search.simulation import Found, nothing_found
from zodiac_env.support.errors import OptionError

CHOICES, TD_LAMBDA = 32, 0.93  # of a play-out
CONSIDERED = 4  # actions in a position
POLICY_DEALS = 40  # the policy's own logits weigh as much as this many deals


def look_ahead(
    batch: Batch, network: Network, settings: Settings, keys: np.ndarray, tried: int = CONSIDERED
) -> Found:
    """Of unfinished games. More actions may be `tried` for their values than are considered."""
    game, deals, rows = batch.game, settings.simulations, np.arange(len(batch))[:, None]
    compiled = network.compiled(game)
    if not (compiled and compiled.oracle):
        raise OptionError(f"{network.name} has no oracle to look ahead with: give root=puct")
    legal, logits = batch.action_mask(), network.evaluate(batch)[0]
    actions = likeliest(logits, legal, tried)
    players = make_players(game, *compiled.oracle, CHOICES, TD_LAMBDA)
    results = play_out(game, players, batch.copied(), actions, keys, range(deals))

    # Each action's edge on the likeliest: the policy's hope, mixed with the deals' verdict.
    actions = np.where(is_idle := actions == NO_ACTION, actions[:, :1], actions)
    stakes, trust = results.stakes[:, :1], deals / (deals + POLICY_DEALS)
    edges = stakes * np.where(legal, logits - logits[rows, actions[:, :1]], 0)
    verdicts = np.where(is_idle, 0, results.merits - results.merits[:, :1])
    edges[rows, actions] += trust * (verdicts - edges[rows, actions])

    considered = np.full_like(edges, -np.inf)
    considered[rows, actions[:, :CONSIDERED]] = edges[rows, actions[:, :CONSIDERED]]
    best = considered.max(axis=1, keepdims=True)
    odds = (results.odds[:, :1] + np.minimum(edges, best)).clip(0, 1)
    found = nothing_found(len(batch), game.actions)
    found.actions[:] = actions[rows[:, 0], considered[rows, actions].argmax(axis=1)]
    found.q[:] = value_of_odds(odds, game.players) * legal
    found.values[:] = found.q[rows[:, 0], found.actions]
    found.visits[rows, actions] = deals
    with np.errstate(under="ignore"):
        found.policy[:] = softmax(considered / stakes, axis=1)
    return found
