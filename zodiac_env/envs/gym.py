"""Gymnasium's interface: one seat in one game, against opponents that play inside `step`."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode

from zodiac_env.envs.gym_vector import SeatVectorEnv
from zodiac_env.envs.viewer import RENDER_METADATA
from zodiac_env.support.arguments import one_action
from zodiac_env.support.errors import OptionError
from zodiac_env.support.pickling import Pickled


def _of_the_vector(name: str) -> Any:
    return property(
        lambda env: getattr(env._vector, name), lambda env, value: setattr(env._vector, name, value)
    )


class SeatEnv(Pickled, gymnasium.Env):
    """Made by `gymnasium.make`. It takes `SeatVectorEnv`'s options, and is one game of that."""

    metadata = RENDER_METADATA
    _np_random, _np_random_seed = _of_the_vector("_np_random"), _of_the_vector("_np_random_seed")

    def __init__(self, game: str, render_mode: str | None = None, **options: Any) -> None:
        for key in ("num_envs", "autoreset_mode"):
            if key in options:
                raise OptionError(f"{key} is an option of gymnasium.make_vec, not of make")
        self._vector = SeatVectorEnv(
            game, 1, AutoresetMode.DISABLED, render_mode=render_mode, **options
        )
        self.render_mode = render_mode
        self.batch = self._vector.batch
        self.observation_space = self._vector.single_observation_space
        self.action_space = self._vector.single_action_space

    def set_opponent(self, agents: Any, weights: Sequence[float] | None = None) -> None:
        """One agent or several, drawn by weight, from the next reset."""
        self._vector.set_opponent(agents, weights)

    def action_masks(self) -> np.ndarray:
        return self._vector.action_masks()[0]

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        observations, infos = self._vector.reset(seed=seed, options=options)
        return observations[0], _first(infos)

    def step(self, action: Any) -> tuple[np.ndarray, float, bool, bool, dict[str, Any]]:
        actions = np.array([one_action(action, self.batch.game.actions)])
        observations, rewards, terminated, truncated, infos = self._vector.step(actions)
        return observations[0], rewards.item(), terminated.item(), truncated.item(), _first(infos)

    def render(self) -> Any:
        """What the learner's seat may see."""
        frames = self._vector.render()
        return frames and frames[0]

    def close(self) -> None:
        self._vector.close_extras()

    def action_to_string(self, action: int) -> str:
        return self.batch.action_to_string(action)

    def string_to_action(self, text: str) -> int:
        return self.batch.string_to_action(text)


def _first(infos: dict[str, np.ndarray]) -> dict[str, Any]:
    mask, seat, forfeit = (infos[key][0] for key in ("action_mask", "seat", "forfeit"))
    return {"action_mask": mask, "seat": int(seat), "forfeit": bool(forfeit)}
