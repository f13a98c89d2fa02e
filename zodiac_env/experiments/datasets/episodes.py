"""Cuts a batch's games into an episode for each seat."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from zodiac_env.core.batch import Batch
from zodiac_env.core.signs import NO_SIGN, SIGNS

# One seat's metadata, and its arrays by Minari's names. Observations are still bytes.
Episode = tuple[dict[str, Any], dict[str, Any]]


class EpisodeRecorder:
    def __init__(self, names: tuple[str, str], opening: int, batch: Batch) -> None:
        self._names, self._opening, self._batch = names, opening, batch
        self._steps: list[tuple[np.ndarray, ...]] = []

    def step(self, actions: np.ndarray) -> None:
        batch, rows = self._batch, (~self._batch.done).nonzero()[0]
        seats = np.where(len(self._steps) < self._opening, -1, batch.seat)  # nobody decides those
        before = seats, batch.observe(), batch.action_mask().view(np.int8), actions
        batch.step(actions)
        self._steps.append((rows, *(array[rows] for array in (*before, batch.rewards))))

    def kept(self, agent_plays: np.ndarray, numbers: Sequence[int]) -> list[Episode]:
        batch, episodes, columns = self._batch, [], zip(*self._steps, strict=True)
        rows, seats, seen, masks, actions, paid = map(np.concatenate, columns)
        last_seen = [batch.observe(seat) for seat in range(batch.players)]
        for (row, seat), sign in np.ndenumerate(batch.signs):
            steps = (rows == row).nonzero()[0]
            if not len(decisions := (seats[steps] == seat).nonzero()[0]):
                continue  # a game can end before a seat has acted
            own, agent, truncated = steps[decisions], 1 - agent_plays[row, seat], batch.truncated
            # A decision is paid all until the next one, and the first also what came before it.
            rewards = np.add.reduceat(paid[steps, seat], [0, *decisions[1:]])
            about = {
                "game": numbers[row],
                "seat": seat,
                "sign": "" if sign == NO_SIGN else SIGNS[sign],
                "agent": self._names[agent],
                "outcome": float(batch.outcomes[row, seat]),
                "rewards_sum": float(rewards.sum()),
            }
            arrays = {
                "observations": np.vstack([seen[own], last_seen[seat][row]]),
                "actions": actions[own],
                "rewards": rewards,
                "terminations": (own == own[-1]) & ~truncated[row],
                "truncations": (own == own[-1]) & truncated[row],
                "infos": {
                    "action_mask": np.pad(masks[own], ((0, 1), (0, 0))),
                    "seat": np.full(len(own) + 1, seat, np.int8),
                    "agent": np.full(len(own) + 1, agent, np.int8),
                },
            }
            episodes.append((about, arrays))
        return episodes
