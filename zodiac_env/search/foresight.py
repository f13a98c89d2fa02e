"""The policy itself as a rule, for a play-out's first choices. Only compiled.

Those choices come up in deal after deal, so the rollout policy's errors there never average out.
"""

import functools
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from zodiac_env.core.chance import mix
from zodiac_env.core.compiled.intrinsics import row_of
from zodiac_env.core.game import Game
from zodiac_env.core.rule import Int, Setup, State, lowest_bit, uncounted_rule, without_lowest
from zodiac_env.search import rollout_policy
from zodiac_env.search.forward import Compiled, Networks, evaluator_for
from zodiac_env.search.playouts import Players
from zodiac_env.search.rollout_policy import RolloutPolicy

Array = np.ndarray

CHOICE = np.dtype([("key", np.int64), ("action", np.int64)])
REMEMBERED = 2**14


class Foresight(NamedTuple):
    """With room to work in. One thread at a time may use it."""

    depth: int  # choices, after which the rollout policy takes over
    rollout: RolloutPolicy
    networks: Networks
    seen: Array  # (1, size) uint8: an observation
    words: Array  # the same bytes, eight at a time
    known: Array  # (REMEMBERED,) CHOICE, by a hash of the observation


def with_foresight(game: Game, players: Players, compiled: Compiled, depth: int) -> Players:
    words = -(-game.observation.size // 8)
    seen = np.zeros(words + 8, np.int64)  # rules write whole words, past the end
    memory = seen.view(np.uint8)[None], seen[:words], np.zeros(REMEMBERED, CHOICE)
    return players._replace(
        method=players.method._replace(choose=_chooser_for(type(game))),
        rollout=Foresight(depth, players.rollout, compiled.with_room(quantised=False), *memory),
    )


@functools.cache
def _chooser_for(game: type[Game]) -> Callable[..., Int]:
    observe, evaluate = game.rules.observe, evaluator_for(game)
    quickly = rollout_policy.chooser_for(game)

    @uncounted_rule
    def choose(room: Foresight, g: State, setup: Setup, key: Int, choices: Int) -> Int:
        if choices >= room.depth:
            return quickly(room.rollout, g, setup, key, choices)
        observe(g, setup, np.int64(g.seat), row_of(room.seen, 0))
        view = 0
        for index in range(len(room.words)):
            view += mix(room.words[index], index)
        known = room.known[np.uint64(view) % np.uint64(REMEMBERED)]
        if known.key != view:
            evaluate(room.networks, g, setup)
            logits, best = room.networks.logits, -1
            for word in range(len(g.legal)):
                bits = g.legal[word]
                while bits:
                    action, bits = 64 * word + lowest_bit(bits), without_lowest(bits)
                    best = action if best < 0 or logits[action] > logits[best] else best
            known.key, known.action = view, best
        return known.action

    return choose
