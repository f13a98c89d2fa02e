"""Alpha-beta over whole turns. This is only compiled, and keeps its own stack, a level an action.

Values are always the searching side's, so a turn's two or three steps need no change of sign.
"""

import math

import numpy as np

from zodiac_env.core.chance import below
from zodiac_env.core.rule import Int, Setup, State, is_legal, lowest_bit, rule, without_lowest
from zodiac_env.games.clash.actions import ACTIONS, WORDS
from zodiac_env.games.clash.baselines.heuristics import advantage
from zodiac_env.games.clash.rules import act, find_legal

MAX_DEPTH = 6
WIN = 100_000
LARGE_ADVANTAGE = 150  # which an analysis shows as a value of about 0.75
ID_BITS = 9  # a listed action has its rank in the bits above its id
ID_MASK = (1 << ID_BITS) - 1
LEFT, ALPHA, BETA, REFUTER, LISTED = range(5)  # the columns of a level in the stack


@rule
def _value(g: State, side: Int, level: Int) -> Int:
    """A sooner win is better, and so is a later loss."""
    if g.done:
        return np.int64(g.rewards[side]) * (WIN - level)
    return advantage(g, side)


@rule
def _list_actions(g: State, stack: np.ndarray, level: Int) -> None:
    """Actions are tried from the end of the list, so the last cut-off here goes at the end."""
    count, refuter = 0, -1
    for word in range(WORDS - 1, -1, -1):
        bits = g.legal[word]
        while bits:
            action = 64 * word + lowest_bit(bits)
            bits = without_lowest(bits)
            if action == stack[level, REFUTER]:
                refuter = action
            else:
                stack[level, LISTED + count] = action
                count += 1
    stack[level, LISTED + count] = refuter
    stack[level, LEFT] = count + (refuter >= 0)


@rule
def _rank_actions(
    setup: Setup, states: np.ndarray, stack: np.ndarray, level: Int, key: Int
) -> None:
    """Put last what looks best at once. At the root, equal actions fall in random order."""
    side = states[level].seat & 1
    for i in range(LISTED, LISTED + stack[level, LEFT]):
        action = stack[level, i]
        states[level + 1] = states[level]
        act(states[level + 1], setup, action)
        rank = _value(states[level + 1], side, 0)
        if level == 0:
            rank = 1024 * rank + below(key, action, 1024)
        elif action == stack[level, REFUTER]:
            rank += WIN // 2
        entry, place = rank << ID_BITS | action, i
        while place > LISTED and stack[level, place - 1] > entry:
            stack[level, place] = stack[level, place - 1]
            place -= 1
        stack[level, place] = entry


@rule
def best_action(g: State, setup: Setup, depth: Int, key: Int, states: np.ndarray) -> Int:
    return _search(g, setup, depth, key, states)[0]


@rule
def appraise(
    g: State, setup: Setup, depth: Int, key: Int, states: np.ndarray, out: np.ndarray
) -> None:
    """Each action is searched as if it were the only one, since a cut-off gives just a bound."""
    states[-1] = g
    for action in range(ACTIONS):
        if is_legal(states[-1], action):
            g.legal[:] = 0
            g.legal[action >> 6] = 1 << (action & 63)
            value = _search(g, setup, depth, key, states)[1]
            out[action].value = math.tanh(value / LARGE_ADVANTAGE)
            out[action].proof = (value > WIN // 2) - 1 * (value < -WIN // 2)


@rule
def _search(g: State, setup: Setup, depth: Int, key: Int, states: np.ndarray) -> tuple[Int, Int]:
    """The first action of the best way through this turn and `depth - 1` more, and its value."""
    side, horizon = g.seat & 1, g.turns_left - depth
    stack = np.empty((3 * depth + 1, LISTED + ACTIONS), np.int64)
    stack[:, REFUTER] = -1
    states[0] = g
    stack[0, ALPHA], stack[0, BETA] = -2 * WIN, 2 * WIN
    level = chosen = np.int64(0)
    _list_actions(g, stack, level)
    _rank_actions(setup, states, stack, level, key)
    while True:
        if stack[level, LEFT] and stack[level, ALPHA] < stack[level, BETA]:
            stack[level, LEFT] -= 1
            states[level + 1] = states[level]
            child = states[level + 1]
            act(child, setup, stack[level, LISTED + stack[level, LEFT]] & ID_MASK)
            if child.turns_left > horizon and not child.done:
                find_legal(child, setup)
                if not child.done:
                    level += 1
                    stack[level, ALPHA] = stack[level - 1, ALPHA]
                    stack[level, BETA] = stack[level - 1, BETA]
                    _list_actions(child, stack, level)
                    if child.turns_left > horizon + 1:
                        _rank_actions(setup, states, stack, level, key)
                    continue
            value = _value(child, side, level)
        elif level == 0:
            return chosen, stack[0, ALPHA]
        else:
            value = stack[level, ALPHA if states[level].seat & 1 == side else BETA]
            level -= 1

        ours = states[level].seat & 1 == side
        if value > stack[level, ALPHA] if ours else value < stack[level, BETA]:
            stack[level, ALPHA if ours else BETA] = value
            stack[level, REFUTER] = stack[level, LISTED + stack[level, LEFT]] & ID_MASK
            if level == 0:
                chosen = stack[0, REFUTER]
