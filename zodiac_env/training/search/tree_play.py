"""Self-play by Gumbel search, which makes a better policy and value for each position."""

from collections.abc import Callable

import numpy as np

from zodiac_env.search.mcts import rivals_share, tree_search
from zodiac_env.search.settings import Settings
from zodiac_env.search.simulation import Found
from zodiac_env.search.tree import DISCOUNT, OPEN
from zodiac_env.training.search.actors import Actor, Played, Task

C_PUCT = 1.25  # more than in play, as these searches are to learn from
# A byte holds a probability's square root from 1 up, and 0 for an action that is not legal.
ROOT_STEPS = 254


def _searched(actor: Actor) -> Found:
    settings = Settings(actor.task.simulations, C_PUCT, root_noise=1, root="gumbel")
    return tree_search(actor.batch, actor.network, settings, actor.keys())[0]


def play(task: Task, improve: Callable[[Actor], Found] = _searched) -> Played:
    game, actor = task.game, Actor(task)
    batch, sides, games = actor.batch, np.array(game.sides), np.arange(task.games)
    shape = task.steps, task.games
    observations = np.empty((*shape, game.observation.size), np.uint8)
    policies = np.empty((*shape, game.actions), np.uint8)
    values, results, onward = np.zeros((3, *shape), np.float32)
    trust = np.empty(shape, np.float32)  # in what follows a position, beside its own search

    for step in range(task.steps):
        found = improve(actor)
        batch.observe(out=observations[step])
        policies[step] = (np.sqrt(found.policy) * ROOT_STEPS + 1.5) * batch.action_mask()
        values[step], seats = found.values, batch.seat
        strayed = actor.step(found.actions)
        trust[step] = task.td_lambda * (~strayed & (found.proofs == OPEN))
        if (done := batch.done).any():
            results[step] = batch.outcomes[games, seats]
        same_side = sides[batch.seat] == sides[seats]
        onward[step] = DISCOUNT * np.where(same_side, 1, rivals_share(game)) * ~done
        actor.replace_finished()

    for step in reversed(range(task.steps - 1)):  # TD(lambda); the last search stands for the rest
        later = results[step] + onward[step] * values[step + 1]
        values[step] += trust[step] * (later - values[step])
    examples: dict[str, np.ndarray] = {
        "observations": observations,
        "policies": policies,
        "values": values,
    }
    return actor.played({key: rows.reshape(-1, *rows.shape[2:]) for key, rows in examples.items()})
