"""A run's stages: who learns in each, for how long and at what rate."""

from dataclasses import dataclass

from zodiac_env.core.signs import SIGNS
from zodiac_env.training.config import ALL, ANY, TrainConfig
from zodiac_env.training.learner import Learner

FINAL_RATE = 0.1  # of a stage's first learning rate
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

    def rate(self, progress: float) -> float:
        return self.first_rate * (1 - (1 - self.final_share) * progress)

    def progress(self, learner: Learner, steps: int, clock: float) -> tuple[float, float]:
        """Before and after so many more steps, by steps or by the clock, whichever is further on.

        It goes on from where it was, so that a run which is made longer never raises its rate.
        """
        taken = self.taken(learner)
        first = min(1.0, max(clock, (learner.progress or 0.0) if taken else 0.0))
        return first, first + (1 - first) * steps / (self.steps - taken)


def learning_signs(config: TrainConfig) -> list[str]:
    signs = config.make_game().signs or SIGNS if config.sign == ALL else [config.sign]
    return list(dict.fromkeys(signs))


def self_play_stages(config: TrainConfig) -> list[Stage]:
    """One policy for any sign, if `shared_steps` asks for it, and then each sign's own."""
    signs, rate = learning_signs(config), config.learning_rate
    if config.shared_steps and config.sign != ANY:
        shared = Stage([ANY], config.shared_steps, rate)
        return [shared, Stage(signs, config.steps, rate * FINE_TUNING_RATE)]
    return [Stage(signs, config.steps, rate)]


def clock_progress(stages: list[Stage], stage: Stage, share_of_time: float) -> float:
    """How far a time limit has run through a stage. Stages share the time by their steps."""
    sizes = [each.size for each in stages]
    return max(0, (share_of_time * sum(sizes) - sum(sizes[: stages.index(stage)])) / stage.size)
