"""The inputs of a network that scores by action, for many positions at once."""

import functools
from typing import Any

import numpy as np

from zodiac_env.core.compiled.jit import kernel
from zodiac_env.core.game import Game

ROWS_A_GAME = 12  # a first guess at the legal actions


def describe_actions(game: type[Game], observations: np.ndarray) -> tuple[np.ndarray, ...]:
    """From observations as floats: contexts, a row for each legal action, and the rows' places.

    A place is `actions * the game's index + action`.
    """
    return _describer(game)(game.observation.integers(observations))


def action_features(game: type[Game], observations: np.ndarray) -> dict[str, np.ndarray]:
    """As `Batch.action_features` gives them."""
    contexts, rows, places = describe_actions(game, observations)
    counts = np.bincount(places // game.actions, minlength=len(contexts))
    ranks = np.minimum(np.arange(max(1, counts.max())), counts[:, None] - 1)
    at = np.where(ranks < 0, len(rows), (counts.cumsum() - counts)[:, None] + ranks)
    rows, actions = np.pad(rows, ((0, 1), (0, 0))), np.append(places % game.actions, 0)
    return {"context": contexts, "features": rows[at], "actions": actions[at]}


@functools.cache
def _describer(game: type[Game]) -> Any:
    assert game.action_features is not None
    (describe, context, features), actions = game.action_features, game.actions

    def describe_all(observations: np.ndarray) -> tuple[np.ndarray, ...]:
        games, count = len(observations), 0
        contexts, listed = np.empty((games, context), np.float32), np.empty(actions, np.int16)
        rows = np.empty((ROWS_A_GAME * games + actions, features), np.float32)
        places = np.empty(actions * games, np.int64)
        for index in range(games):
            if count + actions > len(rows):
                rows = np.concatenate((rows, rows))
            for row in range(describe(observations[index], contexts[index], rows[count:], listed)):
                places[count] = actions * index + listed[row]
                count += 1
        return contexts, rows[:count], places[:count]

    return kernel(describe_all, game.name)
