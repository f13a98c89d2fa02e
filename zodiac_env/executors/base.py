"""What every executor does, the one that needs no workers, and what those with workers share."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from zodiac_env.executors.messages import packed, unpacked

Task = TypeVar("Task")
Result = TypeVar("Result")
RETRIES = 3  # of a task whose worker died
QUEUED = 16  # tasks a worker, packed ahead of time: each may hold a network


class Executor(ABC):
    workers: int

    @abstractmethod
    def map(
        self, function: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Iterator[tuple[int, Result]]:
        """Each task's index and result, as they finish. A task's exception is raised here.

        Workers begin at the call, so the caller may do other work before it reads the results.
        """

    def close(self) -> None:  # noqa: B027
        """Stop the workers at once."""


class InProcess(Executor):
    """Runs each task when its result is asked for."""

    workers = 1

    def map(
        self, function: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Iterator[tuple[int, Result]]:
        for index, task in enumerate(tasks):
            with threadpool_limits(1):  # as in a worker, so that sums round the same way
                result = function(task)
            yield index, result


class OnWorkers(Executor):
    at_once: int  # tasks that may be submitted and unfinished
    library_retries: bool  # whether it repeats the task of a worker that died

    @abstractmethod
    def _submit(self, request: bytes) -> Future[bytes]: ...

    @abstractmethod
    def _abandon(self, unfinished: list[Future[bytes]]) -> None: ...

    @abstractmethod
    def _failure(self, cause: BaseException) -> Exception:
        """The error for a task that no worker lived to answer."""

    def map(
        self, function: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Iterator[tuple[int, Result]]:
        results = self._results(enumerate(packed(function, task) for task in tasks))
        next(results)
        return results

    def _results(self, requests: Iterator[tuple[int, bytes]]) -> Generator[Any]:
        """Pauses once the first tasks are under way, and then yields the results."""
        running: dict[Future[bytes], tuple[int, bytes, int]] = {}

        def top_up() -> None:
            for index, request in itertools.islice(requests, self.at_once - len(running)):
                running[self._submit(request)] = index, request, 0

        try:
            top_up()
            yield None
            while running:
                future = min(wait(running, None, FIRST_COMPLETED).done, key=running.__getitem__)
                index, request, deaths = running.pop(future)
                if (cause := future.exception()) is None:
                    top_up()
                    yield index, unpacked(future.result())
                elif deaths < RETRIES and not self.library_retries:
                    running[self._submit(request)] = index, request, deaths + 1
                else:
                    raise self._failure(cause) from cause
        finally:
            if unfinished := [future for future in running if not future.done()]:
                self._abandon(unfinished)
