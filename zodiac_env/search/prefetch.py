"""Asks a network in Python for many leaves at once, though a tree grows one leaf at a time.

A copy of the search runs ahead on guesses, and the positions that it comes to are evaluated along
with the one that is needed. The real search only finds its answers sooner, so it grows the same
tree whatever the size of the batch. This is only compiled.
"""

from typing import Any, NamedTuple

import numpy as np

from zodiac_env.core.chance import mix
from zodiac_env.core.game import Game
from zodiac_env.core.rule import Int, uncounted_inlined_rule, uncounted_rule
from zodiac_env.search import tree
from zodiac_env.search.simulation import Rules, Search, grow, next_leaf

Array = np.ndarray

ROWS_A_CALL = 16  # fewer trees than this share them
SLOTS = 512  # answers that such a tree keeps
MOST_COPIED = 2**17  # nodes; copying a larger tree would cost more than the calls that it saves
DOUBT = 0.15  # a guessed leaf is taken to be this much worse than its parent, so others get a turn


class Answers(NamedTuple):
    """The network's outputs for each tree's latest leaves, and the states that it is asked next."""

    hashes: Array  # (trees, slots)
    logits: Array  # (trees, slots, actions)
    values: Array  # (trees, slots); NaN until answered
    asked: Array  # (trees,) how many each has asked for
    states: Array  # (trees * leaves + 1,) the last is room to work in
    words: Array  # the same bytes
    places: Array  # (trees * leaves, 2) those states' trees and slots
    rows: Array  # (1,) how many of those there are
    leaves: int  # for each tree in a call


def no_answers(game: Game, trees: int) -> Answers:
    leaves = max(1, ROWS_A_CALL // trees)
    shape, states = (trees, SLOTS if leaves > 1 else 1), np.zeros(trees * leaves + 1, game.dtype)
    outputs = np.empty((*shape, game.actions), np.float32), np.zeros(shape, np.float32)
    questions = states, states.view(np.int64).reshape(len(states), -1)
    counts = np.zeros((trees * leaves, 2), np.int64), np.zeros(1, np.int64)
    asked = np.zeros(trees, np.int64)
    return Answers(np.zeros(shape, np.int64), *outputs, asked, *questions, *counts, leaves)


@uncounted_rule
def _slot(answers: Answers, index: Int, search: Search) -> Int:
    """That of `reached`, which is asked for if it is new."""
    row, key, slots = answers.rows[0], np.int64(0), answers.hashes.shape[1]
    answers.states[row] = search.reached[0]
    for word in answers.words[row]:
        key = mix(key, word)
    for age in range(min(answers.asked[index], slots)):
        slot = (answers.asked[index] - 1 - age) % slots
        if answers.hashes[index, slot] == key:
            return slot
    slot = answers.asked[index] % slots
    answers.hashes[index, slot], answers.values[index, slot] = key, np.nan
    answers.places[row, 0], answers.places[row, 1] = index, slot
    answers.asked[index] += 1
    answers.rows[0] += 1
    return slot


@uncounted_rule
def run(rules: Rules, search: Search, answers: Answers, index: Int, guesses: Int) -> bool:
    """Go on from a waiting leaf until an answer is lacking once more than it may guess.

    False if the search is over.
    """
    stop = answers.asked[index] + answers.leaves - 1
    while True:
        slot = _slot(answers, index, search)
        value: Any = answers.values[index, slot]
        if not np.isnan(value):
            grow(search, answers.logits[index, slot], value)
        elif guesses and answers.asked[index] < stop:
            guesses -= 1
            _guess(search)
        else:
            return True
        if not next_leaf(rules, search):
            return False


@uncounted_inlined_rule
def _guess(search: Search) -> None:
    nodes, progress = search.nodes, search.progress
    leaf = nodes[progress.leaf]
    tree.share_out(progress.values, search.plan, leaf.seat, nodes[leaf.parent].outlook - DOUBT)
    tree.back_up(nodes, progress.leaf, progress.values)
