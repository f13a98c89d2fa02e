"""The compiled steps of a search that a network guides: down to a new position, and back up.

A tree holds no positions: each simulation replays its actions from the root, in a fresh sample of
what is hidden. Where nothing is, wins and losses are proved with the rules and cost no simulation.
"""

import functools
import math
from types import SimpleNamespace

import numpy as np

from zodiac_env.core.chance import mix
from zodiac_env.core.game import Game
from zodiac_env.core.rule import Int, Setup, State, lowest_bit, rule
from zodiac_env.search.proofs import LEVEL, MAX_LEVELS, NO_SIDE, forces_win, winner

Array = np.ndarray

FIRST_PLAY_DOUBT = 0.2  # an untried action is taken to be up to this much worse than its parent
LEAST_PRIOR = 0.002
ROOT = UNTRIED = 0  # the root is nobody's child
LOST = -1  # as a child: proved to lose for the seat that would play it
SETTLED = -1  # as a leaf: the root's result is proved, and its `action` is the one to play


def node_dtype(game: Game) -> np.dtype:
    fields = [
        ("totals", np.float64, game.dtype["rewards"].shape),  # of the values, by seat
        ("priors", np.float32, (game.actions,)),
        ("children", np.int16, (game.actions,)),
        ("visits", np.int16),
        ("parent", np.int16),
        ("action", np.int16),  # that leads here from the parent
        ("side", np.int16),  # on turn
    ]
    return np.dtype(fields, align=True)


@rule
def _select(tree: Array, index: Int, g: State, exploration: float) -> Int:
    """The legal action with the highest bound, or LOST if all are proved to lose."""
    node, seat = tree[index], g.seat
    reach = exploration * math.sqrt(node.visits)
    best = likeliest = LOST
    best_bound, likeliest_prior, tried = -np.inf, 0.0, 0.0
    for word in range(len(g.legal)):
        bits = g.legal[word]
        while bits:
            action = 64 * word + lowest_bit(bits)
            bits &= bits - 1
            prior = node.priors[action] + LEAST_PRIOR
            if node.children[action] == UNTRIED:
                if prior > likeliest_prior:
                    likeliest, likeliest_prior = action, prior
            elif node.children[action] != LOST:
                child = tree[node.children[action]]
                tried += prior
                bound = child.totals[seat] / child.visits + reach * prior / (1 + child.visits)
                if bound > best_bound:
                    best, best_bound = action, bound
    guess = node.totals[seat] / node.visits - FIRST_PLAY_DOUBT * math.sqrt(tried)
    untried_is_best = likeliest != LOST and guess + reach * likeliest_prior > best_bound
    return likeliest if untried_is_best else best


@rule
def _record_proof(tree: Array, index: Int, action: Int, winning_side: Int) -> bool:
    """Carry an action's proved result up the tree, and say whether that settles the root."""
    while tree[index].side == winning_side and index != ROOT:
        index, action = np.int64(tree[index].parent), np.int64(tree[index].action)
    if index == ROOT:
        tree[ROOT].action = action  # it wins, or it is the loss that was hardest to see so far
    if tree[index].side == winning_side:
        return True
    child = tree[index].children[action]
    tree[index].children[action] = LOST
    while child != UNTRIED:  # nobody will play that way, so its values no longer count
        tree[index].visits -= tree[child].visits
        for seat in range(len(tree[index].totals)):
            tree[index].totals[seat] -= tree[child].totals[seat]
        if index == ROOT:
            break
        index = np.int64(tree[index].parent)
    return False


def back_up(trees: Array, games: Array, leaves: Array, priors: Array, values: Array) -> None:
    """Give each of these games' leaf its priors, and add its values by seat up to the root."""
    for i in range(len(games)):
        tree, index = trees[games[i]], leaves[i]
        for action in range(priors.shape[1] if tree[index].visits == 0 else 0):
            tree[index].priors[action] = priors[i, action]
        while True:
            tree[index].visits += 1
            for seat in range(values.shape[1]):
                tree[index].totals[seat] += values[i, seat]
            if index == ROOT:
                break
            index = np.int64(tree[index].parent)


@functools.cache
def steps_for(game: type[Game]) -> SimpleNamespace:
    from zodiac_env.core.compiled.jit import kernel

    play, determinize = game.rules.play, game.rules.determinize
    provable = not game.hides_information

    def descend(
        setups: Array,
        sides: Array,
        roots: Array,
        keys: Array,
        trees: Array,
        games: Array,
        fresh: int,
        reached: Array,
        states: Array,
        exploration: float,
    ) -> Array:
        """Each of these games' next leaf: node `fresh` unless the game ends. Fills `reached`."""
        setup: Setup = setups[0]
        levels, leaves = np.zeros(MAX_LEVELS, LEVEL), np.full(len(games), SETTLED)
        for i in range(len(games)):
            tree, g, settled = trees[games[i]], reached[i], False
            while not settled:
                reached[i] = roots[games[i]]
                g.chance, g.draws = mix(keys[games[i]], fresh), 0
                determinize(g, setup, np.int64(g.seat))
                index = action = np.int64(ROOT)
                leaf: Int = index
                while fresh != ROOT:
                    action = _select(tree, index, g, exploration)
                    if action == LOST:
                        break
                    play(g, setup, action)
                    leaf = np.int64(tree[index].children[action])
                    if leaf == UNTRIED or g.done:
                        break
                    index = leaf

                side, proved = sides[g.seat], np.int64(NO_SIDE)
                if action == LOST:
                    if index == ROOT:
                        break
                    proved = 1 - side
                    index, action = np.int64(tree[index].parent), np.int64(tree[index].action)
                elif provable and g.done:
                    proved = winner(g, sides)
                elif provable:
                    levels[0].action = 0  # or the game before this one would break ties
                    for turns in range(1, 2 if fresh == ROOT else 3):
                        claimant = side if turns == 1 else 1 - side
                        if forces_win(play, g, setup, sides, claimant, turns, states, levels):
                            proved = claimant
                            break

                if proved == NO_SIDE:
                    if leaf == UNTRIED:
                        leaf = fresh
                        node = tree[leaf]
                        node.parent, node.action, node.side = index, action, side
                        tree[index].children[action] = leaf
                    leaves[i] = leaf
                    break
                if fresh == ROOT:
                    tree[ROOT].action = levels[0].action
                    break
                settled = _record_proof(tree, index, action, proved)
        return leaves

    return SimpleNamespace(descend=kernel(descend, game.name), back_up=kernel(back_up, game.name))
