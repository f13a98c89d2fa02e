"""Runs tree searches: with the network inside the compiled loop, or called from Python."""

import functools
from typing import Any, NamedTuple

import numpy as np

from zodiac_env.core.batch import Batch
from zodiac_env.core.compiled.jit import kernel
from zodiac_env.core.game import Game
from zodiac_env.core.signs import SIGNS
from zodiac_env.search import prefetch
from zodiac_env.search.forward import Networks, evaluator_for
from zodiac_env.search.network import Network
from zodiac_env.search.proofs import Stack, new_stack
from zodiac_env.search.settings import Settings
from zodiac_env.search.simulation import (
    Found,
    Search,
    begin,
    conclude,
    grow,
    next_leaf,
    nothing_found,
)
from zodiac_env.search.tree import NODE, plan_dtype, progress_dtype

Array = np.ndarray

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


def _plan(game: Game, settings: Settings, own_signs: tuple[str, ...]) -> Array:
    plans, sides = np.zeros(1, plan_dtype(type(game))), len(set(game.sides))
    plans["sides"][0, : game.players] = game.sides
    is_own = [sign in own_signs for sign in SIGNS] + [True]
    fields = vars(settings) | {
        "players": game.players,
        "rivals_share": rivals_share(game),
        "prior_scale": 1 / settings.prior_temperature,
        "logit_ranges": np.where(is_own, settings.logit_range, settings.foreign_logit_range),
        "hidden": game.hides_information,
        "provable": sides == 2 and not game.hides_information,
        "gumbel": settings.root == "gumbel",
    }
    for name in fields.keys() & set(plans.dtype.names or ()):
        plans[name] = fields[name]
    return plans


def rivals_share(game: Game) -> float:
    """Of a seat's value, for each seat of another side."""
    return -1 / (len(set(game.sides)) - 1)


def _tree_size(game: Game, plans: Array) -> int:
    each = game.actions if game.hides_information else min(game.actions, NODES_A_SIMULATION)
    return 1 + 4 * game.actions + each * int(plans["simulations"][0])


def _forest(game: Game, plans: Array, trees: int) -> Forest:
    nodes = np.empty((trees, _tree_size(game, plans)), NODE)
    progress, reached = np.zeros(trees, progress_dtype(type(game))), np.zeros(trees, game.dtype)
    return Forest(plans, game.setup, nodes, progress, reached, new_stack(game.dtype))


def tree_search(
    batch: Batch, network: Network, settings: Settings, keys: Array
) -> tuple[Found, Array]:
    """Search each of these unfinished games. Also returns the last one's tree."""
    game, roots = batch.game, batch.copied()
    plans = _plan(game, settings, network.signs(game))
    found = nothing_found(len(roots), game.actions)
    if compiled := network.compiled(game):
        forest, networks, done = _forest(game, plans, 1), compiled.with_room(), 0
        budget = max(1, min(WEIGHTS_A_CALL // compiled.size, 4096))
        while done < len(roots):
            done = _search_inside(type(game))(forest, networks, roots, keys, found, done, budget)
        return found, forest.nodes[0]

    advance = _search_outside(type(game))
    size = max(1, TREE_BYTES // (NODE.itemsize * _tree_size(game, plans)))
    for start in range(0, len(roots), size):
        games = np.arange(start, min(start + size, len(roots)))
        answers = prefetch.no_answers(game, len(games))
        forest = _forest(game, plans, len(games) + (answers.leaves > 1))  # the last runs ahead
        last = forest.nodes[len(games) - 1]
        while len(games := games[: advance(forest, answers, roots, keys, found, games, start)]):
            asked, at = (
                answers.states[: answers.rows[0]],
                tuple(answers.places[: answers.rows[0]].T),
            )
            answers.logits[at], answers.values[at] = network.evaluate(
                Batch(game, asked, "numba", 1)
            )
    return found, last


@functools.cache
def _search_inside(game: type[Game]) -> Any:
    play, determinize, outcome = game.rules.play, game.rules.determinize, game.rules.outcome
    evaluate = evaluator_for(game)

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
                grow(one, networks.logits, evaluate(networks, one.reached[0], one.setup))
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
        forest: Forest, answers: prefetch.Answers, roots: Array, keys: Array, found: Found,
        games: Array, start: int,
    ) -> int:  # fmt: skip
        """Go on in each tree until the network is needed again.

        Keeps at the front of `games` those that wait for it, and returns how many.
        """

        def search_in(tree: int, index: int) -> Search:
            return Search(
                forest.plans[0], forest.setups[0], roots[index], keys[index], forest.nodes[tree],
                forest.progress[tree], forest.reached[tree : tree + 1], forest.stack,
            )  # fmt: skip

        rules, waiting, answers.rows[0] = (play, determinize, outcome), 0, 0
        for index in games:
            tree = index - start
            one = search_in(tree, index)
            is_new = one.progress.nodes == 0
            if is_new:
                begin(rules, one)
            goes_on = next_leaf(rules, one) if is_new else True
            if not (goes_on and prefetch.run(rules, one, answers, tree, 0)):
                conclude(one, found, index)
                continue
            games[waiting] = index
            waiting += 1
            if answers.leaves > 1 and not is_new and one.progress.nodes < prefetch.MOST_COPIED:
                spare = len(forest.nodes) - 1
                for node in range(one.progress.nodes):
                    forest.nodes[spare, node] = one.nodes[node]
                forest.progress[spare], forest.reached[spare] = one.progress, one.reached[0]
                ahead = search_in(spare, index)
                prefetch.run(rules, ahead, answers, tree, 4 * answers.leaves)
        return waiting

    return kernel(advance, game.name, allocates=False)
