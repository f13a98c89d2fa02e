"""One game's search, as steps that pause wherever the network is needed. Only compiled.

`rules` is a game's (play, determinize, outcome).
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from zodiac_env.core.chance import mix
from zodiac_env.core.rule import Int, Setup, State, uncounted_inlined_rule, uncounted_rule
from zodiac_env.search import graph as graphs
from zodiac_env.search import halving
from zodiac_env.search.graph import LOST, MAX_DEPTH, NO_NODE, OPEN, WON, Graph, edges_of
from zodiac_env.search.proofs import NO_SIDE, Stack, forces_win, winner

Array = np.ndarray
Rules = tuple[Callable[..., None], Callable[..., None], Callable[..., float]]

CHECK_EVERY = 8  # simulations between looks at whether the choice can still change


class Found(NamedTuple):
    """What the searches of n games found."""

    actions: Array  # (n,) int64
    values: Array  # (n,) float32, for the seat on turn
    proofs: Array  # (n,) int8: WON, LOST or OPEN
    policy: Array  # (n, actions) float32: the improved one
    q: Array  # (n, actions) float32: estimated for an action that was not tried; 0 if not legal
    visits: Array  # (n, actions) int32


def nothing_found(games: int, actions: int) -> Found:
    each = (np.zeros(games, kind) for kind in (np.int64, np.float32, np.int8))
    by_action = (np.zeros((games, actions), kind) for kind in (np.float32, np.float32, np.int32))
    return Found(*each, *by_action)


def gathered(parts: list[tuple[Array, Found]], games: int, actions: int) -> Found:
    """From each part's rows and what was found for them."""
    if parts and len(parts[0][0]) == games:
        return parts[0][1]
    found = nothing_found(games, actions)
    for rows, part in parts:
        for whole, some in zip(found, part, strict=True):
            whole[rows] = some
    return found


class Search(NamedTuple):
    plan: State
    setup: Setup
    key: Int
    graph: Graph
    reached: State  # the position that a simulation has come to: the last of `graph.states`
    progress: State
    stack: Stack


@uncounted_inlined_rule
def _go_to(search: Search, index: Int) -> None:
    search.graph.states[np.uint64(len(search.graph.nodes))] = search.graph.states[index]


@uncounted_inlined_rule
def _walk(progress: State, level: Int, node: Int, edge: Int) -> None:
    progress.path_nodes[level], progress.path_edges[level], progress.depth = node, edge, level + 1


@uncounted_rule
def _prove(rules: Rules, search: Search) -> bool:
    """Record it, if in `reached` a side has won, or can force a win in this turn or the next."""
    plan, sides, g = search.plan, search.plan.sides, search.reached
    side = winner(rules[2], g, search.setup, sides) if g.done else NO_SIDE
    for turns in range(1, 1 if g.done else 3):
        trying = sides[g.seat] if turns == 1 else 1 - sides[g.seat]
        if forces_win(rules[0], rules[2], g, search.setup, sides, trying, turns, search.stack):
            side = trying
            break
    if side != NO_SIDE:
        worth = 1.0 if g.done else 1.0 * plan.discount**2
        graphs.record_proof(search.graph, search.progress, plan, side, worth)
    return side != NO_SIDE


@uncounted_rule
def begin(rules: Rules, search: Search, position: State) -> None:
    """Go on in the graph that is there, if it has room. A win in this turn needs no network."""
    plan, graph, progress, stack = search.plan, search.graph, search.progress, search.stack
    room = progress.nodes + plan.simulations < len(graph.nodes)
    room &= progress.edges + plan.most_edges <= len(graph.edges)
    if not (plan.merging and progress.nodes and room):
        progress.nodes = progress.edges = 0
        for slot in range(len(graph.table)):
            graph.table[slot] = NO_NODE
    graph.states[len(graph.nodes)] = position
    g = search.reached
    g.draws = 0  # which only random actions read
    progress.root = graphs.node_reached(graph, progress, plan)
    progress.left, progress.begun, root = plan.simulations, True, graph.nodes[progress.root]
    if not root.edges:
        graphs.add_edges(graph, progress, root, g, False)
        root.visits = 0
    side, checked = plan.sides[g.seat], plan.provable and not plan.gumbel
    if checked and forces_win(rules[0], rules[2], g, search.setup, plan.sides, side, 1, stack):
        for index in edges_of(root):
            if graph.edges[index].action == stack.levels[0].action:
                _walk(progress, 0, progress.root, index)
                graphs.record_proof(graph, progress, plan, side, 1.0)
    elif root.visits:
        _stir_root(search)


@uncounted_rule
def _stir_root(search: Search) -> None:
    plan, graph, progress = search.plan, search.graph, search.progress
    root, total = graph.nodes[progress.root], 0.0
    if plan.gumbel:
        halving.start(graph, progress, search.key, plan.root_noise)
    elif plan.root_noise:
        halving.draw_noise(graph, progress, search.key, plan.root_noise)
        top = progress.draws[0]
        for place in range(root.edges):
            top = max(top, progress.draws[place])
        for place in range(root.edges):
            progress.draws[place] = math.exp(max(progress.draws[place] - top, -30.0))
            total += progress.draws[place]
        for index in edges_of(root):
            edge = graph.edges[index]
            edge.prior = progress.draws[index - root.first] / total
            if not edge.proof:
                graph.pull[index] = edge.prior / (1 + edge.visits)


@uncounted_inlined_rule
def _simulate(rules: Rules, search: Search) -> bool:
    """Go down from the root, and back up what is found there. True if it needs the network."""
    plan, setup, graph, progress = search.plan, search.setup, search.graph, search.progress
    g, index = search.reached, np.uint64(progress.root)
    if plan.hidden:
        _go_to(search, index)
        g.chance, g.draws = mix(search.key, graph.nodes[index].visits), 0
        rules[1](g, setup, np.int64(g.seat))
    for level in range(MAX_DEPTH):
        if level == 0 and plan.gumbel:
            chosen = halving.select_at_root(graph, progress, plan.simulations)
        else:
            chosen = graphs.select(graph, graph.nodes[index], g, plan)
        _walk(progress, level, index, chosen)
        edge = graph.edges[chosen]
        if plan.hidden or edge.child == NO_NODE:
            if not plan.hidden:
                _go_to(search, index)
            rules[0](g, setup, np.int64(edge.action))
            if plan.provable and (g.done or plan.prove_leaves) and _prove(rules, search):
                return False
            if g.done:
                for seat in range(plan.players):
                    progress.values[seat] = rules[2](g, setup, seat)
                graphs.back_up(graph, progress, plan)
                return False
            if edge.child == NO_NODE:
                edge.child = graphs.node_reached(graph, progress, plan)
            graph.nodes[edge.child].seat = g.seat  # which may differ from deal to deal
        index = np.uint64(edge.child)
        node = graph.nodes[index]
        if node.proof:
            side = plan.sides[node.seat] if node.proof == WON else 1 - plan.sides[node.seat]
            graphs.record_proof(graph, progress, plan, side, 1.0 * abs(node.value))
            return False
        if plan.merging and node.visits > edge.visits:
            break  # it has learned more by other paths than this edge has passed on
        if not node.edges:
            if not plan.hidden:
                _go_to(search, index)
            progress.leaf = index
            return True
    graphs.share_out(progress.values, plan, graph.nodes[index].seat, graph.nodes[index].value)
    graphs.back_up(graph, progress, plan)
    return False


@uncounted_rule
def _choice_is_settled(rules: Rules, search: Search) -> bool:
    """Check the action about to be chosen for a win or a loss, and record what is proved."""
    graph, progress = search.graph, search.progress
    best = graphs.best_edge(graph, graph.nodes[progress.root])
    _walk(progress, 0, progress.root, best)
    _go_to(search, progress.root)
    rules[0](search.reached, search.setup, np.int64(graph.edges[best].action))
    return _prove(rules, search)


@uncounted_inlined_rule
def next_leaf(rules: Rules, search: Search) -> bool:
    """Simulate until `reached` needs the network. False if the search is over.

    Proofs cost no simulation.
    """
    plan, graph, progress = search.plan, search.graph, search.progress
    root = graph.nodes[progress.root]
    while root.proof == OPEN:
        if not root.visits:
            progress.leaf, progress.depth = progress.root, 0
            return True
        left = progress.left
        may_stop = not plan.gumbel and left % CHECK_EVERY == 0 and 2 * left < plan.simulations
        if left <= 0 or (may_stop and graphs.is_decided(graph, root, left)):
            if plan.gumbel or not plan.provable or not _choice_is_settled(rules, search):
                break
        elif _simulate(rules, search):
            return True
    return False


@uncounted_inlined_rule
def grow(search: Search, logits: Array, value: float) -> None:
    """Take the network's outputs for `reached`."""
    plan, graph, progress, g = search.plan, search.graph, search.progress, search.reached
    node = graph.nodes[np.uint64(progress.leaf)]
    if progress.depth:
        graphs.add_edges(graph, progress, node, g, plan.hidden)
    graphs.set_priors(graph, node, g, plan, logits)
    node.raw_value = value
    graphs.visit(node, np.float32(value))
    if progress.depth:
        graphs.share_out(progress.values, plan, g.seat, value)
        graphs.back_up(graph, progress, plan)
    else:
        _stir_root(search)


@uncounted_rule
def conclude(search: Search, found: Found, game: int) -> None:
    graph, progress, gumbel = search.graph, search.progress, search.plan.gumbel
    root, policy, total = graph.nodes[progress.root], found.policy[game], 0
    is_open, progress.begun = root.proof == OPEN, False
    best = (
        halving.survivor(graph, progress) if gumbel and is_open else graphs.best_edge(graph, root)
    )
    action = graph.edges[best].action
    found.actions[game], found.proofs[game] = action, root.proof
    found.values[game] = root.value if np.isnan(graph.q[best]) else graph.q[best]
    halving.complete_q(graph, root, found.q[game])
    for index in edges_of(root):
        edge = graph.edges[index]
        found.visits[game, edge.action] = edge.visits
        if is_open and edge.proof != LOST:
            policy[edge.action], total = edge.visits, total + edge.visits
    if gumbel:
        found.values[game] = halving.improve_policy(graph, root, found.q[game], policy)
    elif total:
        for index in edges_of(root):
            policy[graph.edges[index].action] /= total
    else:
        policy[action] = 1
