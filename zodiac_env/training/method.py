"""What a way of learning supplies. `league.py` runs its rounds, and saves and probes between."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from zodiac_env.executors.base import Executor
from zodiac_env.training.learner import Learner
from zodiac_env.training.model import Model
from zodiac_env.training.networks import DivergedError, usable_device
from zodiac_env.training.run import Run
from zodiac_env.training.schedule import Stage, self_play_stages

LARGEST_WEIGHT = float(np.finfo(np.float16).max)  # that a policy's `.npz` can hold

Figures = dict[str, float]  # for TensorBoard


@dataclass(frozen=True)
class Round:
    """One learner's next stretch of training."""

    run: Run
    learner: Learner
    stage: Stage
    steps: int  # wanted; a method may take a few more or fewer
    progress: tuple[float, float]  # through the stage, at the round's start and end
    seed: int

    @property
    def rates(self) -> tuple[float, float]:
        return self.stage.rate(self.progress[0]), self.stage.rate(self.progress[1])

    def after(self, steps: int, met: Iterable[str] = (), **changes: Any) -> Learner:
        """The learner once it has taken these steps. `changes` are its new weights and the like."""
        before, imitating = self.learner, self.stage.imitating
        learner = replace(
            before,
            steps=before.steps + steps * (not imitating),
            imitated=before.imitated + steps * imitating,
            rounds=before.rounds + 1,
            progress=self.stage.progress(
                before, min(steps, self.stage.steps - self.stage.taken(before)), self.progress[0]
            )[1],
            met=list(dict.fromkeys([*before.met, *met])),
            **changes,
        )
        limit = np.inf if self.run.config.network else LARGEST_WEIGHT
        if not all((np.abs(array) < limit).all() for array in learner.weights.values()):
            raise DivergedError("its weights overflowed")
        if not all(np.isfinite(array).all() for array in learner.optimiser.values()):
            raise DivergedError("its gradients overflowed")
        return learner


class Method(Model, ABC):
    """It lives for a whole run. Making one refuses a bad config, before anything is written."""

    def stages(self) -> list[Stage]:
        return self_play_stages(self.config)

    def workers(self) -> int:
        """The local processes that it can keep busy."""
        return self.cores

    def prepare(self, executor: Executor) -> None:
        """Check the device, compile and start workers, before the clock starts."""
        self.executor = executor
        usable_device(self.config.device)

    @abstractmethod
    def train(self, rounds: list[Round]) -> Iterator[tuple[Learner, Figures]]:
        """For each round as it finishes, `round.after(...)` and what to log."""

    def close(self) -> None:
        """Drop work in flight."""
