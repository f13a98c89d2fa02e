"""Thinking and compiling happen in worker processes, which hold nobody up and can be stopped."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from zodiac_env.agents.blame import BLAME
from zodiac_env.executors.messages import unpacked
from zodiac_env.executors.processes import Processes
from zodiac_env.play.web.table import ConflictError
from zodiac_env.play.web.thoughts import Question
from zodiac_env.support.errors import ZodiacError

MAX_WORKERS, MAX_SECONDS = 8, 180  # the second is for one thought, with any compiling

Thought = Callable[[Question], Any]


@dataclass
class _Worker:
    process: Processes = field(default_factory=lambda: Processes(1))
    practised: set[tuple[Any, ...]] = field(default_factory=set)  # so it has them compiled


@dataclass
class _Job:
    purpose: tuple[Any, ...]
    worker: _Worker
    is_first: bool
    task: "asyncio.Task[Any]"


class Thinkers:
    """A table has one job at a time."""

    def __init__(self) -> None:
        self._idle: list[_Worker] = []
        self._jobs: dict[str, _Job] = {}

    async def think(self, table: str, version: int, thought: Thought, question: Question) -> Any:
        """A repeated request, as after a reload, waits for the job that is under way."""
        purpose = thought, version, question.number
        if table in self._jobs and self._jobs[table].purpose != purpose:
            self.cancel(table)
        job = self._jobs.get(table) or self._start(table, purpose, thought, question)
        await asyncio.wait([job.task])
        if job.task.cancelled():
            raise ConflictError("the thinking was cancelled")
        return job.task.result()

    def activity(self, table: str) -> str | None:
        job = self._jobs.get(table)
        return None if job is None else "preparing" if job.is_first else "thinking"

    def cancel(self, table: str) -> None:
        if job := self._jobs.pop(table, None):
            job.task.cancel()
            job.worker.process.close()

    def close(self) -> None:
        for table in list(self._jobs):
            self.cancel(table)
        while self._idle:
            self._idle.pop().process.close()

    def _start(self, table: str, purpose: Any, thought: Thought, question: Question) -> _Job:
        if len(self._jobs) >= MAX_WORKERS:
            raise ConflictError(f"{MAX_WORKERS} games are thinking, which is the limit: try again")
        kind = thought, question.agent, question.game.name
        self._idle.sort(key=lambda worker: kind in worker.practised)
        worker = self._idle.pop() if self._idle else _Worker()

        async def run() -> Any:
            # Shielded, since loky minds a future that is cancelled before its worker is killed.
            reply = asyncio.wrap_future(worker.process.submit(thought, question))
            try:
                answer = await asyncio.wait_for(asyncio.shield(reply), MAX_SECONDS)
            except Exception as error:
                del self._jobs[table]
                worker.process.close()
                late = isinstance(error, TimeoutError)
                cause = f"thought for over {MAX_SECONDS} seconds" if late else "ended its process"
                raise ZodiacError(f"the agent {cause}") from None
            finally:
                reply.add_done_callback(lambda done: done.cancelled() or done.exception())
            del self._jobs[table]
            worker.practised.add(kind)
            self._idle.append(worker)
            try:
                return unpacked(answer)
            except Exception as error:
                raise ZodiacError(getattr(error, BLAME, str(error))) from None

        job = _Job(purpose, worker, kind not in worker.practised, asyncio.create_task(run()))
        return self._jobs.setdefault(table, job)
