"""Self-play by Gumbel search, which makes a better policy and value for each position."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from zodiac_env.core.signs import NO_SIGN
from zodiac_env.search.graph import OPEN
from zodiac_env.search.mcts import graphs_within, new_graphs, rivals_share, search_in
from zodiac_env.search.memory import KEPT_BYTES
from zodiac_env.search.settings import Settings
from zodiac_env.search.simulation import Found, gathered
from zodiac_env.training.search.actors import Actor, Played, Task

Improve = Callable[[Actor, bool], Found]  # the flag says that the move will not be learned from

C_PUCT = 1.25  # more than in play, as these searches are to learn from
CHEAPER = 4  # times fewer simulations, for a move that is not learned from
SEARCHES = 8  # that a game's graph has room for; a full one is begun afresh
# A byte holds a probability's square root from 1 up, and 0 for an action that is not legal.
ROOT_STEPS = 254
REGRET_STEPS = 127  # in a unit of value, so that a byte holds a win thrown away


def _searcher(task: Task) -> Improve:
    """Each game's graph is kept from action to action, whoever plays it."""
    full = Settings(task.simulations, C_PUCT, root_noise=1, root="gumbel", discount=task.discount)
    cheap = replace(full, simulations=max(2, task.simulations // CHEAPER))
    size = min(task.games, graphs_within(KEPT_BYTES, task.game, full, SEARCHES))
    graphs = new_graphs(task.game, full, SEARCHES, size)
    parts = np.split(np.arange(task.games), range(size, task.games, size))  # which take turns

    def searched(actor: Actor, is_cheap: bool) -> Found:
        network, roots, keys, found = actor.network, actor.batch.raw, actor.keys(), []
        for rows in parts:
            given = task.game, roots[rows], network, cheap if is_cheap else full, keys[rows]
            found.append((rows, search_in(graphs, rows % size, *given)))
        return gathered(found, task.games, task.game.actions)

    return searched


def play(task: Task, improve: Improve | None = None) -> Played:
    game, actor, improve = task.game, Actor(task), improve or _searcher(task)
    batch, sides, games = actor.batch, np.array(game.sides), np.arange(task.games)
    # The steps that are learned from, each after some that are not.
    learned = actor.rng.geometric(1 - task.cheap_moves, task.steps).cumsum() - 1
    observations = np.empty((task.steps, task.games, game.observation.size), np.uint8)
    policies = np.empty((task.steps, task.games, game.actions), np.uint8)
    regrets = np.empty_like(policies)
    # `trust` is in what follows a position, beside its own search.
    values, results, onward, trust = np.zeros((4, learned[-1] + 1, task.games), np.float32)

    for step in range(len(values)):
        found = improve(actor, is_cheap := step not in learned)
        if not is_cheap:
            batch.observe(out=observations[row := learned.searchsorted(step)])
            policies[row] = (np.sqrt(found.policy) * ROOT_STEPS + 1.5) * batch.action_mask()
            if task.regret_weight:
                regrets[row] = (found.values[:, None] - found.q).clip(0, 2) * REGRET_STEPS
        values[step], seats = found.values, batch.seat
        actor.step(found.actions)
        trust[step] = task.td_lambda * (found.proofs == OPEN)
        if (done := batch.done).any():
            results[step] = batch.outcomes[games, seats]
        same_side = sides[batch.seat] == sides[seats]
        onward[step] = task.discount * np.where(same_side, 1, rivals_share(game)) * ~done
        actor.replace_finished()

    for step in reversed(range(len(values) - 1)):  # TD(lambda); the last search stands for the rest
        later = results[step] + onward[step] * values[step + 1]
        values[step] += trust[step] * (later - values[step])
    examples: dict[str, np.ndarray] = {
        "observations": observations,
        "policies": policies,
        "values": values[learned],
    }
    if task.regret_weight:
        examples["regrets"] = regrets
    if own := game.observation.own_sign:
        shown = observations[..., own.start : own.stop]
        signs = np.where(shown.any(axis=2), shown.argmax(axis=2), NO_SIGN)
        examples["signs"] = signs.astype(np.int8)
    return actor.played({key: rows.reshape(-1, *rows.shape[2:]) for key, rows in examples.items()})
