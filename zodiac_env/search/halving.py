"""The root of a Gumbel search (Danihelka, Guez, Schrittwieser and Silver, 2022).

Actions are sampled without replacement by Gumbel noise, and the sample is halved until one is
left. Even a few simulations then give a policy that is better than the network's. Only compiled.
docs/training.md says where this differs from the paper, and what that gains.
"""

import math

import numpy as np

from zodiac_env.core.chance import below
from zodiac_env.core.rule import Int, State, uncounted_inlined_rule
from zodiac_env.search.graph import LOST, Graph, edges_of

Array = np.ndarray

MOST_SAMPLED = 16
VALUE_SCALE, VISIT_OFFSET = 0.6, 50  # the paper's c_scale and c_visit
PRIOR_KEPT = 0.6  # of a logit in the target: below 1, so that early certainties fade
OUT_OF_TURN = 1e4  # more than any score


@uncounted_inlined_rule
def gumbel(key: Int, index: Int) -> float:
    return -math.log(-math.log((below(key, -index, 2**24) + 0.5) / 2**24))


@uncounted_inlined_rule
def draw_noise(graph: Graph, progress: State, key: Int, scale: float) -> None:
    root = graph.nodes[progress.root]
    for place in range(root.edges):
        prior = graph.edges[root.first + place].prior
        progress.draws[place] = math.log(prior) + scale * gumbel(key, place + 1)


@uncounted_inlined_rule
def start(graph: Graph, progress: State, key: Int, scale: float) -> None:
    """Halving counts its own visits. Those that earlier searches made below then come free."""
    root = graph.nodes[progress.root]
    root.visits, root.value = 1, root.value if root.proof else root.raw_value
    for index in edges_of(root):
        graph.edges[index].visits = 0
    draw_noise(graph, progress, key, scale)


@uncounted_inlined_rule
def _visits_wanted(actions: Int, simulations: Int, spent: Int) -> Int:
    """How many visits the action has that is next in line."""
    width, phases, visits = min(actions, MOST_SAMPLED, max(2, simulations // 4)), 1, 0
    while 1 << phases < width:
        phases += 1
    while True:
        each = max(1, simulations // (phases * width))
        if spent < each * width:
            return visits + spent // width
        spent, visits, width = spent - each * width, visits + each, min(width, max(2, width // 2))


@uncounted_inlined_rule
def _most_visits(graph: Graph, root: State) -> Int:
    most = 0
    for index in edges_of(root):
        most = max(most, graph.edges[index].visits)
    return most


@uncounted_inlined_rule
def _value_scale(graph: Graph, root: State) -> float:
    return VALUE_SCALE * (VISIT_OFFSET + _most_visits(graph, root))


@uncounted_inlined_rule
def _best_with(graph: Graph, progress: State, visits: Int) -> Int:
    """The best edge of the root with that many visits, or failing that with the nearest number."""
    root = graph.nodes[progress.root]
    best: Int = np.uint64(root.first)
    best_score, scale = -np.inf, _value_scale(graph, root)
    for index in edges_of(root):
        edge = graph.edges[index]
        score = progress.draws[index - root.first] - OUT_OF_TURN * abs(edge.visits - visits)
        score += scale * graph.q[index] if edge.visits else 0.0
        if score > best_score and edge.proof != LOST:
            best, best_score = index, score
    return best


@uncounted_inlined_rule
def select_at_root(graph: Graph, progress: State, simulations: Int) -> Int:
    actions, spent = np.int64(graph.nodes[progress.root].edges), simulations - progress.left
    return _best_with(graph, progress, _visits_wanted(actions, simulations, spent))


@uncounted_inlined_rule
def survivor(graph: Graph, progress: State) -> Int:
    return _best_with(graph, progress, _most_visits(graph, graph.nodes[progress.root]))


@uncounted_inlined_rule
def complete_q(graph: Graph, root: State, q: Array) -> None:
    """Write Q by action. The untried get the paper's mixed value."""
    tried, expected, visits = 1e-20, 0.0, 0
    for index in edges_of(root):
        if not np.isnan(graph.q[index]):
            edge = graph.edges[index]
            tried, expected = tried + edge.prior, expected + edge.prior * graph.q[index]
            visits += edge.visits
    mixed = (root.raw_value + visits * expected / tried) / (1 + visits)
    for index in edges_of(root):
        q[graph.edges[index].action] = mixed if np.isnan(graph.q[index]) else graph.q[index]


@uncounted_inlined_rule
def improve_policy(graph: Graph, root: State, q: Array, policy: Array) -> float:
    """From completed Q, write the improved policy by action, and return the root's value by it."""
    scale, top = _value_scale(graph, root), -np.inf
    for index in edges_of(root):
        edge = graph.edges[index]
        policy[edge.action] = PRIOR_KEPT * math.log(edge.prior) + scale * q[edge.action]
        top = max(top, policy[edge.action])
    total = worth = 0.0
    for index in edges_of(root):
        action = graph.edges[index].action
        policy[action] = math.exp(policy[action] - top)
        total, worth = total + policy[action], worth + policy[action] * q[action]
    for index in edges_of(root):
        policy[graph.edges[index].action] /= total
    return worth / total
