"""Plays a compiled batch with like games one after another, so that branches can be foreseen."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import uint64

from zodiac_env.core.compiled.intrinsics import prefetch, scratch
from zodiac_env.core.rule import GROUPS, Int, inlined_rule

Array = np.ndarray
BLOCK = 2048  # games sorted at a time, which stay in the processor's cache
FEWEST = 200  # games worth sorting
AHEAD = 4  # games played between asking for a record and needing it
IDLE = GROUPS  # the group of the games that do not play
COUNTERS = GROUPS + 1


def playing_in_groups(play: Callable[..., None], group_of: Callable[..., Int]) -> Any:
    """A rule that clears a range of games' rewards, and plays those selected and unfinished."""

    @inlined_rule
    def play_all(
        start: Int, stop: Int, setup: Array, state: Array, actions: Array, where: Array
    ) -> None:
        groups, order = scratch(BLOCK), scratch(BLOCK)
        last: Int = np.int64(stop)
        for first in range(np.int64(start), last, BLOCK):
            count = min(BLOCK, last - first)
            for k in range(count):
                i = uint64(first + k)
                g = state[i]
                for seat in range(len(g.rewards)):
                    g.rewards[seat] = 0
                groups[k] = group_of(g, actions[i]) if where[i] and not g.done else IDLE
            playing = _sort(groups, count, order)
            for k in range(playing):
                coming = first + order[min(k + AHEAD, playing - 1)]
                prefetch(state, coming)
                prefetch(actions, coming)
                i = uint64(first + order[k])
                play(state[i], setup[0], actions[i])

    return play_all


@inlined_rule
def _sort(groups: Any, count: int, order: Any) -> int:
    """Put first in `order` the indices of the games that play, and return how many those are."""
    if count < FEWEST:
        playing = 0
        for k in range(count):
            order[playing] = k
            playing += groups[k] != IDLE
        return playing

    starts = scratch(COUNTERS)
    for group in range(COUNTERS):
        starts[group] = 0
    for k in range(count):
        starts[groups[k]] += 1
    total = 0
    for group in range(COUNTERS):
        starts[group], total = total, total + starts[group]
    playing = starts[IDLE]
    for k in range(count):
        group = groups[k]
        place = starts[group]
        starts[group], order[place] = place + 1, k
    return playing
