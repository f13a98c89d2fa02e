"""Self-play with hidden hands: a few actions are played out in a position, all in the same deals.

The policy sees only its own seat, so it learns each action's worth over all the deals that fit what
it sees. The oracle and the belief learn from the true deal, and the rollout policy from the policy.
"""

import numpy as np

from zodiac_env.core.batch import Batch
from zodiac_env.search.oracle import odds_of_value, pack_oracle, value_of_odds
from zodiac_env.search.playouts import (
    NO_ACTION,
    TRUE_DEAL,
    Prospects,
    likeliest,
    make_players,
    play_out,
    td_stops,
)
from zodiac_env.support.archive import Arrays
from zodiac_env.training.search import inputs
from zodiac_env.training.search.actors import Actor, Played, Task

Array = np.ndarray

BREADTH = 0.15  # logits; so that actions that the policy now thinks poor are still tried
FULL_STAKE = 0.15  # about that of an open game
RAREST = 0.15  # the share of the positions that are learned from, in a game that looks decided
WATCHED = 4  # seats in each position that the oracle learns from; a small table repeats some
EXCHANGES = 8  # in each position, that the belief learns from


def play(task: Task) -> Played:
    game, actor, weights = task.game, Actor(task), task.playout_weights
    stops = td_stops(task.playout_steps, task.td_lambda)
    players = make_players(game, weights, pack_oracle(weights), stops)
    roots, actions, shares = positions(actor, BREADTH, RAREST)
    keys = actor.keys(len(roots))
    results = true = play_out(game, players, roots, actions, keys, TRUE_DEAL)
    if task.deals > 1:
        sampled = play_out(game, players, roots, actions, keys, range(task.deals - 1))
        results = Prospects(*(b + (a - b) / task.deals for a, b in zip(true, sampled, strict=True)))

    seen, stakes = inputs.of_oracle(game, players.oracle.tables, roots), results.stakes[:, 0]
    watched = actor.rng.integers(game.players, size=(len(roots), 1)) + np.arange(WATCHED)
    at = np.arange(len(roots))[:, None], watched % game.players
    examples = {
        "seats": seen["seats"][at],
        "to_come": (true.totals[:, 0] - seen["points"])[at],
        **inputs.of_rollout_policy(game, players.oracle.tables, roots, actions),
        **inputs.of_belief(game, players.oracle.tables, roots, actor.keys(len(roots)), EXCHANGES),
    }
    own = examples_of(actor, roots, actions, results, stakes, stakes / FULL_STAKE / shares)
    return actor.played(_compact(examples) | own)


def positions(actor: Actor, breadth: float, rarest: float) -> tuple[Array, ...]:
    """The policy plays on until enough of its choices have been drawn, most often in close games.

    Returns them, the actions to try in each, and the share of such positions that is drawn.
    """
    task, batch, parts = actor.task, actor.batch, []
    wanted, sides = task.games * task.steps, len(set(task.game.sides))
    while wanted:
        legal = batch.action_mask()
        played, free = legal.argmax(axis=1), (np.count_nonzero(legal, axis=1) > 1).nonzero()[0]
        if len(free):
            games, legal = batch.take(free), legal[free]
            logits, values = actor.network.evaluate(games)
            played[free], odds = logits.argmax(axis=1), odds_of_value(values, sides).clip(0, 1)
            shares = np.minimum(1, rarest + odds * (1 - odds) * sides**2 / (sides - 1))
            drawn = (actor.rng.random(len(free)) < shares).nonzero()[0]
            drawn = actor.rng.permutation(drawn)[:wanted]
            actions = _shortlist(actor, logits[drawn] / breadth, legal[drawn])
            parts.append((games.raw.take(drawn), actions, shares[drawn]))
            wanted -= len(drawn)
        actor.step(played)
        actor.replace_finished()
    return tuple(map(np.concatenate, zip(*parts, strict=True)))


def examples_of(
    actor: Actor, roots: Array, actions: Array, results: Prospects, stakes: Array, weights: Array
) -> Arrays:
    """For the policy and the value."""
    game = actor.task.game
    tried, batch = actions != NO_ACTION, Batch(game, roots, "numba", 1)
    examples = {
        "tried": tried.view(np.uint8),
        # In points, so that a decision has the same answer however much is at stake.
        "gains": (tried * (results.merits - results.merits[:, :1])) / stakes[:, None],
        "weights": weights,
        "values": value_of_odds(results.odds[:, 0], len(set(game.sides))),
        "signs": roots["signs"][np.arange(len(roots)), roots["seat"]],
    }
    if game.action_features and actor.network.compiled(game):
        return _compact(examples | inputs.of_policy(batch, actions))
    own = {"observations": batch.observe(), "actions": actions.clip(0).astype(np.int16)}
    return _compact(examples | own)


def _shortlist(actor: Actor, logits: Array, legal: Array) -> Array:
    """The policy's best action, and a sample of the others."""
    best = logits.argmax(axis=1)
    logits[legal] += actor.rng.gumbel(size=np.count_nonzero(legal))
    logits[np.arange(len(logits)), best] = np.inf
    return likeliest(logits, legal, actor.task.simulations)


def _compact(examples: Arrays) -> Arrays:
    return {k: v.astype(np.float16) if v.dtype.kind == "f" else v for k, v in examples.items()}
