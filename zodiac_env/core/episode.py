"""Rules that every game shares: an episode's key, and the random and the forced action."""

from itertools import accumulate

import numpy as np

from zodiac_env.core.chance import below, mix
from zodiac_env.core.rule import (
    Int,
    State,
    compiled_as,
    count_bits,
    inlined_rule,
    lowest_bit,
    nth_bit,
    rule,
)

# Labels under an episode's key. Games use the labels from 0 up.
NEXT_EPISODE, RANDOM_ACTIONS, AGENTS, SEATING = -1, -2, -3, -4


@rule
def open_episode(g: State, index: Int) -> None:
    """Mixing in the game's index parts copies of one game when they are next reset."""
    g.chance = mix(mix(g.chance, NEXT_EPISODE), index)
    g.draws = 0
    g.round = 0
    g.done = False
    g.truncated = False


def _any_legal_action_of_one(g: State, words: int, key: Int, label: Int) -> Int:
    total = count_bits(g.legal[0])
    for word in range(1, words):
        total = total + count_bits(g.legal[word])
    rank = below(key, label, total)
    chosen = counted = passed = rank * 0
    for word in range(words - 1):
        here = count_bits(g.legal[word])
        counted = counted + here
        further = 1 * (rank >= counted)
        chosen, passed = chosen + further, passed + here * further
    return (64 * chosen + nth_bit(g.legal[chosen], rank - passed)) * (total > 0)


@inlined_rule
@compiled_as(_any_legal_action_of_one)
def any_legal_action(g: State, words: int, key: Int, label: Int) -> Int:
    """Uniform over the legal actions, and 0 in a finished game.

    Written twice, since NumPy counts several times faster in narrow integers.
    """
    legal = g.legal.whole()
    counts = np.bitwise_count(legal.view(np.uint64)).astype(np.int16)
    counted = np.array(list(accumulate(counts)))
    total = counted[-1].astype(np.int64)
    rank = below(key, label, total).astype(np.int16)
    passed = rank >= counted[:-1]
    chosen = passed.sum(axis=0, dtype=np.int8).astype(np.int64)
    rank -= (counts[:-1] * passed).sum(axis=0, dtype=np.int16)
    bits = legal.take(chosen * len(g) + np.arange(len(g)))
    return (64 * chosen + nth_bit(bits, rank.astype(np.int64))) * (total > 0)


@inlined_rule
def random_action(g: State, words: int, index: Int) -> Int:
    draws = g.draws + 1
    g.draws = draws & 0x7FFFFFFF
    return any_legal_action(g, words, g.chance + RANDOM_ACTIONS, (index << 32) + draws)


@rule
def forced_action(g: State) -> Int:
    """The only legal action, or -1. Only compiled."""
    count = action = 0
    for word in range(len(g.legal)):
        count += count_bits(g.legal[word])
        action = 64 * word + lowest_bit(g.legal[word]) if g.legal[word] else action
    return action if count == 1 else -1
