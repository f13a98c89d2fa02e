"""Self-play with hidden hands: a few actions are played out in each position, on its true deal.

The policy sees only its own seat, so it learns each action's odds over all the deals that fit what
it sees. The oracle learns beside it, from the points that the same games go on to bring.
"""

import functools
from typing import Any

import numpy as np

from zodiac_env.agents.guides import Guide
from zodiac_env.agents.policy import PolicyAgent
from zodiac_env.core.compiled.jit import kernel
from zodiac_env.core.game import Game
from zodiac_env.search.guided import Judge
from zodiac_env.search.network import Networks, empty_networks, scorer_for
from zodiac_env.search.oracle import (
    INPUT,
    Oracle,
    foreteller_for,
    oracle_with_room,
    pack_oracle,
    value_of_odds,
)
from zodiac_env.search.playouts import NO_ACTION, TRUE_DEAL, Players, likeliest, play_out
from zodiac_env.training.search.tables import Played, Table, Task

Array = np.ndarray

BREADTH = 0.4  # logits; so that actions that the policy now thinks poor are still tried
WATCHED = 4  # seats in each position that the oracle learns from; a small table repeats some


def play_table(task: Task) -> Played:
    game, table = task.game, Table(task)
    batch, games = table.batch, np.arange(task.games)
    guide = Guide(PolicyAgent("learner", [task.policy]), game)
    networks, oracle = guide.for_tree(game), oracle_with_room(game, pack_oracle(task.oracle))
    if isinstance(networks, Networks):
        players = Players(networks, oracle, task.playout_steps)
        judge = functools.partial(_logits, game, networks)
    else:  # a network that only Python can run leaves all the rest to the oracle
        players = Players(empty_networks(type(game)), oracle, 0)
        judge = functools.partial(_logits_from_python, networks)
    steps: list[dict[str, Array]] = []

    for _ in range(task.steps):
        legal, rounds = batch.action_mask(), batch.raw["round"].copy()
        step = _tried(table, players, judge(batch.raw), legal) | _foretold(game, oracle, batch.raw)
        step["observations"], before = batch.observe(), _points(game, batch.raw)
        step["strayed"] = table.step(step["actions"][:, 0].astype(np.int64))
        step["gains"] = _points(game, batch.raw) - before
        step["goes_on"] = ~batch.done & (batch.raw["round"] == rounds)
        steps.append(step)
        table.replace_finished()

    # TD(lambda). A random action says nothing of its position, so there the oracle's word stands.
    foretold = target = _foretold(game, oracle, batch.raw)["to_come"]
    for step in reversed(steps):
        later = foretold + task.td_lambda * (target - foretold)
        foretold, reached = (
            step["to_come"],
            step.pop("gains") + step.pop("goes_on")[:, None] * later,
        )
        target = np.where(step.pop("strayed")[:, None], foretold, reached)
        watched = table.rng.integers(game.players, size=(task.games, 1)) + np.arange(WATCHED)
        at = games[:, None], watched % game.players
        step["seats"], step["to_come"] = step["seats"][at], target[at]
    return table.played({key: np.concatenate([step[key] for step in steps]) for key in steps[0]})


def _tried(table: Table, players: Players, logits: Array, legal: Array) -> dict[str, Array]:
    """The policy's best action and a sample of the others, with what each led to."""
    task, keys = table.task, logits / BREADTH
    keys[legal] += table.rng.gumbel(size=np.count_nonzero(legal))
    keys[np.arange(len(keys)), np.where(legal, logits, -np.inf).argmax(axis=1)] = np.inf
    actions = likeliest(keys, legal, task.simulations)
    found = play_out(task.game, players, table.batch.raw, actions, table.keys(), TRUE_DEAL)
    tried = actions != NO_ACTION
    return {
        "actions": actions.clip(0).astype(np.int16),
        "merits": found.merits.astype(np.float32),
        "weights": (tried / tried.sum(axis=1, keepdims=True)).astype(np.float32),
        "values": value_of_odds(found.odds[:, 0], task.game.players).astype(np.float32),
    }


def _logits(game: Game, networks: Networks, states: Array) -> Array:
    logits = np.zeros((len(states), game.actions), np.float32)
    _kernels(type(game))[0](networks, game.setup, states, logits)
    return logits


def _logits_from_python(judge: Judge, states: Array) -> Array:
    return judge(states)[0]


def _foretold(game: Game, oracle: Oracle, states: Array) -> dict[str, Array]:
    assert game.oracle_features is not None
    to_come = np.empty((len(states), game.players), np.float32)
    seats = np.empty((*to_come.shape, game.oracle_features.features), np.float32)
    _kernels(type(game))[1](oracle, game.setup, states, seats, to_come)
    return {"seats": seats, "to_come": to_come}


def _points(game: Game, states: Array) -> Array:
    points = np.empty((len(states), game.players), np.float32)
    _kernels(type(game))[2](game.setup, states, points)
    return points


@functools.cache
def _kernels(game: type[Game]) -> list[Any]:
    assert game.oracle_features is not None
    score, foretell, points = scorer_for(game), foreteller_for(game), game.oracle_features.points

    def score_all(networks: Networks, setups: Array, states: Array, logits: Array) -> None:
        for index in range(len(states)):
            score(networks, states[index], setups[0])
            for action in range(len(networks.logits)):
                logits[index, action] = networks.logits[action]

    def foretell_all(
        oracle: Oracle, setups: Array, states: Array, seats: Array, out: Array
    ) -> None:
        for index in range(len(states)):
            foretell(oracle, states[index], setups[0])
            for seat in range(out.shape[1]):
                out[index, seat] = oracle.to_come[seat]
                for feature in range(seats.shape[2]):
                    seats[index, seat, feature] = oracle.units[INPUT + seat, feature]

    def count_points(setups: Array, states: Array, out: Array) -> None:
        for index, seat in np.ndindex(out.shape):
            out[index, seat] = points(states[index], setups[0], seat)

    return [kernel(loop, game.name, False) for loop in (score_all, foretell_all, count_points)]
