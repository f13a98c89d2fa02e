"""Who meets whom in a league that trains together: each sign all others, and its betters more."""

from itertools import permutations

import numpy as np

from zodiac_env.core.batch import Batch
from zodiac_env.core.game import Game
from zodiac_env.core.signs import SIGNS

Array = np.ndarray

PAIRS = [f"{sign} v {rival}" for sign in SIGNS for rival in SIGNS]
FLOOR = 0.1  # of a rival's weight, so that one that is always beaten is still met
MEMORY = 100  # games: about how many of a pair's latest count


def rival_weights(failures: dict[str, float]) -> Array:
    """(signs, rivals), from the share of its games that each has lately lost to each."""
    return FLOOR + np.reshape([failures.get(pair, 0.5) for pair in PAIRS], (len(SIGNS), -1)) ** 2


def drawn_signs(game: Game, weights: Array, games: int, rng: np.random.Generator) -> Array:
    """(games, players): any sign in any seat, and the others by its weights."""
    rows, signs = np.arange(games), np.empty((games, game.players), np.int8)
    first, seats = rng.integers(len(SIGNS), size=games), rng.integers(game.players, size=games)
    signs[rows, seats], logits = first, np.log(weights[first])
    for place in range(1, game.players):
        if game.distinct_signs:
            logits[rows, signs[rows, (seats + place - 1) % game.players]] = -np.inf
        drawn = (logits + rng.gumbel(size=logits.shape)).argmax(axis=1)
        signs[rows, (seats + place) % game.players] = drawn
    return signs


def tally(batch: Batch) -> Array:
    """(2, pairs), of its finished games: how often each sign met each rival, and lost to it."""
    done, sides = batch.done, batch.game.sides
    signs, outcomes = batch.signs[done], batch.game.outcomes(batch.raw[done])
    counts = np.zeros((2, len(PAIRS)))
    for seat, rival in permutations(range(batch.players), 2):
        if sides[seat] != sides[rival]:
            pairs = len(SIGNS) * signs[:, seat] + signs[:, rival]
            np.add.at(counts[0], pairs, 1)
            np.add.at(counts[1], pairs, (1 + np.sign(outcomes[:, rival] - outcomes[:, seat])) / 2)
    return counts


def updated(failures: dict[str, float], counts: Array) -> dict[str, float]:
    met, lost = counts
    before = np.array([failures.get(pair, 0.5) for pair in PAIRS])
    return dict(zip(PAIRS, ((MEMORY * before + lost) / (MEMORY + met)).tolist(), strict=True))
