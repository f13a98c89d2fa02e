"""What every executor does, and the one that needs no workers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from threadpoolctl import threadpool_limits

Task = TypeVar("Task")
Result = TypeVar("Result")


class Executor(ABC):
    workers: int

    @abstractmethod
    def map(
        self, function: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Iterator[tuple[int, Result]]:
        """Each task's index and result, as they finish. A task's exception is raised here."""

    def close(self) -> None:  # noqa: B027
        """Stop the workers at once."""


class InProcess(Executor):
    workers = 1

    def map(
        self, function: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Iterator[tuple[int, Result]]:
        for index, task in enumerate(tasks):
            with threadpool_limits(1):  # as in a worker, so that sums round the same way
                result = function(task)
            yield index, result
