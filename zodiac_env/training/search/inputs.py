"""The inputs of the policy, the oracle and the rollout policy, for the learner to train on."""

import functools
from typing import Any

import numpy as np

from zodiac_env.core.batch import Batch
from zodiac_env.core.compiled.features import describe_actions
from zodiac_env.core.compiled.jit import kernel
from zodiac_env.core.game import Game
from zodiac_env.core.rule import Int, uncounted_inlined_rule
from zodiac_env.search import oracle
from zodiac_env.search.oracle import Oracle
from zodiac_env.search.rollout_policy import RolloutPolicy
from zodiac_env.support.archive import Arrays

Array = np.ndarray


def of_policy(batch: Batch, actions: Array) -> Arrays:
    """Its inputs for these (games, k) actions."""
    game = batch.game
    contexts, rows, places = describe_actions(type(game), game.observation.floats(batch.observe()))
    by_action = np.zeros((len(batch), game.actions), np.int32)
    by_action.ravel()[places] = np.arange(len(places))
    return {"contexts": contexts, "rows": rows[np.take_along_axis(by_action, actions, axis=1)]}


def of_rollout_policy(game: Game, policy: RolloutPolicy, states: Array, actions: Array) -> Arrays:
    """Its inputs for these (games, k) actions."""
    classes = np.zeros(actions.shape, np.int16)
    terms = np.zeros((*actions.shape, policy.rows.shape[1]), np.float32)
    _rollout_viewer(type(game))(policy, game.setup, states, actions, classes, terms)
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
def _rollout_viewer(game: type[Game]) -> Any:
    assert game.rollout_features is not None
    describe = game.rollout_features.describe

    def view_as_rollout_policy(
        policy: RolloutPolicy, setups: Array, states: Array, actions: Array,
        classes: Array, terms: Array,
    ) -> None:  # fmt: skip
        rows, kinds, listed = policy.rows, policy.classes, policy.listed
        for index in range(len(states)):
            count = describe(states[index], setups[0], rows, kinds, listed)
            for tried in range(actions.shape[1]):
                place = _place(actions[index, tried], listed, count)
                classes[index, tried] = kinds[place]
                _copy(rows[place], terms[index, tried])

    return kernel(view_as_rollout_policy, game.name, allocates=False)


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
