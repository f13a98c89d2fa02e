"""A native Stable-Baselines3 `VecEnv`: one seat in each game of a batch."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from zodiac_env.envs.base import BaseEnv
from zodiac_env.envs.seats import Seats, make_seats
from zodiac_env.envs.spaces import MaskedDiscrete, float_box
from zodiac_env.envs.viewer import RENDER_METADATA
from zodiac_env.support.checks import whole_number
from zodiac_env.support.errors import OptionError, import_extra

import_extra("stable_baselines3", "train")

from stable_baselines3.common.vec_env import VecEnv  # noqa: E402


class SB3Env(BaseEnv, VecEnv):
    """A finished game restarts in the same step, and leaves its `terminal_observation` in info."""

    render_mode: str | None = None

    def __init__(self, seats: Seats) -> None:
        self.seats = seats
        self.render_mode = seats.viewer.mode
        game = seats.game
        super().__init__(len(seats.batch), float_box(game), MaskedDiscrete(game.actions))
        self.metadata["render_fps"] = RENDER_METADATA["render_fps"]

    def set_opponent(
        self, agents: Any, weights: Sequence[float] | None = None, indices: Any = None
    ) -> None:
        """One agent or several, drawn by weight, from the next start of all games or of these."""
        which = np.isin(np.arange(self.num_envs), self._get_indices(indices))
        self.seats.set_opponent(agents, weights, None if which.all() else which)

    def action_masks(self) -> np.ndarray:
        return self.seats.masks()

    def reset(self) -> np.ndarray:
        options = self._options if any(self._options) else None
        self.seats.reset(seed=self._seed_for_reset(self._seeds[0]), options=options)
        self._was_reset(self._seeds[0])
        self._reset_seeds()
        self._reset_options()
        return self.seats.observations()

    def step_async(self, actions: np.ndarray) -> None:
        self._actions, self._seed_due = actions, False

    def step_wait(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[dict[str, Any]]]:
        seats = self.seats
        rewards, done = seats.step(self._actions), seats.batch.done
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        if done.any():
            rows, truncated = done.nonzero()[0], seats.batch.truncated
            for row, last in zip(rows, seats.observations(rows), strict=True):
                infos[row]["terminal_observation"] = last
                # SB3 would add a value to a truncated game's reward, but this one is over.
                infos[row] |= {"TimeLimit.truncated": False, "turn_limit": bool(truncated[row])}
            seats.reset(done)
        return seats.observations(), rewards, done, infos

    def get_images(self) -> Sequence[np.ndarray | None]:
        if self.render_mode != "rgb_array":
            raise OptionError("pictures need make_sb3_env(..., render_mode='rgb_array')")
        return self.env_method("render")

    def render(self, mode: str | None = None) -> Any:
        """The learner's view: all games tiled in a picture or as text, or the first in a window."""
        if self.render_mode == "ansi" and mode in (None, "ansi"):
            return "\n\n".join(self.env_method("render"))
        return super().render(mode)

    def close(self) -> None:
        self.seats.viewer.close()

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        self._require_all(indices, f"the attribute {attr_name}")
        setattr(self, attr_name, value)

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> Any:
        method, rows = getattr(self, method_name), self._get_indices(indices)
        if method_name == "action_masks":
            return method() if indices is None else method()[rows]
        if method_name == "render":
            return self.seats.render(rows)
        if method_name == "set_opponent":
            kwargs["indices"] = rows
        else:
            self._require_all(rows, f"the method {method_name}")
        return [method(*args, **kwargs)] * len(rows)

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def _get_indices(self, indices: Any) -> Sequence[int]:
        games = self.num_envs
        if indices is None:
            return range(games)
        listed = indices if np.iterable(indices) else [indices]
        return [whole_number("an index", index, -games, games - 1) % games for index in listed]

    def _require_all(self, indices: Any, what: str) -> None:
        if len(set(self._get_indices(indices))) < self.num_envs:
            raise OptionError(f"{what} is shared by all {self.num_envs} games: leave out indices")


def make_sb3_env(
    game: str, n: int, seed: int | None = None, render_mode: str | None = None, **options: Any
) -> SB3Env:
    """`n` games for MaskablePPO.

    The options are the game's, and `sign`, `opponent`, `opponent_signs`, `seat` and `backend`.
    """
    env = SB3Env(make_seats(game, n, render_mode, options, "seed"))
    if seed is not None:
        env.seed(seed)
    return env
