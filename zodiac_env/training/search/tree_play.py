"""Self-play by Gumbel search, which makes a better policy and value for each position."""

import numpy as np

from zodiac_env.agents.guides import Guide
from zodiac_env.agents.policy import PolicyAgent
from zodiac_env.search.guided import make_plan, search
from zodiac_env.search.tree import DISCOUNT, OPEN
from zodiac_env.training.search.tables import Played, Table, Task

# A byte holds a probability's square root from 1 up, and 0 for an action that is not legal.
ROOT_STEPS = 254


def play_table(task: Task) -> Played:
    game, table = task.game, Table(task)
    batch, sides, games = table.batch, np.array(game.sides), np.arange(task.games)
    guide = Guide(PolicyAgent("learner", [task.policy]), game)
    networks, plan = guide.for_tree(game), make_plan(game, task.simulations, learning=True)
    shape = task.steps, task.games
    observations = np.empty((*shape, game.observation.size), np.uint8)
    policies = np.empty((*shape, game.actions), np.uint8)
    values, results, onward = np.zeros((3, *shape), np.float32)
    trust = np.empty(shape, np.float32)  # in what follows a position, beside its own search

    for step in range(task.steps):
        found, _ = search(game, networks, plan, batch.raw, table.keys())
        batch.observe(out=observations[step])
        policies[step] = (np.sqrt(found.policies) * ROOT_STEPS + 1.5) * batch.action_mask()
        values[step], seats = found.values, batch.seat
        strayed = table.step(found.actions)
        trust[step] = task.td_lambda * (~strayed & (found.proofs == OPEN))
        if (done := batch.done).any():
            results[step] = batch.outcomes[games, seats]
        same_side = sides[batch.seat] == sides[seats]
        onward[step] = DISCOUNT * np.where(same_side, 1, plan["rivals_share"]) * ~done
        table.replace_finished()

    for step in reversed(range(task.steps - 1)):  # TD(lambda); the last search stands for the rest
        later = results[step] + onward[step] * values[step + 1]
        values[step] += trust[step] * (later - values[step])
    examples: dict[str, np.ndarray] = {
        "observations": observations,
        "policies": policies,
        "values": values,
    }
    return table.played({key: rows.reshape(-1, *rows.shape[2:]) for key, rows in examples.items()})
