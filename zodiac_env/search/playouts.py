"""Judges actions in a game of hidden hands: the network plays on, and then the oracle foretells.

All of a position's actions meet the same hands, so most luck cancels between them.
"""

import functools
from typing import Any, NamedTuple

import numpy as np

from zodiac_env.core.chance import mix
from zodiac_env.core.compiled.jit import kernel
from zodiac_env.core.episode import forced_action
from zodiac_env.core.game import Game
from zodiac_env.search.network import Networks, scorer_for
from zodiac_env.search.oracle import Oracle, lead, odds_for

Array = np.ndarray

NO_ACTION = -1
LOGIT = 0.1  # the odds of winning that one unit of a trained policy's logit stands for
ODDS_WEIGHT, LEAD_WEIGHT = 0.5, 0.05
TRUE_DEAL = range(-1, 0)  # for training only
STEPS_A_CALL = 20_000  # Python sees Ctrl-C only between compiled calls


class Players(NamedTuple):
    networks: Networks
    oracle: Oracle
    choices: int  # that the network makes in a play-out; forced actions come free


class Prospects(NamedTuple):
    """(games, k), for the seat on turn."""

    odds: Array  # of winning
    leads: Array  # over the others' mean, in the units of `OracleFeatures.points`

    @property
    def merits(self) -> Array:
        """The lead tells good from bad also in deals where the winner is hardly in doubt."""
        return ODDS_WEIGHT * self.odds + LEAD_WEIGHT * self.leads


def play_out(
    game: Game, players: Players, roots: Array, actions: Array, keys: Array, deals: range
) -> Prospects:
    """Each action's mean result, over these deals of what the seat on turn cannot see.

    `actions` is (games, k), filled up with `NO_ACTION`.
    """
    totals, spare = np.zeros((*actions.shape, 2)), np.zeros(2, game.dtype)
    play_outs = max(1, STEPS_A_CALL // (actions.shape[1] * (1 + players.choices)))
    games = max(1, play_outs // len(deals))
    for part in (slice(first, first + games) for first in range(0, len(roots), games)):
        for first in deals[::play_outs]:
            some = first, min(first + play_outs, deals.stop)
            given = roots[part], actions[part], keys[part]
            _play_outs(type(game))(players, game.setup, *given, some, spare, totals[part])
    return Prospects(*np.moveaxis(totals / len(deals), 2, 0))


@functools.cache
def _play_outs(game: type[Game]) -> Any:
    play, determinize = game.rules.play, game.rules.determinize
    best_action, odds = scorer_for(game), odds_for(game)

    def play_outs(
        players: Players, setups: Array, roots: Array, actions: Array, keys: Array,
        deals: tuple[int, int], spare: Array, totals: Array,
    ) -> None:  # fmt: skip
        setup, dealt, g = setups[0], spare[0], spare[1]
        for index in range(len(roots)):
            for deal in range(*deals):
                spare[0] = roots[index]
                if deal >= 0:
                    dealt.chance, dealt.draws = mix(keys[index], deal), 0
                    determinize(dealt, setup, np.int64(dealt.seat))
                for tried in range(actions.shape[1]):
                    action, choices = actions[index, tried], players.choices
                    if action == NO_ACTION:
                        break
                    spare[1] = dealt
                    play(g, setup, action)
                    while choices and not g.done and g.round == dealt.round:
                        action = forced_action(g)
                        if action < 0:
                            action, choices = best_action(players.networks, g, setup), choices - 1
                        play(g, setup, action)
                    totals[index, tried, 0] += odds(players.oracle, g, setup, dealt)
                    totals[index, tried, 1] += lead(players.oracle.to_come, np.int64(dealt.seat))

    return kernel(play_outs, game.name, allocates=False)


def likeliest(logits: Array, legal: Array, most: int) -> Array:
    """(games, k) legal actions, from the highest logit down, filled up with `NO_ACTION`."""
    games, actions = legal.nonzero()
    actions, counts = actions[np.lexsort((-logits[games, actions], games))], legal.sum(axis=1)
    ranks = np.arange(len(games)) - (counts.cumsum() - counts)[games]
    listed, kept = np.full((len(legal), most), NO_ACTION), ranks < most
    listed[games[kept], ranks[kept]] = actions[kept]
    return listed
