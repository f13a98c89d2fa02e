"""Cuts a batch's games into an episode for each seat."""

from typing import Any, NamedTuple

import numpy as np

from zodiac_env.core.batch import Batch
from zodiac_env.core.signs import NO_SIGN, SIGNS


class Episode(NamedTuple):
    """One seat's T decisions. Observations and infos have a further row, for the game's end."""

    about: dict[str, Any]
    truncated: bool
    observations: np.ndarray  # (T + 1, size) uint8
    infos: dict[str, np.ndarray]
    actions: np.ndarray  # (T,)
    rewards: np.ndarray  # (T,) all that the seat was paid until its next decision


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

    def kept(self, agent_plays: np.ndarray, numbers: range) -> list[Episode]:
        batch, episodes = self._batch, []
        rows, seats, seen, masks, actions, paid = map(
            np.concatenate, zip(*self._steps, strict=True)
        )
        last_seen = [batch.observe(seat) for seat in range(batch.players)]
        for (row, seat), sign in np.ndenumerate(batch.signs):
            steps = (rows == row).nonzero()[0]
            if not len(decisions := (seats[steps] == seat).nonzero()[0]):
                continue  # a game can end before a seat has acted
            # The first decision is also paid what came before it.
            rewards = np.add.reduceat(paid[steps, seat], [0, *decisions[1:]])
            own, agent = steps[decisions], int(not agent_plays[row, seat])
            about = {"game": numbers[row], "seat": seat, "agent": self._names[agent]}
            about |= {"sign": "" if sign == NO_SIGN else SIGNS[sign]}
            about |= {
                "outcome": float(batch.outcomes[row, seat]),
                "rewards_sum": float(rewards.sum()),
            }
            infos = {
                "action_mask": np.pad(masks[own], ((0, 1), (0, 0))),
                "seat": np.full(len(own) + 1, seat, np.int8),
                "agent": np.full(len(own) + 1, agent, np.int8),
            }
            observations, truncated = (
                np.vstack([seen[own], last_seen[seat][row]]),
                batch.truncated[row],
            )
            episodes.append(
                Episode(about, bool(truncated), observations, infos, actions[own], rewards)
            )
        return episodes
