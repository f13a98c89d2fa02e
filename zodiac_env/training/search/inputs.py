"""The inputs of the policy, the oracle, the rollout policy and the belief, for the learner."""

import functools
from typing import Any

import numpy as np

from zodiac_env.core.batch import Batch
from zodiac_env.core.compiled.features import describe_actions
from zodiac_env.core.compiled.jit import kernel
from zodiac_env.core.game import Game
from zodiac_env.core.rule import Int, uncounted_inlined_rule
from zodiac_env.support.archive import Arrays

Array = np.ndarray


def of_policy(batch: Batch, actions: Array) -> Arrays:
    """Its inputs for these (games, k) actions."""
    game = batch.game
    contexts, rows, places = describe_actions(type(game), game.observation.floats(batch.observe()))
    by_action = np.zeros((len(batch), game.actions), np.int32)
    by_action.ravel()[places] = np.arange(len(places))
    return {"contexts": contexts, "rows": rows[np.take_along_axis(by_action, actions, axis=1)]}


def of_rollout_policy(game: Game, tables: Array, states: Array, actions: Array) -> Arrays:
    """Its inputs for these (games, k) actions."""
    assert game.rollout_features is not None
    classes = np.zeros(actions.shape, np.int16)
    terms = np.zeros((*actions.shape, game.rollout_features.terms), np.float32)
    _rollout_viewer(type(game))(tables, game.setup, states, actions, classes, terms)
    return {"classes": classes, "terms": terms}


def of_oracle(game: Game, tables: Array, states: Array) -> Arrays:
    """Each seat's inputs and points so far."""
    assert game.oracle_features is not None
    points = np.empty((len(states), game.players), np.float32)
    seats = np.empty((*points.shape, game.oracle_features.features), np.float32)
    _oracle_viewer(type(game))(tables, game.setup, states, seats, points)
    return {"seats": seats, "points": points}


def of_belief(game: Game, tables: Array, states: Array, keys: Array, count: int) -> Arrays:
    """So many exchanges of unseen cards in each true deal. Those that cannot be made are zero."""
    exchanges = np.zeros((len(states), count, 4), np.int16)
    _belief_viewer(type(game))(tables, game.setup, states, keys, exchanges)
    return {"exchanges": exchanges}


@uncounted_inlined_rule
def _copy(source: Array, target: Array) -> None:
    for index in range(len(target)):
        target[index] = source[index]


@uncounted_inlined_rule
def _note(room: tuple[Array, ...], _: Int, action: Int, kind: Int, terms: Any) -> Int:
    actions, classes, rows = room
    for tried in range(len(actions)):
        if actions[tried] == action:
            classes[tried] = kind
            _copy(terms, rows[tried])
    return 0


@functools.cache
def _rollout_viewer(game: type[Game]) -> Any:
    assert game.rollout_features is not None
    fold = game.rollout_features.fold

    def view_as_rollout_policy(
        tables: Array, setups: Array, states: Array, actions: Array, classes: Array, terms: Array
    ) -> None:
        for index in range(len(states)):
            room = actions[index], classes[index], terms[index]
            fold(states[index], setups[0], tables, _note, room, 0)

    return kernel(view_as_rollout_policy, game.name, allocates=False)


@functools.cache
def _oracle_viewer(game: type[Game]) -> Any:
    assert game.oracle_features is not None
    describe, points_of = game.oracle_features.describe, game.oracle_features.points

    def view_as_oracle(
        tables: Array, setups: Array, states: Array, seats: Array, points: Array
    ) -> None:
        for index in range(len(states)):
            describe(states[index], setups[0], tables, seats[index])
            for seat in range(points.shape[1]):
                points[index, seat] = points_of(states[index], setups[0], seat)

    return kernel(view_as_oracle, game.name, allocates=False)


@functools.cache
def _belief_viewer(game: type[Game]) -> Any:
    assert game.oracle_features is not None
    exchanges = game.oracle_features.belief.exchanges

    def view_as_belief(
        tables: Array, setups: Array, states: Array, keys: Array, out: Array
    ) -> None:
        for index in range(len(states)):
            exchanges(states[index], setups[0], tables, keys[index], out[index])

    return kernel(view_as_belief, game.name)
