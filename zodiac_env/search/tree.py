"""The tree of a search that a network guides, and its steps: select, expand, back up, prove.

A tree is an array of nodes, in which a node's children lie side by side. It holds no positions: a
simulation replays its actions from the root. This is only compiled.
"""

import math
from typing import Any

import numpy as np

from zodiac_env.core.game import Game
from zodiac_env.core.rule import (
    Int,
    State,
    count_bits,
    is_legal,
    lowest_bit,
    uncounted_inlined_rule,
    uncounted_rule,
)
from zodiac_env.core.signs import SIGNS

Array = np.ndarray

ROOT = NO_CHILD = 0  # the root is nobody's child
LOST, OPEN, WON = -1, 0, 1
NODE = np.dtype(
    [
        ("prior", np.float32),
        ("average", np.float32),  # of the values for `seat`; once proved, a discounted win or loss
        ("outlook", np.float32),  # the same for `next_seat`
        ("visits", np.int32),
        ("parent", np.uint32),
        ("first", np.uint32),  # of its children
        ("children", np.uint16),  # 0 in a leaf
        ("action", np.uint16),  # that leads here
        ("seat", np.uint8),  # that played it
        ("next_seat", np.uint8),  # on turn here
        ("proof", np.int8),  # for `seat`
    ],
    align=True,
)
DISCOUNT = np.float32(0.995)  # an action, so that a sooner win is better
FIRST_PLAY_DOUBT = np.float32(0.1)  # an untried action is taken to be this much below its parent


def plan_dtype(game: type[Game]) -> np.dtype:
    """How to search: the same for all of a batch's trees."""
    fields = [
        ("simulations", np.int64),
        ("sides", np.int64, game.dtype["rewards"].shape),
        ("players", np.int64),
        ("c_puct", np.float32),
        ("rivals_share", np.float32),  # of a seat's value, for each seat of another side
        ("prior_scale", np.float32),  # multiplies the network's logits
        ("root_noise", np.float32),  # the scale of the Gumbel noise on the root's logits
        ("logit_ranges", np.float32, (len(SIGNS) + 1,)),  # by the sign on turn
        ("hidden", np.bool_),  # each simulation samples what the seat cannot see
        ("provable", np.bool_),  # two sides, and nothing hidden
        ("prove_leaves", np.bool_),  # look for a win in this turn and the next at every leaf
        ("gumbel", np.bool_),  # the root selects as `halving` does, in place of PUCT
    ]
    return np.dtype(fields, align=True)


def progress_dtype(game: type[Game]) -> np.dtype:
    """How far one tree's search has come."""
    fields = [
        ("nodes", np.int64),  # in use; 0 before it starts
        ("leaf", np.int64),  # that waits for the network
        ("raw_value", np.float32),  # the network's, at the root
        ("values", np.float32, game.dtype["rewards"].shape),  # to back up, by seat
        ("draws", np.float32, (game.actions,)),  # for `halving`, by child of the root
    ]
    return np.dtype(fields, align=True)


@uncounted_inlined_rule
def children_of(node: State) -> range:
    return range(np.int64(node.first), np.int64(node.first) + np.int64(node.children))


@uncounted_inlined_rule
def select(nodes: Array, parent: Int, g: State, plan: State) -> Int:
    """PUCT: the child with the highest bound, of those that are legal and not proved to lose."""
    node = nodes[parent]
    reach = plan.c_puct * math.sqrt(np.float32(node.visits))
    guess = node.outlook - FIRST_PLAY_DOUBT
    best, best_bound = NO_CHILD, np.float32(-np.inf)
    for index in children_of(node):
        child = nodes[index]
        bound = child.average if child.visits else guess
        bound += reach * child.prior / np.float32(1 + child.visits)
        ruled_out = child.proof == LOST or (plan.hidden and not is_legal(g, child.action))
        if bound > best_bound and not ruled_out:
            best, best_bound = index, bound
    return best


@uncounted_inlined_rule
def _add_child(nodes: Array, progress: State, parent: Int, seat: Int, action: Int) -> None:
    child = nodes[np.uint64(progress.nodes)]
    child.prior = child.average = child.outlook = 0
    child.visits = child.first = child.children = child.proof = 0
    child.parent, child.action, child.seat, child.next_seat = parent, action, seat, seat
    progress.nodes += 1


@uncounted_rule
def plant(nodes: Array, progress: State, g: State) -> None:
    progress.nodes = progress.raw_value = 0
    _add_child(nodes, progress, ROOT, g.seat, 0)
    add_children(nodes, progress, ROOT, g, False)


@uncounted_rule
def add_children(nodes: Array, progress: State, leaf: Int, g: State, every: bool) -> None:
    """One for each legal action, or for `every` action if other deals may make it legal.

    In a tree that is full, the leaf stays a leaf.
    """
    first, count = progress.nodes, 0
    for word in range(len(g.legal)):
        count += count_bits(g.legal[word])
    count = len(progress.draws) if every else count
    if first + count > len(nodes):
        return
    for action in range(count if every else 0):
        _add_child(nodes, progress, leaf, g.seat, action)
    for word in range(0 if every else len(g.legal)):
        bits = g.legal[word]
        while bits:
            _add_child(nodes, progress, leaf, g.seat, 64 * word + lowest_bit(bits))
            bits &= bits - 1
    nodes[leaf].first, nodes[leaf].children = first, count


@uncounted_inlined_rule
def _quick_exp(x: float) -> np.float32:
    """For x from -30 to 0: within 5% down to -5, which is as near as a prior need be."""
    y = np.float32(1) + x * np.float32(1 / 256)
    for _ in range(8):
        y *= y
    return y


@uncounted_rule
def expand(nodes: Array, progress: State, g: State, plan: State, logits: Array) -> None:
    """Give the waiting leaf its children, with priors from the logits of its legal actions."""
    node, depth = nodes[progress.leaf], -plan.logit_ranges[g.signs[g.seat]]
    if progress.leaf != ROOT:
        add_children(nodes, progress, progress.leaf, g, plan.hidden)
    top, total = np.float32(-np.inf), np.float32(0)
    for index in children_of(node):
        child = nodes[index]
        known = not plan.hidden or is_legal(g, child.action)
        child.prior = plan.prior_scale * logits[child.action] if known else np.float32(-np.inf)
        top = child.prior if child.prior > top else top
    for index in children_of(node):
        below = nodes[index].prior - top
        nodes[index].prior = _quick_exp(below if below > depth else depth)  # NaN too gets `depth`
        total += nodes[index].prior
    for index in children_of(node):
        nodes[index].prior *= np.float32(1) / total


@uncounted_inlined_rule
def share_out(values: Array, plan: State, seat: Int, value: float) -> None:
    """A network values only the seat on turn. The other sides are taken to share the opposite."""
    for other in range(plan.players):
        values[other] = (
            value if plan.sides[other] == plan.sides[seat] else value * plan.rivals_share
        )


@uncounted_inlined_rule
def back_up(nodes: Array, leaf: Int, values: Array) -> None:
    """Add values by seat to the means of the leaf and of all above it."""
    node, weight = nodes[leaf], np.float32(1)
    while True:
        node.visits += 1
        share = np.float32(1) / np.float32(node.visits)
        node.average += share * (weight * values[node.seat] - node.average)
        node.outlook += share * (weight * values[node.next_seat] - node.outlook)
        if leaf == ROOT:
            return
        leaf = np.int64(node.parent)
        node, weight = nodes[leaf], weight * DISCOUNT


@uncounted_rule
def record_proof(nodes: Array, index: Int, plan: State, winner: Int, worth: Any) -> None:
    """Mark a node as won by that side, and each above it whose result then follows."""
    while True:
        node = nodes[index]
        node.proof = WON if plan.sides[node.seat] == winner else LOST
        node.average = node.proof * worth
        if index == ROOT:
            return
        index = np.int64(node.parent)
        for other in children_of(nodes[index]):
            if node.proof == LOST:  # the parent is lost only if all its children are
                if nodes[other].proof != LOST:
                    return
                worth = min(worth, -nodes[other].average)
        worth *= DISCOUNT


@uncounted_inlined_rule
def rank(child: State) -> tuple[float, float, float]:
    """A proved win; else the most visited that is not lost; else the loss that is furthest off."""
    mean = np.float64(child.average if child.visits or child.proof else child.prior)
    visits = np.float64(child.visits)
    return (1.0 * child.proof, mean, visits) if child.proof else (0.0, visits, mean)


@uncounted_rule
def best_child(nodes: Array, parent: Int) -> Int:
    best = np.int64(nodes[parent].first)
    for index in children_of(nodes[parent]):
        if rank(nodes[index]) > rank(nodes[best]):
            best = np.int64(index)
    return best


@uncounted_rule
def is_decided(nodes: Array, simulations_left: Int) -> bool:
    """Whether the root's most visited child can no longer be overtaken."""
    most: Int = 0
    second: Int = 0
    for index in children_of(nodes[ROOT]):
        visits = 0 if nodes[index].proof == LOST else np.int64(nodes[index].visits)
        most, second = max(most, visits), max(second, min(most, visits))
    return most - second > simulations_left
