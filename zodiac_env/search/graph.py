"""The graph of a search that a network guides, and its steps: select, expand, back up, prove.

A node is a position, and its edges lie side by side. Actions that transpose lead to one node. The
clock is part of a position, so the graph has no cycle, and a proof holds by whatever path it is
reached. Where hands are hidden or there are more than two sides, nothing merges and it is a tree.
This is only compiled.
"""

import math
from typing import Any, NamedTuple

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
from zodiac_env.search.bounds import highest_bound

Array = np.ndarray

NO_NODE = 0  # the first root's index, and that is nobody's child
LOST, OPEN, WON = -1, 0, 1
NODE = np.dtype(
    [
        ("value", np.float32),  # for `seat`: a mean, or once proved a discounted win or loss
        ("raw_value", np.float32),  # the network's
        ("visits", np.int32),  # 0 until it is evaluated
        ("first", np.uint32),  # of its edges
        ("edges", np.uint16),  # 0 in a leaf
        ("seat", np.uint8),  # on turn
        ("proof", np.int8),
    ],
    align=True,
)
EDGE = np.dtype(
    [
        ("prior", np.float32),
        ("visits", np.int32),  # the child has more if other edges lead to it
        ("child", np.uint32),  # NO_NODE if it was not tried, or ends the game
        ("action", np.uint16),
        ("proof", np.int8),  # for the seat that plays it
    ],
    align=True,
)
MAX_DEPTH = 128
FIRST_PLAY_DOUBT = np.float32(0.1)  # an untried action is taken to be this much below its parent
UNTRIED, RULED_OUT = np.float32(np.nan), np.float32(-np.inf)
STIR = np.uint64(0x9E3779B97F4A7C15)


class Graph(NamedTuple):
    nodes: Array  # NODE
    states: Array  # (nodes + 1,) their positions; the last is where a simulation has come to
    words: Array  # (nodes + 1, words) the same bytes
    table: Array  # (a power of 2,) uint32: nodes by the hash of their positions
    edges: Array  # EDGE
    q: Array  # by edge: its value for the seat that plays it, or UNTRIED
    pull: Array  # by edge: prior / (1 + visits), or RULED_OUT. Apart, for vector instructions


def plan_dtype(game: type[Game]) -> np.dtype:
    """How to search: the same for all of a batch's games."""
    fields = [
        ("simulations", np.int64),
        ("most_edges", np.int64),  # that one search is given room for
        ("sides", np.int64, game.dtype["rewards"].shape),
        ("players", np.int64),
        ("c_puct", np.float32),
        ("discount", np.float32),
        ("rivals_share", np.float32),  # of a seat's value, for each seat of another side
        ("prior_scale", np.float32),  # multiplies the network's logits
        ("root_noise", np.float32),  # the scale of the Gumbel noise on the root's logits
        ("logit_ranges", np.float32, (len(SIGNS) + 1,)),  # by the sign on turn
        ("hidden", np.bool_),  # each simulation samples what the seat cannot see
        ("provable", np.bool_),  # two sides, and nothing hidden
        ("merging", np.bool_),
        ("prove_leaves", np.bool_),  # look for a win in this turn and the next at every leaf
        ("gumbel", np.bool_),  # the root selects as `halving` does, in place of PUCT
    ]
    return np.dtype(fields, align=True)


def progress_dtype(game: type[Game]) -> np.dtype:
    """How much of one graph is in use, and how far its search has come."""
    fields = [
        ("nodes", np.int64),  # 0 to start afresh
        ("edges", np.int64),
        ("root", np.int64),
        ("left", np.int64),  # simulations
        ("leaf", np.int64),  # that waits for the network
        ("depth", np.int64),  # of the path to it
        ("path_nodes", np.uint32, (MAX_DEPTH,)),
        ("path_edges", np.uint32, (MAX_DEPTH,)),
        ("values", np.float32, game.dtype["rewards"].shape),  # to back up, by seat
        ("draws", np.float32, (game.actions,)),  # for `halving`, by edge of the root
        ("begun", np.bool_),
    ]
    return np.dtype(fields, align=True)


@uncounted_inlined_rule
def edges_of(node: State) -> range:
    return range(np.uint64(node.first), np.uint64(node.first) + np.uint64(node.edges))


@uncounted_inlined_rule
def _slot(graph: Graph) -> Int:
    """The place in the table of the position reached: where it is, or else where it would go."""
    words, last = graph.words, np.uint64(len(graph.nodes))
    code, mask = np.uint64(0), np.uint64(len(graph.table) - 1)
    for word in range(words.shape[1]):
        code = ((code << np.uint64(23)) | (code >> np.uint64(41))) ^ (words[last, word] * STIR)
    slot = ((code ^ (code >> np.uint64(32))) * STIR) >> np.uint64(40) & mask
    while graph.table[slot]:
        other, word = graph.table[slot], 0
        while word < words.shape[1] and words[other, word] == words[last, word]:
            word += 1
        if word == words.shape[1]:
            break
        slot = (slot + np.uint64(1)) & mask
    return slot


@uncounted_inlined_rule
def node_reached(graph: Graph, progress: State, plan: State) -> Int:
    """That of the last of `states`, which is added unless it is there to be merged with."""
    index, last = np.uint64(progress.nodes), len(graph.nodes)
    if plan.merging:
        slot = _slot(graph)
        if graph.table[slot]:
            return np.uint64(graph.table[slot])
        graph.table[slot] = index
    node = graph.nodes[index]
    node.value = node.raw_value = 0
    node.visits = node.first = node.edges = node.proof = 0
    node.seat, graph.states[index] = graph.states[last].seat, graph.states[last]
    progress.nodes += 1
    return index


@uncounted_inlined_rule
def select(graph: Graph, node: State, g: State, plan: State) -> Int:
    """PUCT: the edge with the highest bound, of those that are legal and not proved to lose."""
    reach, guess = plan.c_puct * math.sqrt(np.float32(node.visits)), node.value - FIRST_PLAY_DOUBT
    if plan.hidden:
        for index in edges_of(node):
            edge = graph.edges[index]
            pull = edge.prior / np.float32(1 + edge.visits)
            graph.pull[index] = pull if is_legal(g, edge.action) else RULED_OUT
    return highest_bound(graph.q, graph.pull, node.first, node.edges, reach, guess)


@uncounted_inlined_rule
def _add_edge(graph: Graph, index: Int, action: Int) -> None:
    edge = graph.edges[np.uint64(index)]
    edge.prior, edge.visits, edge.child, edge.action, edge.proof = 0, 0, NO_NODE, action, OPEN
    graph.q[np.uint64(index)] = UNTRIED


@uncounted_inlined_rule
def add_edges(graph: Graph, progress: State, node: State, g: State, every: bool) -> None:
    """One for each legal action, or for `every` action if other deals may make it legal.

    In a graph that is full, the leaf stays a leaf.
    """
    first, count = progress.edges, 0
    for word in range(len(g.legal)):
        count += count_bits(g.legal[word])
    count = len(progress.draws) if every else count
    if first + count > len(graph.edges):
        return
    node.first, node.edges, progress.edges = first, count, first + count
    for action in range(count if every else 0):
        _add_edge(graph, first + action, action)
    for word in range(0 if every else len(g.legal)):
        bits = g.legal[word]
        while bits:
            _add_edge(graph, first, 64 * word + lowest_bit(bits))
            first, bits = first + 1, bits & (bits - 1)


@uncounted_inlined_rule
def _quick_exp(x: float) -> np.float32:
    """For x from -30 to 0: within 5% down to -5, which is as near as a prior need be."""
    y = np.float32(1) + x * np.float32(1 / 256)
    for _ in range(8):
        y *= y
    return y


@uncounted_inlined_rule
def set_priors(graph: Graph, node: State, g: State, plan: State, logits: Array) -> None:
    """From the logits of its legal actions."""
    depth, pull = -plan.logit_ranges[g.signs[g.seat]], graph.pull
    top, total = RULED_OUT, np.float32(0)
    for index in edges_of(node):
        action = graph.edges[index].action
        known = not plan.hidden or is_legal(g, action)
        pull[index] = logit = plan.prior_scale * logits[action] if known else RULED_OUT
        top = logit if logit > top else top
    for index in edges_of(node):
        below = pull[index] - top
        pull[index] = _quick_exp(below if below > depth else depth)  # NaN too gets `depth`
        total += pull[index]
    for index in edges_of(node):
        graph.edges[index].prior = pull[index] = pull[index] * (np.float32(1) / total)


@uncounted_inlined_rule
def share_out(values: Array, plan: State, seat: Int, value: float) -> None:
    """A network values only the seat on turn. The other sides are taken to share the opposite."""
    for other in range(plan.players):
        values[other] = (
            value if plan.sides[other] == plan.sides[seat] else value * plan.rivals_share
        )


@uncounted_inlined_rule
def visit(node: State, value: Any) -> None:
    node.visits += 1
    node.value += (value - node.value) / np.float32(node.visits)


@uncounted_inlined_rule
def back_up(graph: Graph, progress: State, plan: State) -> None:
    """Take `progress.values` up the path.

    In a tree, an edge's value is the mean of what passed along it. Where paths merge it is its
    child's value, and a node's is the mean of its edges' by their own visits, as in KataGo.
    """
    weight, seat, value = np.float32(1), np.int64(0), progress.values[0]
    for level in range(progress.depth - 1, -1, -1):
        node, index = graph.nodes[progress.path_nodes[level]], progress.path_edges[level]
        edge = graph.edges[index]
        before = np.float32(edge.visits)
        q = graph.q[index] if edge.visits else np.float32(0)
        if plan.merging:
            value = value if plan.sides[seat] == plan.sides[node.seat] else -value
            graph.q[index], added = value, value + before * (value - q)
        else:
            added = weight * progress.values[node.seat]
            graph.q[index] = q + (added - q) / (before + np.float32(1))
        edge.visits += 1
        graph.pull[index] = edge.prior / (before + np.float32(2))
        visit(node, plan.discount * added)
        weight, seat, value = weight * plan.discount, np.int64(node.seat), node.value
    progress.left -= 1


@uncounted_rule
def record_proof(graph: Graph, progress: State, plan: State, winner: Int, worth: Any) -> None:
    """Mark the path's last edge as won by that side, and all above it whose result then follows."""
    for level in range(progress.depth - 1, -1, -1):
        node, index = graph.nodes[progress.path_nodes[level]], progress.path_edges[level]
        proof = WON if plan.sides[node.seat] == winner else LOST
        graph.edges[index].proof, graph.q[index] = proof, proof * worth
        graph.pull[index] = RULED_OUT
        if proof == LOST:  # a position is lost only if all its actions are
            for other in edges_of(node):
                if graph.edges[other].proof != LOST:
                    return
                worth = min(worth, -graph.q[other])
        worth *= plan.discount
        node.proof, node.value = proof, proof * worth


@uncounted_inlined_rule
def rank(graph: Graph, index: Int) -> tuple[float, float, float]:
    """A proved win; else the most visited that is not lost; else the loss that is furthest off."""
    edge = graph.edges[index]
    mean = np.float64(graph.q[index] if edge.visits or edge.proof else edge.prior)
    visits = np.float64(edge.visits)
    return (1.0 * edge.proof, mean, visits) if edge.proof else (0.0, visits, mean)


@uncounted_rule
def best_edge(graph: Graph, node: State) -> Int:
    best: Int = np.uint64(node.first)
    for index in edges_of(node):
        if rank(graph, index) > rank(graph, best):
            best = index
    return best


@uncounted_inlined_rule
def is_decided(graph: Graph, root: State, simulations_left: Int) -> bool:
    """Whether the root's most visited edge can no longer be overtaken."""
    most: Int = 0
    second: Int = 0
    for index in edges_of(root):
        edge = graph.edges[index]
        visits = 0 if edge.proof == LOST else np.int64(edge.visits)
        most, second = max(most, visits), max(second, min(most, visits))
    return most - second > simulations_left
