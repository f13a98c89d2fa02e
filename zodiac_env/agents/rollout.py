"""`rollout`: an agent plays every seat of a batch, and what happened comes back as arrays."""

from typing import Any, NamedTuple

import numpy as np

from zodiac_env.agents.loading import load_agent
from zodiac_env.core.batch import Batch
from zodiac_env.support.checks import count, number, shown
from zodiac_env.support.errors import OptionError

MAX_BYTES = 2**34


class Rollout(NamedTuple):
    """Each array is (steps, games, ...). A step's row is the position before its action."""

    observations: np.ndarray  # float32, of the seat on turn
    masks: np.ndarray
    actions: np.ndarray
    seats: np.ndarray
    rewards: np.ndarray  # (steps, games, players): what the action paid each seat
    done: np.ndarray  # whether it ended the game, at the turn limit too
    policy: np.ndarray | None = None  # the improved one, if the agent searches
    values: np.ndarray | None = None  # and the search's

    def advantages(self, values: Any, gamma: float = 0.99, gae_lambda: float = 0.95) -> np.ndarray:
        """(steps, games) generalised advantages, each along its own seat's decisions.

        `values` are (steps, games), for the seats on turn. Adding them gives the value targets.
        What follows a seat's last decision in an unfinished game is not known, so that one gets 0.
        """
        gamma, gae_lambda = number("gamma", gamma, 0, 1), number("gae_lambda", gae_lambda, 0, 1)
        values = np.asarray(values.detach().cpu() if hasattr(values, "detach") else values)
        if values.shape != self.seats.shape:
            raise OptionError(f"values must have shape {self.seats.shape}, not {values.shape}")
        games, advantages = np.arange(values.shape[1]), np.zeros(values.shape, np.float32)
        # For each seat: its rewards until its next decision, and then the return from there.
        returns, known = np.zeros(self.rewards.shape[1:]), np.zeros(self.rewards.shape[1:], bool)
        for step in reversed(range(len(values))):
            over, own = self.done[step, :, None], (games, self.seats[step])
            returns, known = self.rewards[step] + np.where(over, 0, returns), known | over
            advantages[step] = np.where(known[own], returns[own] - values[step], 0)
            returns[own], known[own] = gamma * (values[step] + gae_lambda * advantages[step]), True
        return advantages


def rollout(batch: Batch, agent: Any, steps: int) -> Rollout:
    """Play `steps` actions in each game of the batch, in place. Finished games start again.

    `agent` is anything that `load_agent` takes. Load one once and pass it to each call, so that its
    random choices go on from call to call.
    """
    if not isinstance(batch, Batch):
        raise OptionError(f"rollout takes a batch from make_batch, not {shown(batch)}")
    layout, player = batch.game.observation, load_agent(agent)
    most = MAX_BYTES // (len(batch) * 5 * (layout.size + batch.game.actions))
    steps = count(f"the steps of {len(batch):,} games", steps, 1, most)
    arrays: list[np.ndarray] = []
    batch.reset(batch.done)
    for step in range(steps):
        found = player.search(batch) if hasattr(player, "search") else None
        actions = player.act_batch(batch) if found is None else found.actions
        row = [layout.floats(batch.observe()), batch.action_mask(), actions, batch.seat]
        batch.step(actions)
        row += [batch.rewards, batch.done, *((found.policy, found.values) if found else ())]
        arrays = arrays or [np.empty((steps, *part.shape), part.dtype) for part in row]
        for array, part in zip(arrays, row, strict=True):
            array[step] = part
        batch.reset(batch.done)
    return Rollout(*arrays)
