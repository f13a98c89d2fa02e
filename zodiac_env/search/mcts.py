"""Runs searches: with the network inside the compiled loop, or called from Python."""

import functools
import math
from typing import Any, NamedTuple

import numpy as np

from zodiac_env.core.batch import Batch
from zodiac_env.core.compiled.jit import kernel
from zodiac_env.core.game import Game
from zodiac_env.core.rule import Int, uncounted_inlined_rule
from zodiac_env.core.signs import SIGNS
from zodiac_env.search import bounds, prefetch
from zodiac_env.search.forward import Networks, evaluator_for
from zodiac_env.search.graph import EDGE, NODE, Graph, plan_dtype, progress_dtype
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

Array = np.ndarray

EDGES_A_SIMULATION = 48  # well above the mean number of legal actions
# Python sees Ctrl-C only between compiled calls, so a call evaluates about this many weights.
WEIGHTS_A_CALL = 2**30


class Graphs(NamedTuple):
    """Room for several games' searches. Memory is only taken up as they grow."""

    rows: Graph  # each of its arrays has a row for each graph
    progress: Array


class Jobs(NamedTuple):
    plans: Array  # (1,)
    setups: Array  # (1,)
    roots: Array  # (n,) states
    keys: Array  # (n,)
    places: Array  # (n,) each one's graph
    stack: Stack


def merges(game: Game, settings: Settings) -> bool:
    return settings.graph and _is_provable(game)


def _is_provable(game: Game) -> bool:
    return len(set(game.sides)) == 2 and not game.hides_information


def rivals_share(game: Game) -> float:
    """Of a seat's value, for each seat of another side."""
    return -1 / (len(set(game.sides)) - 1)


def _most_edges(game: Game, settings: Settings) -> int:
    each = game.actions if game.hides_information else min(game.actions, EDGES_A_SIMULATION)
    return 4 * game.actions + each * settings.simulations


def _layout(game: Game, settings: Settings, searches: int) -> dict[str, tuple[int, Any]]:
    nodes = searches * (settings.simulations + 1)
    edges = (searches + 1) * _most_edges(game, settings) // 2  # as few need half of their room
    slots = 2 ** math.ceil(math.log2(2 * nodes)) if merges(game, settings) else 0
    by_edge = edges + bounds.WIDTH, np.float32
    return {
        "nodes": (nodes, NODE), "states": (nodes + 1, game.dtype), "table": (slots, np.uint32),
        "edges": (edges, EDGE), "q": by_edge, "pull": by_edge,
    }  # fmt: skip


def graphs_within(size: int, game: Game, settings: Settings, searches: int) -> int:
    """How many graphs, each with room for so many searches, fit in `size` bytes. At least one."""
    parts = _layout(game, settings, searches).values()
    return max(1, size // sum(count * np.dtype(kind).itemsize for count, kind in parts))


def new_graphs(game: Game, settings: Settings, searches: int, count: int) -> Graphs:
    """And a last one, in which a copy of a search can run ahead."""
    parts = _layout(game, settings, searches).items()
    arrays = {name: np.empty((count + 1, size), kind) for name, (size, kind) in parts}
    words = arrays["states"].view(np.uint64).reshape(*arrays["states"].shape, -1)
    return Graphs(Graph(words=words, **arrays), np.zeros(count + 1, progress_dtype(type(game))))


@functools.lru_cache(16)
def _plan(game: Game, settings: Settings, own_signs: tuple[str, ...]) -> Array:
    plans = np.zeros(1, plan_dtype(type(game)))
    plans["sides"][0, : game.players] = game.sides
    is_own = [sign in own_signs for sign in SIGNS] + [True]
    fields = vars(settings) | {
        "most_edges": _most_edges(game, settings),
        "players": game.players,
        "rivals_share": rivals_share(game),
        "prior_scale": 1 / settings.prior_temperature,
        "logit_ranges": np.where(is_own, settings.logit_range, settings.foreign_logit_range),
        "hidden": game.hides_information,
        "provable": _is_provable(game),
        "merging": merges(game, settings),
        "gumbel": settings.root == "gumbel",
    }
    for name in fields.keys() & set(plans.dtype.names or ()):
        plans[name] = fields[name]
    return plans


def search_in(
    graphs: Graphs, places: Array, game: Game, roots: Array, network: Network, settings: Settings,
    keys: Array,
) -> Found:  # fmt: skip
    """Search each of these unfinished games, in the graph at its place, on from what that holds."""
    plans = _plan(game, settings, network.signs(game))
    found = nothing_found(len(roots), game.actions)
    jobs = Jobs(plans, game.setup, roots, keys, places, new_stack(game.dtype))
    if compiled := network.compiled(game):
        networks, done = compiled.with_room(quantised=True), 0
        budget = max(1, min(WEIGHTS_A_CALL // compiled.size, 8192))
        while done < len(roots):
            done = _search_inside(type(game))(graphs, jobs, networks, found, done, budget)
        return found

    advance, games = _search_outside(type(game)), np.arange(len(roots))
    answers = prefetch.no_answers(game, len(games))
    while len(games := games[: advance(graphs, jobs, answers, found, games)]):
        asked, at = answers.states[: answers.rows[0]], tuple(answers.places[: answers.rows[0]].T)
        answers.logits[at], answers.values[at] = network.evaluate(Batch(game, asked, "numba", 1))
    return found


@uncounted_inlined_rule
def graph_at(graphs: Graphs, at: Int) -> Graph:
    rows = graphs.rows
    return Graph(
        rows.nodes[at], rows.states[at], rows.words[at], rows.table[at],
        rows.edges[at], rows.q[at], rows.pull[at],
    )  # fmt: skip


@functools.cache
def _search_inside(game: type[Game]) -> Any:
    play, determinize, outcome = game.rules.play, game.rules.determinize, game.rules.outcome
    evaluate = evaluator_for(game)

    def search_games(
        graphs: Graphs, jobs: Jobs, networks: Networks, found: Found, first: int, budget: int
    ) -> int:
        """One game after another. Returns the game that it has come to."""
        rules = play, determinize, outcome
        for index in range(first, len(jobs.roots)):
            at = jobs.places[index]
            graph = graph_at(graphs, at)
            one = Search(
                jobs.plans[0], jobs.setups[0], jobs.keys[index], graph, graph.states[-1],
                graphs.progress[at], jobs.stack,
            )  # fmt: skip
            if not one.progress.begun:
                begin(rules, one, jobs.roots[index])
                budget -= 1
            while budget > 0 and next_leaf(rules, one):
                grow(one, networks.logits, evaluate(networks, one.reached, one.setup))
                budget -= 1
            if budget <= 0:
                return index
            conclude(one, found, index)
        return len(jobs.roots)

    return kernel(search_games, game.name, allocates=False)


@functools.cache
def _search_outside(game: type[Game]) -> Any:
    play, determinize, outcome = game.rules.play, game.rules.determinize, game.rules.outcome

    def advance(
        graphs: Graphs, jobs: Jobs, answers: prefetch.Answers, found: Found, games: Array
    ) -> int:
        """Go on in each game until the network is needed again.

        Keeps at the front of `games` those that wait for it, and returns how many.
        """

        def search_of(index: int, at: int) -> Search:
            graph = graph_at(graphs, at)
            return Search(
                jobs.plans[0], jobs.setups[0], jobs.keys[index], graph, graph.states[-1],
                graphs.progress[at], jobs.stack,
            )  # fmt: skip

        rules, waiting, answers.rows[0] = (play, determinize, outcome), 0, 0
        for index in games:
            at, spare = jobs.places[index], len(graphs.progress) - 1
            one = search_of(index, at)
            is_new = not one.progress.begun
            if is_new:
                begin(rules, one, jobs.roots[index])
            if not prefetch.run(rules, one, answers, index, 0, not is_new):
                conclude(one, found, index)
                continue
            games[waiting] = index
            waiting += 1
            ahead = search_of(index, spare)
            if answers.leaves > 1 and one.progress.depth and prefetch.copied(one, ahead):
                graphs.progress[spare] = one.progress
                prefetch.run(rules, ahead, answers, index, 4 * answers.leaves, True)
        return waiting

    return kernel(advance, game.name, allocates=False)
