"""A run's stages: who learns in each, for how long and at what rate."""

from dataclasses import dataclass

from zodiac_env.core.signs import SIGNS
from zodiac_env.training.config import ALL, ANY, TrainConfig
from zodiac_env.training.learner import Learner

FINAL_RATE = 0.1  # of a stage's first learning rate
FINAL_PLAYOUT_RATE = 0.01  # play-outs are noisy, and only a low rate averages that away
FINE_TUNING_RATE = 0.4  # of the shared stage's, so that a sign keeps what all have learned


@dataclass(frozen=True)
class Stage:
    signs: list[str]
    steps: int  # for each learner
    first_rate: float
    final_share: float = FINAL_RATE
    imitating: bool = False

    @property
    def size(self) -> int:
        return len(self.signs) * self.steps

    def taken(self, learner: Learner) -> int:
        return learner.imitated if self.imitating else learner.steps

    def rate(self, taken: int, clock: float) -> float:
        """It falls by the steps taken or by the clock, whichever is further on."""
        progress = min(1, max(clock, taken / self.steps))
        return self.first_rate * (1 - (1 - self.final_share) * progress)


def learning_signs(config: TrainConfig) -> list[str]:
    signs = config.make_game().signs or SIGNS if config.sign == ALL else [config.sign]
    return list(dict.fromkeys(signs))


def plan(config: TrainConfig) -> list[Stage]:
    signs, rate = learning_signs(config), config.learning_rate
    stages = [Stage(signs, config.steps, rate)]
    if config.shared_steps and config.sign != ANY:
        shared = Stage([ANY], config.shared_steps, rate)
        stages = [shared, Stage(signs, config.steps, rate * FINE_TUNING_RATE)]
    if config.teacher:
        share, pupils = FINAL_PLAYOUT_RATE if config.playouts else 1, stages[0].signs
        stages.insert(0, Stage(pupils, config.imitation_steps, config.imitation_rate, share, True))
    return stages


def clock_progress(stages: list[Stage], stage: Stage, share_of_time: float) -> float:
    """How far a time limit has run through a stage. Stages share the time by their steps."""
    sizes = [each.size for each in stages]
    return max(0, (share_of_time * sum(sizes) - sum(sizes[: stages.index(stage)])) / stage.size)
