"""One tree's search, as steps that pause wherever the network is needed. Only compiled.

`rules` is a game's (play, determinize, outcome).
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from zodiac_env.core.chance import mix
from zodiac_env.core.rule import Int, Setup, State, uncounted_inlined_rule, uncounted_rule
from zodiac_env.search import halving, tree
from zodiac_env.search.proofs import NO_SIDE, Stack, forces_win, winner
from zodiac_env.search.tree import DISCOUNT, LOST, OPEN, ROOT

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


class Search(NamedTuple):
    plan: State
    setup: Setup
    root: State
    key: Int
    nodes: Array
    progress: State
    reached: Array  # (1,) the position that a simulation has come to
    stack: Stack


@uncounted_inlined_rule
def _prove(rules: Rules, search: Search, g: State) -> Int:
    """The side that has won, or that can force a win in this turn or the next; else NO_SIDE."""
    sides = search.plan.sides
    if g.done:
        return winner(rules[2], g, search.setup, sides)
    for turns in range(1, 3):
        side = sides[g.seat] if turns == 1 else 1 - sides[g.seat]
        if forces_win(rules[0], rules[2], g, search.setup, sides, side, turns, search.stack):
            return side
    return NO_SIDE


@uncounted_inlined_rule
def begin(rules: Rules, search: Search) -> None:
    """A win in this very turn is found by the rules, without the network."""
    plan, root, nodes, stack = search.plan, search.root, search.nodes, search.stack
    tree.plant(nodes, search.progress, root)
    side, checked = plan.sides[root.seat], plan.provable and not plan.gumbel
    if checked and forces_win(rules[0], rules[2], root, search.setup, plan.sides, side, 1, stack):
        for index in tree.children_of(nodes[ROOT]):
            if nodes[index].action == stack.levels[0].action:
                tree.record_proof(nodes, index, plan, side, 1.0)


@uncounted_inlined_rule
def _descend(rules: Rules, search: Search, only: Int) -> Int:
    """Play down to a leaf, or just to the root's child `only`, and leave `reached` there."""
    plan, setup, nodes, g = search.plan, search.setup, search.nodes, search.reached[0]
    search.reached[0] = search.root
    if plan.hidden:
        g.chance, g.draws = mix(search.key, nodes[ROOT].visits), 0
        rules[1](g, setup, np.int64(g.seat))
    index = np.int64(ROOT)
    while nodes[ROOT].visits and nodes[index].children and not g.done:
        if index == ROOT and only:
            index = only
        elif index == ROOT and plan.gumbel:
            index = halving.select_at_root(nodes, search.progress, plan.simulations)
        else:
            index = tree.select(nodes, index, g, plan)
        nodes[index].seat = g.seat
        rules[0](g, setup, np.int64(nodes[index].action))
        nodes[index].next_seat = g.seat
        if only:
            break
    return index


@uncounted_rule
def next_leaf(rules: Rules, search: Search) -> bool:
    """Simulate until `reached` needs the network. False if the search is over.

    Proofs cost no simulation. At the end, the action about to be chosen is checked for a loss.
    """
    plan, nodes, progress, g = search.plan, search.nodes, search.progress, search.reached[0]
    while nodes[ROOT].proof == OPEN:
        left = plan.simulations + 1 - nodes[ROOT].visits
        may_stop = not plan.gumbel and left % CHECK_EVERY == 0 and 2 * left < plan.simulations
        spent = left <= 0 or (may_stop and tree.is_decided(nodes, left))
        if spent and (plan.gumbel or not plan.provable):
            break
        leaf = _descend(rules, search, tree.best_child(nodes, ROOT) if spent else 0)
        side = NO_SIDE
        if plan.provable and leaf != ROOT and (g.done or spent or plan.prove_leaves):
            side = _prove(rules, search, g)
        if side != NO_SIDE:
            tree.record_proof(nodes, leaf, plan, side, 1.0 if g.done else DISCOUNT**2)
        elif spent:
            break
        elif g.done:
            for seat in range(plan.players):
                progress.values[seat] = rules[2](g, search.setup, seat)
            tree.back_up(nodes, leaf, progress.values)
        else:
            progress.leaf = leaf
            return True
    return False


@uncounted_inlined_rule
def grow(search: Search, logits: Array, value: float) -> None:
    """Take the network's outputs for `reached`."""
    plan, nodes, progress, g = search.plan, search.nodes, search.progress, search.reached[0]
    if progress.leaf == ROOT and plan.root_noise and not plan.gumbel:
        for index in tree.children_of(nodes[ROOT]):
            logits[nodes[index].action] += plan.root_noise * halving.gumbel(search.key, index)
    tree.expand(nodes, progress, g, plan, logits)
    tree.share_out(progress.values, plan, g.seat, value)
    tree.back_up(nodes, progress.leaf, progress.values)
    if progress.leaf == ROOT:
        progress.raw_value = value
        if plan.gumbel:
            halving.draw_noise(nodes, progress, search.key, plan.root_noise)


@uncounted_rule
def conclude(search: Search, found: Found, game: Int) -> None:
    nodes, gumbel, policy = search.nodes, search.plan.gumbel, found.policy[game]
    is_open = nodes[ROOT].proof == OPEN
    best = halving.survivor(nodes, search.progress) if gumbel and is_open else 0
    chosen = nodes[best or tree.best_child(nodes, ROOT)]
    found.actions[game], found.proofs[game] = chosen.action, nodes[ROOT].proof
    found.values[game] = chosen.average if chosen.visits or chosen.proof else nodes[ROOT].average
    halving.complete_q(nodes, search.progress.raw_value)
    total = 0
    for index in tree.children_of(nodes[ROOT]):
        child = nodes[index]
        found.q[game, child.action], found.visits[game, child.action] = child.average, child.visits
        if is_open and child.proof != LOST:
            policy[child.action], total = child.visits, total + child.visits
    if gumbel:
        found.values[game] = halving.improve_policy(nodes, policy)
    elif total:
        for index in tree.children_of(nodes[ROOT]):
            policy[nodes[index].action] /= total
    else:
        policy[chosen.action] = 1
