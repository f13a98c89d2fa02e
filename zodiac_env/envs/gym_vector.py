"""Gymnasium's vector interface: one seat in each game of a batch."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from zodiac_env.core.batch import Batch
from zodiac_env.core.chance import MAX_SEED
from zodiac_env.envs.base import BaseEnv
from zodiac_env.envs.seats import make_seats
from zodiac_env.envs.spaces import MaskedDiscrete, float_box
from zodiac_env.envs.viewer import RENDER_METADATA
from zodiac_env.support.arguments import actions_array, selection
from zodiac_env.support.checks import one_of, whole_number

MAX_STEPS = 2**62
FORFEIT_REWARD = -1.0
# Always the same words, so that Python shows them once however long a run goes on.
FORFEIT_WARNING = (
    "an illegal action forfeited the game: choose from action_masks(), "
    "or pass on_illegal='raise' to be told what was wrong"
)
AUTORESET_MODES = {mode.value: mode for mode in AutoresetMode}
# Gymnasium's values: of `np_random_seed` once `np_random` is set, and of `max_episode_steps`.
UNKNOWN_SEED = NO_LIMIT = -1


class SeatVectorEnv(BaseEnv, VectorEnv):
    """Made by `gymnasium.make_vec`.

    The options are the game's, and `sign`, `opponent`, `opponent_signs`, `seat` and `backend`.
    """

    metadata = {**RENDER_METADATA, "autoreset_mode": AutoresetMode.NEXT_STEP}  # noqa: RUF012

    def __init__(
        self,
        game: str,
        num_envs: int = 1,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        on_illegal: str = "forfeit",
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        **options: Any,
    ) -> None:
        mode = getattr(autoreset_mode, "value", autoreset_mode)
        self.autoreset_mode = AUTORESET_MODES[one_of("autoreset_mode", mode, AUTORESET_MODES)]
        self.metadata = {**self.metadata, "autoreset_mode": self.autoreset_mode}
        self.on_illegal = one_of("on_illegal", on_illegal, ("forfeit", "raise"))
        self.render_mode = render_mode
        limit = None if max_episode_steps == NO_LIMIT else max_episode_steps
        if limit is not None:
            limit = whole_number("max_episode_steps", limit, 1, MAX_STEPS)
        self.max_episode_steps = limit

        own_options = ("autoreset_mode", "on_illegal", "max_episode_steps")
        self.seats = make_seats(game, num_envs, render_mode, options, *own_options)
        self.num_envs = len(self.batch)
        self.single_observation_space = float_box(self.seats.game)
        self.single_action_space = MaskedDiscrete(self.seats.game.actions)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._forfeited = np.zeros(self.num_envs, bool)  # the batch still holds these unfinished
        self._steps = np.zeros(self.num_envs, np.int64)  # the learner's, in this episode

    @property
    def batch(self) -> Batch:
        return self.seats.batch

    def set_opponent(self, agents: Any, weights: Sequence[float] | None = None) -> None:
        """One agent or several, drawn by weight, from each game's next start."""
        self.seats.set_opponent(agents, weights)

    def action_masks(self) -> np.ndarray:
        """(n, actions) bool, with nothing legal in a game that is over."""
        masks = self.seats.masks()
        masks[self._forfeited | self._out_of_steps()] = False
        return masks

    def reset(
        self, *, seed: int | None = None, options: Any = None
    ) -> tuple[np.ndarray, dict[str, Any]]:
        which = np.ones(self.num_envs, bool)
        if isinstance(options, Mapping) and "reset_mask" in options:
            options = dict(options)
            chosen = selection("reset_mask", options.pop("reset_mask"), self.num_envs)
            which = chosen if self._started else which
        if seed is None and self._np_random_seed == UNKNOWN_SEED:
            self._restart(which, int(self.np_random.integers(2**63)), options)
        else:
            used = self._seed_for_reset(seed) if which.all() else seed
            if seed is None and self._seed_due and not self._copied:
                used = self.np_random_seed  # which the user may have read already
            self._restart(which, _in_64_bits(used), options)
            super().reset(seed=None if used is None else int(used))
        self._was_reset(seed)
        return self.seats.observations(), self._infos()

    def step(self, actions: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, dict]:
        self._require_reset("step")
        actions = actions_array(actions, self.num_envs)
        was_over = np.logical_or(*self._endings())
        forfeits = self._forfeits(actions, ~was_over)
        rewards = self.seats.step(actions, ~was_over & ~forfeits)
        rewards[forfeits] = FORFEIT_REWARD
        self._forfeited |= forfeits
        self._steps += ~was_over
        self._seed_due = False
        if self.autoreset_mode is AutoresetMode.NEXT_STEP and was_over.any():
            self._restart(was_over)

        (terminated, truncated), final = self._endings(), {}
        if self.autoreset_mode is AutoresetMode.SAME_STEP and (terminated | truncated).any():
            over = terminated | truncated
            final = self._final_infos(over)
            self._restart(over)
        infos = self._infos() | final
        return self.seats.observations(), rewards, terminated, truncated, infos

    def _endings(self) -> tuple[np.ndarray, np.ndarray]:
        """Terminated and truncated. As with `TimeLimit`, a game's last allowed step can be both."""
        truncated = self.batch.truncated
        terminated = (self.batch.live.done ^ truncated) | self._forfeited
        return terminated, truncated | self._out_of_steps()

    def _out_of_steps(self) -> np.ndarray:
        return self._steps >= (self.max_episode_steps or MAX_STEPS)

    def render(self) -> Any:
        """Each game as its learner sees it. A window shows only the first."""
        if self.render_mode:
            self._require_reset("render")
        frames = self.seats.render(range(self.num_envs))
        return None if frames[0] is None else tuple(frames)

    def close_extras(self, **kwargs: Any) -> None:
        self.seats.viewer.close()

    def _restart(self, which: np.ndarray, seed: int | None = None, options: Any = None) -> None:
        self.seats.reset(which, seed, options)
        self._forfeited[which] = self._steps[which] = False

    def _forfeits(self, actions: np.ndarray, playing: np.ndarray) -> np.ndarray:
        """The games given an action that is in the space but not legal. Other ids always raise."""
        outside = (actions < 0) | (actions >= self.batch.game.actions)
        if self.on_illegal == "raise":
            return np.zeros_like(playing)
        if (outside & playing).any():
            self.batch.step(actions, outside & playing)  # raises, naming the game and the id
        forfeits = playing & ~self.seats.masks()[np.arange(len(actions)), actions * playing]
        if forfeits.any():
            warnings.warn(FORFEIT_WARNING, stacklevel=3)
        return forfeits

    def _infos(self, given: np.ndarray | None = None) -> dict[str, Any]:
        """Beside each key, Gymnasium wants `_key` to say which games it is given for."""
        infos = {
            "action_mask": self.action_masks().view(np.int8),
            "seat": self.seats.seat.copy(),
            "forfeit": self._forfeited.copy(),
        }
        given = np.ones(self.num_envs, bool) if given is None else given
        return infos | {f"_{key}": given.copy() for key in infos}

    def _final_infos(self, over: np.ndarray) -> dict[str, Any]:
        rows, last_seen = over.nonzero()[0], np.full(self.num_envs, None, object)
        for row, observation in zip(rows, self.seats.observations(rows), strict=True):
            last_seen[row] = observation
        final = {"final_obs": last_seen, "final_info": self._infos(over)}
        return final | {f"_{key}": over.copy() for key in final}


def _in_64_bits(seed: Any) -> Any:
    """Gymnasium allows a seed of any size, and draws its own with 128 bits."""
    if isinstance(seed, int) and seed > MAX_SEED:
        return int(np.random.SeedSequence(seed).generate_state(1, np.uint64)[0])
    return seed
