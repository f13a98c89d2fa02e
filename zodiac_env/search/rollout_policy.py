"""A tiny network that imitates the policy, and plays for it in play-outs, many times as fast.

It is a linear score, with weights of their own for each class of action. Only compiled.
"""

import functools
from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from zodiac_env.core.game import Game
from zodiac_env.core.rule import Int, Setup, State, uncounted_rule
from zodiac_env.search.layers import named

Array = np.ndarray

NAME = "understudy"  # its one layer's key in a policy's file


class RolloutPolicy(NamedTuple):
    """With room to work in. One thread at a time may use it."""

    weights: Array  # (classes, terms) float32
    biases: Array  # (classes,) float32
    rows: Array  # (actions, terms) float32
    classes: Array  # (actions,) int16: those rows' classes
    listed: Array  # (actions,) int16: and their actions


def with_room(game: Game, weights: Mapping[str, Array]) -> RolloutPolicy:
    matrix, biases = (np.array(part, np.float32, order="C") for part in named(weights, NAME)[:2])
    rows = np.zeros((game.actions, matrix.shape[1]), np.float32)
    return RolloutPolicy(matrix, biases, rows, *np.zeros((2, game.actions), np.int16))


@functools.cache
def chooser_for(game: type[Game]) -> Callable[..., Int]:
    """A rule `(policy, g, setup, key)` that gives its action."""
    assert game.rollout_features is not None
    describe, _, terms = game.rollout_features

    @uncounted_rule
    def choose(policy: RolloutPolicy, g: State, setup: Setup, key: Int) -> Int:
        weights, biases, rows, classes, listed = policy
        best, best_score = 0, np.float32(-np.inf)
        for row in range(describe(g, setup, rows, classes, listed)):
            kind = np.uint64(classes[row])
            score = biases[kind]
            for term in range(terms):
                score += weights[kind, term] * rows[row, term]
            if score > best_score:
                best, best_score = row, score
        return np.int64(listed[best])

    return choose
