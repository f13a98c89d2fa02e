"""Runs guided searches: with the network inside the compiled loop, or with a guide in Python."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from zodiac_env.core.compiled.jit import kernel
from zodiac_env.core.game import Game
from zodiac_env.search.network import Networks, judge_for
from zodiac_env.search.proofs import Stack, new_stack
from zodiac_env.search.simulation import Found, Search, begin, conclude, grow, next_leaf
from zodiac_env.search.tree import NODE, plan_dtype, progress_dtype

Array = np.ndarray
Judge = Callable[[Array], tuple[Array, Array]]  # (n,) states to (n, actions) logits, (n,) values

EXPLORATION = 1.25  # for values from -1 to 1
NODES_A_SIMULATION = 48  # well above the mean number of legal actions
TREE_BYTES = 2**26  # larger batches are searched in parts
# Python sees Ctrl-C only between compiled calls, so a call evaluates about this many weights.
WEIGHTS_A_CALL = 2**29


class Forest(NamedTuple):
    plans: Array  # (1,)
    setups: Array  # (1,)
    nodes: Array  # (trees, size)
    progress: Array  # (trees,)
    reached: Array  # (trees,) states
    stack: Stack


def make_plan(game: Game, simulations: int, **settings: Any) -> Array:
    """`settings` are fields of `tree.plan_dtype`."""
    plans, sides = np.zeros(1, plan_dtype(type(game))), len(set(game.sides))
    plans["sides"][0, : game.players] = game.sides
    usual = {
        "simulations": simulations,
        "players": game.players,
        "exploration": EXPLORATION,
        "rivals_share": -1 / (sides - 1),
        "sharpness": 1,
        "depths": 30,
        "hidden": game.hides_information,
        "provable": sides == 2 and not game.hides_information,
    }
    for name, value in (usual | settings).items():
        plans[name] = value
    return plans


def _tree_size(game: Game, plans: Array) -> int:
    each = game.actions if game.hides_information else min(game.actions, NODES_A_SIMULATION)
    return 1 + 4 * game.actions + each * int(plans["simulations"][0])


def _forest(game: Game, plans: Array, trees: int) -> Forest:
    nodes = np.empty((trees, _tree_size(game, plans)), NODE)
    progress, reached = np.zeros(trees, progress_dtype(type(game))), np.zeros(trees, game.dtype)
    return Forest(plans, game.setup, nodes, progress, reached, new_stack(game.dtype))


def _nothing_found(game: Game, plans: Array, games: int) -> Found:
    policies = np.zeros((games * int(plans["learning"][0]), game.actions), np.float32)
    actions, values, proofs = (np.zeros(games, kind) for kind in (np.int64, np.float32, np.int8))
    return Found(actions, values, proofs, policies)


def search(
    game: Game, guide: Networks | Judge, plans: Array, roots: Array, keys: Array
) -> tuple[Found, Array]:
    """Search each of these unfinished games. Also returns the last one's tree."""
    found = _nothing_found(game, plans, len(roots))
    if isinstance(guide, Networks):
        forest, done = _forest(game, plans, 1), 0
        size = len(guide.layers.weights) // len(np.unique(guide.by_sign["first"]))
        budget = max(1, min(WEIGHTS_A_CALL // size, 4096))
        while done < len(roots):
            done = _search_inside(type(game))(forest, guide, roots, keys, found, done, budget)
        return found, forest.nodes[0]

    advance = _search_outside(type(game))
    size = max(1, TREE_BYTES // (NODE.itemsize * _tree_size(game, plans)))
    for start in range(0, len(roots), size):
        games = np.arange(start, min(start + size, len(roots)))
        forest = _forest(game, plans, len(games))
        judged = np.zeros((0, game.actions), np.float32), np.zeros(0, np.float32)
        while len(games := games[: advance(forest, roots, keys, found, games, start, *judged)]):
            judged = guide(forest.reached.take(games - start))
    return found, forest.nodes[-1]


@functools.cache
def _search_inside(game: type[Game]) -> Any:
    play, determinize, outcome = game.rules.play, game.rules.determinize, game.rules.outcome
    judge = judge_for(game)

    def search_games(
        forest: Forest, networks: Networks, roots: Array, keys: Array, found: Found,
        first: int, budget: int,
    ) -> int:  # fmt: skip
        """One game after another in one tree. Returns the game that it has come to."""
        rules = play, determinize, outcome
        for index in range(first, len(roots)):
            one = Search(
                forest.plans[0], forest.setups[0], roots[index], keys[index], forest.nodes[0],
                forest.progress[0], forest.reached, forest.stack,
            )  # fmt: skip
            if one.progress.nodes == 0:
                begin(rules, one)
                budget -= 1
            while budget > 0 and next_leaf(rules, one):
                grow(one, networks.logits, judge(networks, one.reached[0], one.setup))
                budget -= 1
            if budget <= 0:
                return index
            conclude(one, found, index)
            one.progress.nodes = 0
        return len(roots)

    return kernel(search_games, game.name, allocates=False)


@functools.cache
def _search_outside(game: type[Game]) -> Any:
    play, determinize, outcome = game.rules.play, game.rules.determinize, game.rules.outcome

    def advance(
        forest: Forest, roots: Array, keys: Array, found: Found, games: Array, start: int,
        logits: Array, values: Array,
    ) -> int:  # fmt: skip
        """Take the guide's judgements, and go on in each tree until it is needed again.

        Keeps at the front of `games` those that wait for it, and returns how many.
        """
        rules, waiting = (play, determinize, outcome), 0
        for row, index in enumerate(games):
            tree = index - start
            one = Search(
                forest.plans[0], forest.setups[0], roots[index], keys[index], forest.nodes[tree],
                forest.progress[tree], forest.reached[tree : tree + 1], forest.stack,
            )  # fmt: skip
            if one.progress.nodes == 0:
                begin(rules, one)
            else:
                grow(one, logits[row], values[row])
            if next_leaf(rules, one):
                games[waiting] = index
                waiting += 1
            else:
                conclude(one, found, index)
        return waiting

    return kernel(advance, game.name, allocates=False)
