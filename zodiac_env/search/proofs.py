"""Exact answers to "can this side force a win?", in a game of two sides that hides nothing.

This is only compiled. It keeps its own stack of states, each with the actions still to try.
"""

from collections.abc import Callable

import numpy as np

from zodiac_env.core.rule import Int, Setup, State, is_legal, lowest_bit, rule

NO_SIDE = -1
LEVEL = np.dtype(
    [
        ("turn", np.int64),  # how often the seat has changed since level 0
        ("action", np.int64),  # the last one tried, here or in a position before this one
    ]
)
MAX_LEVELS = 16


@rule
def winner(g: State, sides: np.ndarray) -> Int:
    """Of a finished game."""
    for seat in range(len(sides)):
        if g.rewards[seat] > 0:
            return sides[seat]
    return NO_SIDE


@rule
def forces_win(
    play: Callable[..., None],
    g: State,
    setup: Setup,
    sides: np.ndarray,
    side: Int,
    turns: Int,
    states: np.ndarray,
    levels: np.ndarray,
) -> bool:
    """Within so many turns, this one included. `levels[0].action` is then the deciding action."""
    states[0], level = g, 0
    while True:
        here = states[level]
        action = _take_action(here, levels[level].action)
        if action >= 0:
            levels[level].action = action
            states[level + 1] = here
            child = states[level + 1]
            play(child, setup, action)
            turn = levels[level].turn + (child.seat != here.seat)
            if not child.done and turn < turns and level + 2 < MAX_LEVELS:
                level += 1
                levels[level].turn = turn
                continue
            won = child.done and winner(child, sides) == side
        else:
            won = sides[here.seat] != side
            level -= 1
        # An answer that suits the seat on turn settles its position too.
        while level >= 0 and won == (sides[states[level].seat] == side):
            level -= 1
        if level < 0:
            return won


@rule
def _take_action(g: State, favourite: Int) -> Int:
    """Cross an action off `g.legal`. What settled the last position often settles this one."""
    if is_legal(g, favourite):
        g.legal[favourite >> 6] ^= 1 << (favourite & 63)
        return favourite
    for word in range(len(g.legal)):
        bits = g.legal[word]
        g.legal[word] = bits & (bits - 1)
        if bits != 0:
            return 64 * word + lowest_bit(bits)
    return -1
