"""A native Stable-Baselines3 `VecEnv`: one seat in each game of a batch."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from zodiac_env.envs.seats import SEAT_OPTIONS, Seats
from zodiac_env.envs.spaces import MaskedDiscrete, float_box
from zodiac_env.registry import make_game
from zodiac_env.support.errors import import_extra

import_extra("stable_baselines3", "train")

from stable_baselines3.common.vec_env import VecEnv  # noqa: E402


class SB3Env(VecEnv):
    """A finished game restarts in the same step, and leaves its `terminal_observation` in info."""

    render_mode = None

    def __init__(self, seats: Seats) -> None:
        self.seats = seats
        game = seats.game
        super().__init__(len(seats.batch), float_box(game), MaskedDiscrete(game.actions))

    def set_opponent(self, agents: Any, weights: Sequence[float] | None = None) -> None:
        """One agent or several, drawn by weight, from each game's next start."""
        self.seats.set_opponent(agents, weights)

    def action_masks(self) -> np.ndarray:
        return self.seats.masks()

    def reset(self) -> np.ndarray:
        options = self._options if any(self._options) else None
        self.seats.reset(seed=self._seeds[0], options=options)
        self._reset_seeds()
        self._reset_options()
        return self.seats.observations()

    def step_async(self, actions: np.ndarray) -> None:
        self._actions = actions

    def step_wait(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[dict[str, Any]]]:
        seats = self.seats
        rewards, done = seats.step(self._actions), seats.batch.done
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        if done.any():
            rows, truncated = done.nonzero()[0], seats.batch.truncated
            for row, last in zip(rows, seats.observations(rows), strict=True):
                infos[row]["terminal_observation"] = last
                infos[row]["TimeLimit.truncated"] = bool(truncated[row])
            seats.reset(done)
        return seats.observations(), rewards, done, infos

    def close(self) -> None:
        pass

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        setattr(self, attr_name, value)

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> Any:
        result = getattr(self, method_name)(*args, **kwargs)
        if method_name == "action_masks":
            return result if indices is None else result[list(self._get_indices(indices))]
        return [result for _ in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]


def make_sb3_env(game: str, n: int, seed: int | None = None, **options: Any) -> SB3Env:
    """`n` games for MaskablePPO.

    The options are the game's, and `sign`, `opponent`, `opponent_signs`, `seat` and `backend`.
    """
    seating = {key: options.pop(key) for key in SEAT_OPTIONS if key in options}
    env = SB3Env(Seats(make_game(game, options, "seed", *SEAT_OPTIONS), n, **seating))
    if seed is not None:
        env.seed(seed)
    return env


SeatVecEnv = SB3Env  # as released pickles name it
