"""The root of a Gumbel search (Danihelka, Guez, Schrittwieser and Silver, 2022).

Actions are sampled without replacement by Gumbel noise, and the sample is halved until one is
left. Even a few simulations then give a policy that is better than the network's. Only compiled.
docs/training.md says where this differs from the paper, and what that gains.
"""

import math

import numpy as np

from zodiac_env.core.chance import below
from zodiac_env.core.rule import Int, State, uncounted_inlined_rule, uncounted_rule
from zodiac_env.search.tree import LOST, ROOT, children_of

Array = np.ndarray

MOST_SAMPLED = 16
VALUE_SCALE, VISIT_OFFSET = 0.6, 50  # the paper's c_scale and c_visit
PRIOR_KEPT = 0.6  # of a logit in the target: below 1, so that early certainties fade
OUT_OF_TURN = 1e4  # more than any score


@uncounted_inlined_rule
def gumbel(key: Int, index: Int) -> float:
    return -math.log(-math.log((below(key, -index, 2**24) + 0.5) / 2**24))


@uncounted_rule
def draw_noise(nodes: Array, progress: State, key: Int, scale: float) -> None:
    for index in children_of(nodes[ROOT]):
        progress.draws[index - 1] = math.log(nodes[index].prior) + scale * gumbel(key, index)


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
def _most_visits(nodes: Array) -> Int:
    most = 0
    for index in children_of(nodes[ROOT]):
        most = max(most, nodes[index].visits)
    return most


@uncounted_inlined_rule
def _value_scale(nodes: Array) -> float:
    return VALUE_SCALE * (VISIT_OFFSET + _most_visits(nodes))


@uncounted_rule
def _best_with(nodes: Array, progress: State, visits: Int) -> Int:
    """The best child of the root with that many visits, or failing that with the nearest number."""
    best, best_score, scale = nodes[ROOT].first + 0, -np.inf, _value_scale(nodes)
    for index in children_of(nodes[ROOT]):
        child = nodes[index]
        score = progress.draws[index - 1] + scale * child.average
        score -= OUT_OF_TURN * abs(child.visits - visits)
        if score > best_score and child.proof != LOST:
            best, best_score = index, score
    return best


@uncounted_inlined_rule
def select_at_root(nodes: Array, progress: State, simulations: Int) -> Int:
    wanted = _visits_wanted(np.int64(nodes[ROOT].children), simulations, nodes[ROOT].visits - 1)
    return _best_with(nodes, progress, wanted)


@uncounted_rule
def survivor(nodes: Array, progress: State) -> Int:
    return _best_with(nodes, progress, _most_visits(nodes))


@uncounted_rule
def complete_q(nodes: Array, raw_value: float) -> None:
    """Give the root's untried actions the paper's mixed value."""
    root, tried, expected, visits = nodes[ROOT], 1e-20, 0.0, 0
    for index in children_of(root):
        child = nodes[index]
        if child.visits or child.proof:
            tried, expected = tried + child.prior, expected + child.prior * child.average
            visits += child.visits
    for index in children_of(root):
        if not (nodes[index].visits or nodes[index].proof):
            nodes[index].average = (raw_value + visits * expected / tried) / (1 + visits)


@uncounted_rule
def improve_policy(nodes: Array, policy: Array) -> float:
    """From completed Q, write the improved policy by action, and return the root's value by it."""
    root, scale, top = nodes[ROOT], _value_scale(nodes), -np.inf
    for index in children_of(root):
        child = nodes[index]
        policy[child.action] = PRIOR_KEPT * math.log(child.prior) + scale * child.average
        top = max(top, policy[child.action])
    total = worth = 0.0
    for index in children_of(root):
        action = nodes[index].action
        policy[action] = math.exp(policy[action] - top)
        total, worth = total + policy[action], worth + policy[action] * nodes[index].average
    for index in children_of(root):
        policy[nodes[index].action] /= total
    return worth / total
