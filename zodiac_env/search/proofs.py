"""Exact answers to "can this side force a win?", in a game of two sides that hides nothing.

This is only compiled. It keeps its own stack of states, each with the actions still to try.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from zodiac_env.core.rule import Int, Setup, State, is_legal, lowest_bit, uncounted_rule

NO_SIDE = -1
LEVEL = np.dtype(
    [
        ("turn", np.int64),  # how often the seat has changed since level 0
        ("action", np.int64),  # the last one tried, here or in a position before this one
    ]
)
MAX_LEVELS = 16


class Stack(NamedTuple):
    states: np.ndarray
    levels: np.ndarray


def new_stack(state: np.dtype) -> Stack:
    return Stack(np.zeros(MAX_LEVELS, state), np.zeros(MAX_LEVELS, LEVEL))


@uncounted_rule
def winner(outcome: Callable[..., float], g: State, setup: Setup, sides: np.ndarray) -> Int:
    """Of a finished game."""
    result = outcome(g, setup, np.int64(0))
    return sides[0] if result > 0 else 1 - sides[0] if result < 0 else NO_SIDE


@uncounted_rule
def forces_win(
    play: Callable[..., None],
    outcome: Callable[..., float],
    g: State,
    setup: Setup,
    sides: np.ndarray,
    side: Int,
    turns: Int,
    stack: Stack,
) -> bool:
    """Within so many turns, this one included. `levels[0].action` is then the deciding action."""
    states, levels = stack
    states[0], levels[0].action, level = g, 0, 0  # or the game before this one would break ties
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
            won = child.done and winner(outcome, child, setup, sides) == side
        else:
            won = sides[here.seat] != side
            level -= 1
        # An answer that suits the seat on turn settles its position too.
        while level >= 0 and won == (sides[states[level].seat] == side):
            level -= 1
        if level < 0:
            return won


@uncounted_rule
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
