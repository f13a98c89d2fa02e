"""Self-play with hidden hands: a few actions are played out in a position, on its true deal.

The policy sees only its own seat, so it learns each action's worth over all the deals that fit what
it sees. The oracle learns beside it from the same play-outs, and the understudy from the policy.
"""

import functools
from collections.abc import Callable

import numpy as np

from zodiac_env.agents.guides import Guide
from zodiac_env.agents.policy import PolicyAgent
from zodiac_env.core.batch import Batch
from zodiac_env.search.network import Networks
from zodiac_env.search.oracle import Oracle, pack_oracle, value_of_odds
from zodiac_env.search.playouts import NO_ACTION, TRUE_DEAL, likeliest, make_players, play_out
from zodiac_env.support.archive import Arrays
from zodiac_env.training.search import views
from zodiac_env.training.search.tables import Played, Table, Task

Array = np.ndarray

BREADTH = 0.3  # logits; so that actions that the policy now thinks poor are still tried
FULL_STAKE = 0.15  # a position where less is at stake is learned from less often
WATCHED = 4  # seats in each position that the oracle learns from; a small table repeats some


def play_table(task: Task) -> Played:
    game, table, weights = task.game, Table(task), task.playout_weights
    networks = Guide(PolicyAgent("learner", [task.policy]), game).for_tree(game)
    players = make_players(game, weights, pack_oracle(weights), task.playout_steps, task.td_lambda)
    judge = functools.partial(views.logits, game, networks)
    found = _positions(table, judge, players.oracle)
    roots, actions, stakes = found["roots"], found["actions"], found["stakes"]
    keys = table.rng.integers(2**62, size=len(roots))
    results, tried = play_out(game, players, roots, actions, keys, TRUE_DEAL), actions != NO_ACTION

    watched = table.rng.integers(game.players, size=(len(roots), 1)) + np.arange(WATCHED)
    at = np.arange(len(roots))[:, None], watched % game.players
    examples = {
        "tried": tried,
        # In points, so that a decision has the same answer however much is at stake.
        "gains": (tried * (results.merits - results.merits[:, :1])) / stakes[:, None],
        "weights": stakes / FULL_STAKE / _drawn_share(stakes),
        "rarity": 1 / _drawn_share(stakes),
        "values": value_of_odds(results.odds[:, 0], game.players),
        "seats": found["seats"][at],
        "to_come": (results.totals[:, 0] - found["points"])[at],
        **views.of_understudy(game, players.understudy, roots, actions),
    }
    if isinstance(networks, Networks):
        examples |= views.of_policy(game, networks, roots, actions)
    else:
        observations = Batch(game, roots, "numba", 1).observe()
        examples |= {"observations": observations, "actions": actions.clip(0).astype(np.int16)}
    return table.played({key: _compact(rows) for key, rows in examples.items()})


def _positions(table: Table, judge: Callable[[Array], Array], oracle: Oracle) -> Arrays:
    """The policy plays on until enough of its choices have been drawn, each by its stake."""
    task, batch, parts = table.task, table.batch, []
    wanted = task.games * task.steps
    while wanted:
        legal = batch.action_mask()
        played, free = legal.argmax(axis=1), (np.count_nonzero(legal, axis=1) > 1).nonzero()[0]
        if len(free):
            roots, legal = batch.raw.take(free), legal[free]
            logits = np.where(legal, judge(roots), -np.inf)
            played[free], seen = logits.argmax(axis=1), views.of_oracle(task.game, oracle, roots)
            drawn = (table.rng.random(len(free)) < _drawn_share(seen["stakes"])).nonzero()[0]
            drawn = table.rng.permutation(drawn)[:wanted]
            part = {
                key: rows.take(drawn, axis=0) for key, rows in (seen | {"roots": roots}).items()
            }
            parts.append(part | {"actions": _shortlist(table, logits[drawn], legal[drawn])})
            wanted -= len(drawn)
        table.step(played)
        table.replace_finished()
    return {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}


def _drawn_share(stakes: Array) -> Array:
    return np.minimum(1, stakes / FULL_STAKE)


def _shortlist(table: Table, logits: Array, legal: Array) -> Array:
    """The policy's best action, and a sample of the others."""
    keys = logits / BREADTH
    keys[legal] += table.rng.gumbel(size=np.count_nonzero(legal))
    keys[np.arange(len(keys)), logits.argmax(axis=1)] = np.inf
    return likeliest(keys, legal, table.task.simulations)


def _compact(rows: Array) -> Array:
    return rows.astype(np.float16) if rows.dtype.kind == "f" else rows
