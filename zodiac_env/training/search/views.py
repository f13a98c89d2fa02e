"""What the policy, the oracle and the understudy each make of many positions."""

import functools
from typing import Any

import numpy as np

from zodiac_env.core.compiled.jit import kernel
from zodiac_env.core.game import Game
from zodiac_env.core.rule import Int, uncounted_inlined_rule
from zodiac_env.search import network, oracle
from zodiac_env.search.guided import Judge
from zodiac_env.search.network import Networks
from zodiac_env.search.oracle import Oracle
from zodiac_env.search.understudy import Understudy
from zodiac_env.support.archive import Arrays

Array = np.ndarray


def logits(game: Game, networks: Networks | Judge, states: Array) -> Array:
    """Only those of legal actions mean anything. All are finite."""
    if not isinstance(networks, Networks):
        return networks(states)[0]
    found = np.zeros((len(states), game.actions), np.float32)
    _scorer(type(game))(networks, game.setup, states, found)
    return found


def of_policy(game: Game, networks: Networks, states: Array, actions: Array) -> Arrays:
    """Its inputs for these (games, k) actions."""
    assert game.action_features is not None
    contexts = np.empty((len(states), game.action_features.context), np.float32)
    rows = np.zeros((*actions.shape, game.action_features.features), np.float32)
    _policy_viewer(type(game))(networks, game.setup, states, actions, contexts, rows)
    return {"contexts": contexts, "rows": rows}


def of_understudy(game: Game, understudy: Understudy, states: Array, actions: Array) -> Arrays:
    """Its inputs for these (games, k) actions."""
    classes = np.zeros(actions.shape, np.int16)
    terms = np.zeros((*actions.shape, understudy.rows.shape[1]), np.float32)
    _understudy_viewer(type(game))(understudy, game.setup, states, actions, classes, terms)
    return {"classes": classes, "terms": terms}


def of_oracle(game: Game, seer: Oracle, states: Array) -> Arrays:
    """Each seat's inputs and points so far, and the stake of the seat on turn."""
    assert game.oracle_features is not None
    points, stakes = np.empty((len(states), game.players), np.float32), np.empty(len(states))
    seats = np.empty((*points.shape, game.oracle_features.features), np.float32)
    _oracle_viewer(type(game))(seer, game.setup, states, seats, points, stakes)
    return {"seats": seats, "points": points, "stakes": stakes}


@uncounted_inlined_rule
def _copy(source: Array, target: Array) -> None:
    for index in range(len(target)):
        target[index] = source[index]


@uncounted_inlined_rule
def _place(action: Int, listed: Array, count: Int) -> Int:
    for place in range(count):
        if listed[place] == action:
            return place
    return 0


@functools.cache
def _scorer(game: type[Game]) -> Any:
    score = network.scorer_for(game)

    def score_all(networks: Networks, setups: Array, states: Array, found: Array) -> None:
        for index in range(len(states)):
            for action in networks.listed[: score(networks, states[index], setups[0])]:
                logit = networks.logits[action]
                found[index, action] = logit if np.isfinite(logit) else 0

    return kernel(score_all, game.name, allocates=False)


@functools.cache
def _policy_viewer(game: type[Game]) -> Any:
    describe = network.describer_for(game)

    def view_as_policy(
        networks: Networks, setups: Array, states: Array, actions: Array,
        contexts: Array, rows: Array,
    ) -> None:  # fmt: skip
        for index in range(len(states)):
            count = describe(networks, states[index], setups[0])
            _copy(networks.units[network.INPUT], contexts[index])
            for tried in range(actions.shape[1]):
                place = _place(actions[index, tried], networks.listed, count)
                _copy(networks.rows[place], rows[index, tried])

    return kernel(view_as_policy, game.name, allocates=False)


@functools.cache
def _understudy_viewer(game: type[Game]) -> Any:
    assert game.rollout_features is not None
    describe = game.rollout_features.describe

    def view_as_understudy(
        understudy: Understudy, setups: Array, states: Array, actions: Array,
        classes: Array, terms: Array,
    ) -> None:  # fmt: skip
        rows, kinds, listed = understudy.rows, understudy.classes, understudy.listed
        for index in range(len(states)):
            count = describe(states[index], setups[0], rows, kinds, listed)
            for tried in range(actions.shape[1]):
                place = _place(actions[index, tried], listed, count)
                classes[index, tried] = kinds[place]
                _copy(rows[place], terms[index, tried])

    return kernel(view_as_understudy, game.name, allocates=False)


@functools.cache
def _oracle_viewer(game: type[Game]) -> Any:
    assert game.oracle_features is not None
    outlook, points_of = oracle.outlook_for(game), game.oracle_features.points

    def view_as_oracle(
        seer: Oracle, setups: Array, states: Array, seats: Array, points: Array, stakes: Array
    ) -> None:
        for index in range(len(states)):
            stakes[index] = outlook(seer, states[index], setups[0], states[index])[1]
            for seat in range(points.shape[1]):
                points[index, seat] = points_of(states[index], setups[0], seat)
                _copy(seer.units[oracle.INPUT + seat], seats[index, seat])

    return kernel(view_as_oracle, game.name, allocates=False)
