"""Self-play with hidden hands: a few actions are played out in a position, on its true deal.

The policy sees only its own seat, so it learns each action's worth over all the deals that fit what
it sees. The oracle learns from the same play-outs, and the rollout policy from the policy.
"""

from collections.abc import Callable

import numpy as np

from zodiac_env.core.batch import Batch
from zodiac_env.search.oracle import pack_oracle, value_of_odds
from zodiac_env.search.playouts import (
    NO_ACTION,
    TRUE_DEAL,
    Prospects,
    likeliest,
    make_players,
    play_out,
)
from zodiac_env.support.archive import Arrays
from zodiac_env.training.search import inputs
from zodiac_env.training.search.actors import Actor, Played, Task

Array = np.ndarray

BREADTH = 0.3  # logits; so that actions that the policy now thinks poor are still tried
FULL_STAKE = 0.15  # a position where less is at stake is learned from less often
WATCHED = 4  # seats in each position that the oracle learns from; a small table repeats some


def play(task: Task) -> Played:
    game, actor, weights = task.game, Actor(task), task.playout_weights
    players = make_players(game, weights, pack_oracle(weights), task.playout_steps, task.td_lambda)

    def foreseen(roots: Array) -> Arrays:
        seen = inputs.of_oracle(game, players.oracle, roots)
        return seen | {"shares": np.minimum(1, seen["stakes"] / FULL_STAKE)}

    found = positions(actor, BREADTH, foreseen)
    roots, actions = found["roots"], found["actions"]
    results = play_out(game, players, roots, actions, actor.keys(len(roots)), TRUE_DEAL)
    found["weights"] = found["stakes"] / FULL_STAKE
    watched = actor.rng.integers(game.players, size=(len(roots), 1)) + np.arange(WATCHED)
    at = np.arange(len(roots))[:, None], watched % game.players
    examples = {
        "seats": found["seats"][at],
        "to_come": (results.totals[:, 0] - found["points"])[at],
        **inputs.of_rollout_policy(game, players.rollout, roots, actions),
    }
    return actor.played(_compact(examples) | examples_of(actor, found, results))


def positions(actor: Actor, breadth: float, describe: Callable[[Array], Arrays]) -> Arrays:
    """The policy plays on until enough of its choices have been drawn, each by its "shares"."""
    task, batch, parts = actor.task, actor.batch, []
    wanted = task.games * task.steps
    while wanted:
        legal = batch.action_mask()
        played, free = legal.argmax(axis=1), (np.count_nonzero(legal, axis=1) > 1).nonzero()[0]
        if len(free):
            games, legal = batch.take(free), legal[free]
            logits, seen = (
                actor.network.evaluate(games)[0],
                describe(games.raw) | {"roots": games.raw},
            )
            played[free] = logits.argmax(axis=1)
            drawn = (actor.rng.random(len(free)) < seen["shares"]).nonzero()[0]
            drawn = actor.rng.permutation(drawn)[:wanted]
            part = {key: rows.take(drawn, axis=0) for key, rows in seen.items()}
            parts.append(
                part | {"actions": _shortlist(actor, logits[drawn] / breadth, legal[drawn])}
            )
            wanted -= len(drawn)
        actor.step(played)
        actor.replace_finished()
    return {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}


def examples_of(actor: Actor, found: Arrays, results: Prospects) -> Arrays:
    """For the policy and the value. Positions that are seldom drawn weigh more."""
    game, actions = actor.task.game, found["actions"]
    tried, batch = actions != NO_ACTION, Batch(game, found["roots"], "numba", 1)
    examples = {
        "tried": tried.view(np.uint8),
        # In points, so that a decision has the same answer however much is at stake.
        "gains": (tried * (results.merits - results.merits[:, :1])) / found["stakes"][:, None],
        "weights": found["weights"] / found["shares"],
        "rarity": 1 / found["shares"],
        "values": value_of_odds(results.odds[:, 0], len(set(game.sides))),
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
