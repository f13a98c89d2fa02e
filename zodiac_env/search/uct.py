"""UCT with random playouts, for any game. This is only compiled.

Each simulation samples what the seat cannot see, and all samples share one tree (information set
MCTS: Cowling, Powley and Whitehouse, 2012). A node holds the results of the seat that chose it,
so turns of several steps, teams and many seats need no change of sign.
"""

import math
from collections.abc import Callable

import numpy as np

from zodiac_env.core.chance import mix
from zodiac_env.core.episode import any_legal_action
from zodiac_env.core.game import Baseline, Rules
from zodiac_env.core.rule import Int, Setup, State, is_legal, rule

MAX_SIMULATIONS = 1_000_000
EXPLORATION = 1.0  # for results from -1 to 1
ROOT = NO_NODE = 0  # the root is nobody's child
NODE = np.dtype(
    [
        ("total", np.float64),  # of the results of `seat`
        ("visits", np.int32),
        ("offers", np.int32),  # how often `action` was legal when the parent was visited
        ("parent", np.int32),
        ("child", np.int32),  # the newest; the others follow by `sibling`
        ("sibling", np.int32),
        ("action", np.int16),
        ("seat", np.int16),  # that played it
    ]
)


def uct_baseline(rules: Rules) -> Baseline:
    """`mcts:N`. It asks `rules.outcome` at the end of a round too, if the game has several."""
    play, determinize, outcome = rules.play, rules.determinize, rules.outcome

    @rule
    def mcts(g: State, setup: Setup, simulations: Int, key: Int, scratch: np.ndarray) -> Int:
        return _most_visited(_uct(g, setup, simulations, key, scratch, play, determinize, outcome))

    @rule
    def appraise(
        g: State, setup: Setup, simulations: Int, key: Int, scratch: np.ndarray, out: np.ndarray
    ) -> None:
        for node in _uct(g, setup, simulations, key, scratch, play, determinize, outcome):
            if node.visits and node.parent == ROOT:
                out[node.action].value = node.total / node.visits
                out[node.action].visits = node.visits

    return Baseline(mcts, level=1000, max_level=MAX_SIMULATIONS, appraise=appraise)


@rule
def _uct(
    root: State,
    setup: Setup,
    simulations: Int,
    key: Int,
    scratch: np.ndarray,
    play: Callable[..., None],
    determinize: Callable[..., None],
    result: Callable[..., float],
) -> State:
    """The tree. `result(g, setup, seat)` judges a game or round that has ended."""
    tree: State = np.zeros(simulations + 1, NODE)
    words = len(root.legal)
    g, untried = scratch[0], scratch[1]
    for fresh in range(1, simulations + 1):
        scratch[0] = root
        g.chance = luck = mix(key, fresh)
        determinize(g, setup, np.int64(root.seat))
        node, steps = np.int64(ROOT), 0
        while not g.done and g.round == root.round:
            steps += 1
            if node == fresh:
                action = any_legal_action(g, words, ~luck, steps)
            else:
                child = _best_child(tree, node, g, untried)
                if child == NO_NODE:
                    child = fresh
                    _attach(tree, node, child, g.seat, any_legal_action(untried, words, ~luck, 0))
                node, action = child, np.int64(tree[child].action)
            play(g, setup, action)
        while node != ROOT:
            tree[node].visits += 1
            tree[node].total += result(g, setup, np.int64(tree[node].seat))
            node = np.int64(tree[node].parent)
    return tree


@rule
def _best_child(tree: np.ndarray, node: Int, g: State, untried: State) -> Int:
    """The child with the highest bound, or NO_NODE if `untried.legal` is left with any action."""
    for word in range(len(g.legal)):
        untried.legal[word] = g.legal[word]
    best: Int = NO_NODE
    best_bound, index = -np.inf, np.int64(tree[node].child)
    while index != NO_NODE:
        child = tree[index]
        action = np.int64(child.action)
        if child.seat == g.seat and is_legal(g, action):
            untried.legal[action >> 6] ^= 1 << (action & 63)
            child.offers += 1
            doubt = math.sqrt(math.log(child.offers) / child.visits)
            bound = child.total / child.visits + EXPLORATION * doubt
            if bound > best_bound:
                best, best_bound = index, bound
        index = np.int64(child.sibling)
    for word in range(len(g.legal)):
        if untried.legal[word]:
            return NO_NODE
    return best


@rule
def _attach(tree: np.ndarray, parent: Int, index: Int, seat: Int, action: Int) -> None:
    child = tree[index]
    child.parent, child.seat, child.action, child.offers = parent, seat, action, 1
    child.sibling = tree[parent].child
    tree[parent].child = index


@rule
def _most_visited(tree: np.ndarray) -> Int:
    best = index = tree[ROOT].child
    while index != NO_NODE:
        if (tree[index].visits, tree[index].total) > (tree[best].visits, tree[best].total):
            best = index
        index = tree[index].sibling
    return np.int64(tree[best].action)
