"""A run's stages and rounds: who learns in each, for how long and at what rate."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from zodiac_env.core.signs import SIGNS
from zodiac_env.support.identity import Identity, merged
from zodiac_env.training.checkpoint import Checkpoint, Learner
from zodiac_env.training.config import ALL, ANY, PPOConfig, TrainConfig

# As shares of a stage's first learning rate. Play-outs are noisy, and a low rate averages them.
FINAL_RATES = {"search": 0.02, "ppo": 0.1, "copying": 1.0, "playouts": 0.01}
FINE_TUNING_RATE = 0.4  # of the shared stage's, so that a sign keeps what all have learned
IMITATION_ROUND = 16_384  # steps at most, so that the games soon show what has been learned


@dataclass(frozen=True)
class Stage:
    signs: list[str]
    steps: int  # for each learner
    round_steps: int
    first_rate: float
    final_share: float
    imitating: bool = False
    members: list[str] = field(default_factory=list)  # the signs that its one learner trains

    def taken(self, learner: Learner) -> int:
        return learner.imitated if self.imitating else learner.steps


@dataclass(frozen=True)
class Round:
    """One learner's next stretch of training."""

    learner: Learner
    stage: Stage
    run_seed: int
    clock: float  # how far a time limit has run through the stage

    @property
    def left(self) -> int:
        return self.stage.steps - self.stage.taken(self.learner)

    @property
    def steps(self) -> int:
        """Wanted. A method may take a few more."""
        return min(self.stage.round_steps, self.left)

    @property
    def seed(self) -> int:
        own = self.run_seed, self.learner.rounds, (*SIGNS, ANY).index(self.learner.sign)
        return int(np.random.default_rng(own).integers(2**31))

    @property
    def rates(self) -> tuple[float, float]:
        """At its start and end."""
        fall, rate = 1 - self.stage.final_share, self.stage.first_rate
        return rate * (1 - fall * self._progress(0)), rate * (1 - fall * self._progress(self.steps))

    def _progress(self, steps: int) -> float:
        """After so many more, by steps or by the clock, whichever is further on.

        It goes on from where it was, so that a run which is made longer never raises its rate.
        """
        first = min(1, max(self.clock, self.learner.progress * (self.left < self.stage.steps)))
        return first + (1 - first) * min(steps, self.left) / self.left

    def after(self, steps: int, met: dict[str, Identity], **changes: Any) -> Learner:
        """The learner once it has taken these steps. `changes` are its new weights and the like."""
        before = self.learner
        changes["imitated" if self.stage.imitating else "steps"] = self.stage.taken(before) + steps
        changes |= {"rounds": before.rounds + 1, "progress": self._progress(steps)}
        return replace(before, met=merged(before.met, met), **changes)


class Schedule:
    """A teacher's stage and one for a shared policy, if asked for, and then each sign's own."""

    def __init__(self, config: TrainConfig, state: Checkpoint) -> None:
        self._config, self._state = config, state
        rate, final = config.learning_rate, FINAL_RATES[config.method]
        own = Stage(learning_signs(config), config.steps, config.round_steps, rate, final)
        self.stages = [own]
        if config.trains_together:
            steps = len(own.signs) * own.steps
            self.stages = [replace(own, signs=[ANY], steps=steps, members=own.signs)]
        if config.shared_steps and config.sign != ANY:
            shared = replace(own, signs=[ANY], steps=config.shared_steps)
            self.stages = [shared, replace(own, first_rate=rate * FINE_TUNING_RATE)]
        if isinstance(config, PPOConfig) and config.teacher:
            sizes = config.imitation_steps, min(config.round_steps, IMITATION_ROUND)
            rates = config.imitation_rate, FINAL_RATES["playouts" if config.playouts else "copying"]
            self.stages.insert(0, Stage(self.stages[0].signs, *sizes, *rates, imitating=True))
        self._sizes = [len(stage.signs) * stage.steps for stage in self.stages]

    def rounds(self, stage: Stage) -> list[Round]:
        """Those that are due. Any learner left behind catches up first, and everyone has one."""
        learners = self._state.learners
        # A run that is given more time does not go back to what later stages have built on.
        if (stage.signs == [ANY] and set(learners) - {ANY, *stage.members}) or (
            stage.imitating and any(learner.steps for learner in learners.values())
        ):
            return []
        rounds = [
            Round(learners[s], stage, self._config.seed, self.clock(stage)) for s in stage.signs
        ]
        due = [one for one in rounds if one.left > 0 and (one.clock < 1 or not one.learner.rounds)]
        return [one for one in due if one.learner.rounds == min(o.learner.rounds for o in due)]

    def clock(self, stage: Stage) -> float:
        """Stages share a time limit by their steps."""
        at, sizes = self.stages.index(stage), self._sizes
        return max(0, (self._share_of_time() * sum(sizes) - sum(sizes[:at])) / sizes[at])

    def share_done(self) -> float:
        return min(1, max(self._state.all_steps / sum(self._sizes), self._share_of_time()))

    def _share_of_time(self) -> float:
        return self._state.seconds / (60 * self._config.minutes) if self._config.minutes else 0


def learning_signs(config: TrainConfig) -> list[str]:
    signs = config.make_game().signs or SIGNS if config.sign == ALL else [config.sign]
    return list(dict.fromkeys(signs))
