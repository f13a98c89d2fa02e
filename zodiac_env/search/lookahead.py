"""Improves on a policy for hidden hands, by trying its likeliest actions in sampled deals."""

from typing import NamedTuple

import numpy as np
from scipy.special import softmax

from zodiac_env.core.batch import Batch
from zodiac_env.search.foresight import with_foresight
from zodiac_env.search.forward import Compiled
from zodiac_env.search.network import Network
from zodiac_env.search.oracle import value_of_odds
from zodiac_env.search.playouts import NO_ACTION, Prospects, likeliest, make_players, play_out
from zodiac_env.search.race import Field, race
from zodiac_env.search.settings import Settings
from zodiac_env.search.simulation import Found, gathered, nothing_found
from zodiac_env.support.errors import OptionError

Array = np.ndarray


class Phase(NamedTuple):
    to_play: float  # it begins when this share of the round is left
    foresight: int  # choices in a play-out that the policy itself makes
    policy_deals: float  # its logits weigh as much as this many deals


# Late in a round a few choices decide the game, and the policy knows least.
PHASES = Phase(0.2, 4, 20), Phase(0.36, 2, 60), Phase(1, 0, 100)
STOPS = {8: 0.2, 16: 0.35, 32: 0.45}  # any sooner, and the oracle's errors are alike in every deal
CONSIDERED = 6  # actions in a position
VALUING_DEALS = 128  # at least, for each action whose value is asked for


def look_ahead(
    batch: Batch, network: Network, settings: Settings, keys: Array, valued: bool = False
) -> Found:
    """Of unfinished games. If every legal action is `valued`, the choice stays the same."""
    game, compiled = batch.game, network.compiled(batch.game)
    if not (compiled and compiled.oracle and game.oracle_features):
        raise OptionError(f"{network.name} has no oracle to look ahead with: give root=puct")
    parts, logits = [], network.evaluate(batch)[0]
    to_play = game.oracle_features.to_play(batch.copied())
    phases = np.searchsorted([phase.to_play for phase in PHASES], to_play)
    for index in np.unique(phases):
        games = np.flatnonzero(phases == index)
        given = batch.take(games), logits[games], keys[games]
        part = _in_phase(compiled, PHASES[index], *given, settings.simulations, valued)
        parts.append((games, part))
    return gathered(parts, len(batch), game.actions)


def _in_phase(
    compiled: Compiled, phase: Phase, batch: Batch, logits: Array, keys: Array,
    deals: int, valued: bool,
) -> Found:  # fmt: skip
    assert compiled.oracle
    game, roots, legal = batch.game, batch.copied(), batch.action_mask()
    players = make_players(game, *compiled.oracle, STOPS)
    players = with_foresight(game, players, compiled, phase.foresight)

    def heat(games: Array, actions: Array, some: range) -> Prospects:
        return play_out(game, players, roots[games], actions, keys[games], some)

    field, rows = _field(logits, legal, valued), np.arange(len(batch))
    finish = race(heat, field, phase.policy_deals, VALUING_DEALS * valued, deals)

    found, tried = nothing_found(len(batch), game.actions), field.actions != NO_ACTION
    found.actions[:] = field.actions[rows, finish.winners]
    behind = np.where(legal, logits - logits[rows, found.actions, None], 0)
    edges = finish.stakes[:, None] * np.minimum(behind, 0)
    at = tried.nonzero()[0], field.actions[tried]
    edges[at], found.visits[at] = finish.edges[tried], finish.deals[tried]
    found.q[:] = value_of_odds((finish.odds[:, None] + edges).clip(0, 1), game.players) * legal
    found.values[:] = found.q[rows, found.actions]
    with np.errstate(under="ignore"):
        considered = np.where(field.racing, finish.edges / finish.stakes[:, None], -np.inf)
        found.policy[at] = softmax(considered, axis=1)[tried]
    return found


def _field(logits: Array, legal: Array, valued: bool) -> Field:
    """Actions that the policy cannot tell apart are alike, so only the first is considered."""
    actions = likeliest(logits, legal, max(CONSIDERED, legal.sum(axis=1).max()))
    own = np.take_along_axis(logits, actions, axis=1).astype(float)
    racing = (actions != NO_ACTION) & (np.diff(own, prepend=np.inf) != 0)
    racing &= racing.cumsum(axis=1) <= CONSIDERED
    own = np.where(actions == NO_ACTION, 0, own - own[:, :1])
    first = np.argsort(~racing, axis=1, kind="stable")[:, : None if valued else CONSIDERED]
    parts = actions if valued else np.where(racing, actions, NO_ACTION), own, racing
    return Field(*(np.take_along_axis(part, first, axis=1) for part in parts))
