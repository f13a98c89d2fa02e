"""The settings that only PPO has. `defaults.toml` holds their values."""

from dataclasses import dataclass
from typing import Annotated, Any

from zodiac_env.support.checks import whole_number
from zodiac_env.support.errors import OptionError
from zodiac_env.training.fields import DEFAULT, Agents, Count, NameOrCode, Number, between

MAX_ROLLOUT_STEPS = 2**21


@dataclass(kw_only=True)
class PPOSettings:
    # Before self-play.
    teacher: NameOrCode = DEFAULT  # an agent to imitate first; "" for plain self-play
    imitation_steps: Annotated[Count, between(0, 10**12)] = DEFAULT
    imitation_rate: Annotated[Number, between(1e-9, 1)] = DEFAULT
    playouts: Annotated[Count, between(0, 64)] = DEFAULT  # actions to try; 0 copies the teacher

    # Opponents.
    opponents: Agents = DEFAULT  # beside the pool
    self_play: Annotated[Number, between(0, 1)] = DEFAULT  # the share of games against the pool
    pool_size: Annotated[Count, between(0, 100)] = DEFAULT  # past policies kept for each learner
    snapshot_rounds: Annotated[Count, between(1, 10**6)] = DEFAULT

    # MaskablePPO.
    envs: Annotated[Count, between(1, 2**16)] = DEFAULT
    rollout: Annotated[Count, between(2, 2**12)] = DEFAULT
    epochs: Annotated[Count, between(1, 100)] = DEFAULT
    gamma: Annotated[Number, between(0, 1)] = DEFAULT
    gae_lambda: Annotated[Number, between(0, 1)] = DEFAULT
    clip_range: Annotated[Number, between(1e-3, 10)] = DEFAULT
    entropy: Annotated[Number, between(0, 10)] = DEFAULT
    truncation_reward: Annotated[Number, between(-1, 1)] = DEFAULT
    lead_reward: Annotated[Number, between(0, 100)] = DEFAULT  # for `Game.big_lead` points

    def _settle(self: Any, given: set[str]) -> None:
        """Fill in the defaults that follow from other settings, and check what goes together."""
        if self.start_from and "teacher" not in given:
            self.teacher = ""
        if "imitation_steps" not in given:
            usual = 4 * self.steps if self.playouts else -(-self.steps // 3)
            self.imitation_steps = usual if self.teacher else 0
        if "round_steps" in given and "probe_steps" not in given:
            self.probe_steps = self.round_steps
        whole_number("envs × rollout", self.envs * self.rollout, 2, MAX_ROLLOUT_STEPS)
        if bool(self.teacher) != bool(self.imitation_steps):
            raise OptionError("teacher and imitation_steps go together: give both or neither")
        if self.playouts == 1:
            raise OptionError("playouts compares actions, so it must be 2 or more, or 0 for none")
