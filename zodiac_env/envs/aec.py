"""PettingZoo's turn-by-turn (AEC) interface over a batch of one."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from zodiac_env import rendering
from zodiac_env.core.batch import INT8, Batch
from zodiac_env.envs.base import BaseEnv
from zodiac_env.envs.spaces import MaskedDiscrete, byte_box
from zodiac_env.envs.viewer import RENDER_METADATA, Viewer
from zodiac_env.records import Record
from zodiac_env.records.recording import record_since
from zodiac_env.registry import make_game
from zodiac_env.rendering.animation import png_bytes
from zodiac_env.support.arguments import one_action
from zodiac_env.support.checks import unknown
from zodiac_env.support.errors import (
    IllegalActionError,
    MissingExtraError,
    OptionError,
    ZodiacError,
)


class TurnEnv(BaseEnv, AECEnv):
    """One step is one action, so an agent may be selected several times in a row."""

    metadata = {**RENDER_METADATA, "is_parallelizable": False}  # noqa: RUF012

    def __init__(
        self, game: str, /, backend: str = "numba", render_mode: str | None = None, **options: Any
    ) -> None:
        made = make_game(game, options, "backend", "render_mode")
        self.metadata = {**self.metadata, "name": f"{made.name}_v{made.version}"}
        self._viewer = Viewer(render_mode)
        self.render_mode = render_mode
        self.batch = Batch.create(made, 1, None, backend)
        self.possible_agents = [f"player_{seat}" for seat in range(made.players)]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self.action_spaces = {agent: MaskedDiscrete(made.actions) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=byte_box(made.observation),
                action_mask=spaces.Box(0, 1, (made.actions,), np.int8),
            )
            for agent in self._seats
        }
        self.state_space = byte_box(made.full_view)
        self.agents: list[str] = []
        self._on_turn: str | None = None  # None before the first reset, and when the game is over
        self._action = np.zeros(1, np.int64)

    def observation_space(self, agent: str) -> spaces.Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self.batch.reset(None, self._seed_for_reset(seed), options)
        self._was_reset(seed)
        self._start = self.batch.raw.tobytes()  # far quicker than copying a record array
        self._played: list[int] = []
        self.agents = self.possible_agents[:]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None
        self.agent_selection = self._on_turn = self.agents[self.batch.live.seat[0]]
        if self._viewer.mode:
            self._viewer.after_reset(self.batch, None)

    def step(self, action: Any) -> None:
        agent, batch = self._on_turn, self.batch
        if agent is None:
            return self._step_finished(action)
        if self.truncations[self.agent_selection] or self.terminations[self.agent_selection]:
            return self._step_finished(action)  # a wrapper has ended the game
        self._action[0] = action = one_action(action, batch.game.actions)
        batch.step(self._action)
        self._played.append(action)
        self._seed_due = False

        self._cumulative_rewards[agent] = 0.0
        rewards = batch.live.rewards.tolist()[0]
        if any(rewards) or any(self.rewards.values()):
            self.rewards = dict(zip(self.agents, rewards, strict=True))
            self._accumulate_rewards()
        self.agent_selection = self._on_turn = self.agents[batch.live.seat.item()]
        if batch.live.done.item():
            truncated = bool(batch.truncated[0])
            self.terminations = dict.fromkeys(self.agents, not truncated)
            self.truncations = dict.fromkeys(self.agents, truncated)
            self._on_turn = None
        if self._viewer.mode:
            self._viewer.after_step(batch, int(action), None)
        return None

    def _step_finished(self, action: Any) -> None:
        self._require_reset("step")
        if not self.agents:
            raise ZodiacError("every agent has left the game: call reset() to start another")
        if action is not None:
            raise IllegalActionError("the game is over, so the only action is None")
        self._was_dead_step(None)

    def _was_dead_step(self, action: Any) -> None:
        """Wrappers call this too. No game goes on without a seat, so the others are truncated."""
        if self._on_turn is not None:
            self._on_turn = None
            for agent in self.agents:
                self.truncations[agent] |= not self.terminations[agent]
        super()._was_dead_step(action)

    def observe(self, agent: str) -> dict[str, np.ndarray]:
        batch = self.batch
        if agent == self._on_turn:
            mask = batch.action_mask()[0].view(INT8)
            return {"observation": batch.observe()[0], "action_mask": mask}
        self._require_reset("observe")
        seat = self._seat_of(agent)
        if self.possible_agents[seat] == self._on_turn:  # it was given by number
            return self.observe(self.possible_agents[seat])
        observation = batch.observe(seat)[0]
        return {"observation": observation, "action_mask": np.zeros(batch.game.actions, INT8)}

    def last(self, observe: bool = True) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if not self._started:
            self._require_reset("last")
        return AECEnv.last(self, observe)

    def agent_iter(self, max_iter: int = 2**63) -> Iterator[str]:
        self._require_reset("agent_iter")
        while self.agents and max_iter > 0:
            max_iter -= 1
            yield self.agent_selection

    def state(self) -> np.ndarray:
        return self.batch.state()[0]

    def render(self, agent: str | int | None = None) -> Any:
        """The spectator's view, which shows every hand, or what one agent or seat may see."""
        if self._viewer.mode:
            self._require_reset("render")
        return self._viewer.render(self.batch, None if agent is None else self._seat_of(agent))

    def _repr_png_(self) -> bytes | None:
        """The spectator's picture, which a notebook shows for the environment."""
        with contextlib.suppress(MissingExtraError):  # it then falls back on SVG
            scene = self._viewer.scene(self.batch, None)
            return png_bytes(rendering.picture(scene)) if self._started else None
        return None

    def _repr_svg_(self) -> str | None:
        return self._viewer.scene(self.batch, None)._repr_svg_() if self._started else None

    def close(self) -> None:
        self._viewer.close()

    def action_to_string(self, action: int) -> str:
        return self.batch.action_to_string(action)

    def string_to_action(self, text: str) -> int:
        return self.batch.string_to_action(text)

    def position(self) -> str:
        """One line of text, hidden cards included, for `reset(options={"position": ...})`."""
        return self.batch.position()

    def record(self, players: Sequence[str] | None = None) -> Record:
        """The game since the last reset, to save or replay. `players` are names by seat."""
        self._require_reset("record")
        start = np.frombuffer(self._start, self.batch.game.dtype)
        return record_since(start, self._played, self.batch, players)

    @property
    def scores(self) -> list[float]:
        """Points by seat."""
        return self.batch.scores[0].tolist()

    @property
    def edition(self) -> Any:
        """The cards in play, or None in a game without cards."""
        return self.batch.game.edition

    def _seat_of(self, agent: str | int) -> int:
        name = f"player_{agent}" if isinstance(agent, int | np.integer) else agent
        if not isinstance(name, str) or name not in self._seats:
            raise OptionError(unknown("agent", agent, self._seats))
        return self._seats[name]
