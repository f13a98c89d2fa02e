"""Asks a network in Python for many leaves at once, though a graph grows one leaf at a time.

A copy of the search runs ahead on guesses, and the positions that it comes to are evaluated along
with the one that is needed. The real search only finds its answers sooner, so it grows the same
graph whatever the size of the batch. This is only compiled.
"""

from typing import Any, NamedTuple

import numpy as np

from zodiac_env.core.chance import mix
from zodiac_env.core.game import Game
from zodiac_env.core.rule import Int, uncounted_inlined_rule, uncounted_rule
from zodiac_env.search import graph
from zodiac_env.search.simulation import Rules, Search, grow, next_leaf

Array = np.ndarray

ROWS_A_CALL = 16  # fewer games than this share them
SLOTS = 512  # answers that such a game keeps
MOST_COPIED = 2**17  # edges; copying a larger graph would cost more than the calls that it saves
DOUBT = 0.15  # a guessed leaf is taken to be this much worse than its parent, so others get a turn


class Answers(NamedTuple):
    """The network's outputs for each game's latest leaves, and the states that it is asked next."""

    hashes: Array  # (games, slots)
    logits: Array  # (games, slots, actions)
    values: Array  # (games, slots); NaN until answered
    asked: Array  # (games,) how many each has asked for
    states: Array  # (games * leaves + 1,) the last is room to work in
    words: Array  # the same bytes
    places: Array  # (games * leaves, 2) those states' games and slots
    rows: Array  # (1,) how many of those there are
    leaves: int  # for each game in a call


def no_answers(game: Game, games: int) -> Answers:
    leaves = max(1, ROWS_A_CALL // games)
    shape, states = (games, SLOTS if leaves > 1 else 1), np.zeros(games * leaves + 1, game.dtype)
    outputs = np.empty((*shape, game.actions), np.float32), np.zeros(shape, np.float32)
    questions = states, states.view(np.int64).reshape(len(states), -1)
    counts = np.zeros((games * leaves, 2), np.int64), np.zeros(1, np.int64)
    asked = np.zeros(games, np.int64)
    return Answers(np.zeros(shape, np.int64), *outputs, asked, *questions, *counts, leaves)


@uncounted_rule
def _slot(answers: Answers, index: Int, search: Search) -> Int:
    """That of `reached`, which is asked for if it is new."""
    row, key, slots = answers.rows[0], np.int64(0), answers.hashes.shape[1]
    answers.states[row] = search.reached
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
def run(
    rules: Rules, search: Search, answers: Answers, index: Int, guesses: Int, waiting: bool
) -> bool:
    """Go on until an answer is lacking once more than it may guess. False if the search is over."""
    stop = answers.asked[index] + answers.leaves - 1
    while waiting or next_leaf(rules, search):
        slot, waiting = _slot(answers, index, search), False
        value: Any = answers.values[index, slot]
        if not np.isnan(value):
            grow(search, answers.logits[index, slot], value)
        elif guesses and answers.asked[index] < stop:
            guesses -= 1
            _guess(search)
        else:
            return True
    return False


@uncounted_inlined_rule
def _guess(search: Search) -> None:
    nodes, progress = search.graph.nodes, search.progress
    leaf, parent = nodes[progress.leaf], nodes[progress.path_nodes[progress.depth - 1]]
    graph.share_out(progress.values, search.plan, parent.seat, parent.value - DOUBT)
    graph.visit(leaf, progress.values[leaf.seat])
    graph.back_up(search.graph, progress, search.plan)


@uncounted_inlined_rule
def _copy_first(count: Int, source: Array, target: Array) -> None:
    for index in range(count):
        target[index] = source[index]


@uncounted_rule
def copied(search: Search, spare: Search) -> bool:
    """Copy the graph, unless it is too large."""
    ours, theirs, used = search.graph, spare.graph, search.progress
    if max(used.edges, len(ours.table)) > MOST_COPIED:
        return False
    _copy_first(len(ours.table), ours.table, theirs.table)
    _copy_first(used.nodes, ours.nodes, theirs.nodes)
    _copy_first(used.nodes, ours.states, theirs.states)
    _copy_first(used.edges, ours.edges, theirs.edges)
    _copy_first(used.edges, ours.q, theirs.q)
    _copy_first(used.edges, ours.pull, theirs.pull)
    theirs.states[len(theirs.nodes)] = search.reached
    return True
