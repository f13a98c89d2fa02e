"""What a way of learning supplies to `loop.py`."""

from abc import ABC, abstractmethod
from typing import Any

from zodiac_env.executors.base import Executor
from zodiac_env.training.checkpoint import Learner
from zodiac_env.training.schedule import Round

Figures = dict[str, float]  # for TensorBoard


class Method(ABC):
    """It lives for a whole run. Making one refuses a bad config, before anything is written."""

    workers: int  # the local processes that it can keep busy

    @abstractmethod
    def prepare(self, executor: Executor, trial: Round) -> None:
        """Check the device, compile and start workers, before the clock starts."""

    @abstractmethod
    def collect(self, rounds: list[Round]) -> list[Any]:
        """Have the workers play, and give what came of each learner's round."""

    @abstractmethod
    def update(self, one: Round, collected: Any) -> tuple[Learner, Figures]:
        """`one.after(...)`, and what to log."""

    def close(self) -> None:  # noqa: B027
        """Drop work in flight."""
