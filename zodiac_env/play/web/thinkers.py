"""Thinking and compiling happen in worker processes, which hold nobody up and can be stopped."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from zodiac_env.agents.blame import BLAME
from zodiac_env.executors.messages import unpacked
from zodiac_env.executors.processes import Processes
from zodiac_env.play.web.table import ConflictError
from zodiac_env.play.web.thoughts import Exercise, Question, Thought
from zodiac_env.support.errors import ZodiacError

MAX_WORKERS, MAX_SECONDS = 8, 180  # the second is for one thought, with any compiling

WARMING = "warming up"  # in place of a table's id

Skill = tuple[str, str]  # an agent and a game


@dataclass
class _Worker:
    process: Processes = field(default_factory=lambda: Processes(1))
    practised: set[Skill] = field(default_factory=set)  # so it has them compiled


@dataclass
class _Job:
    purpose: tuple[Any, ...]
    skill: Skill
    task: "asyncio.Task[Any]" = field(init=False)
    worker: _Worker | None = None  # None while it waits for the warm-up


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

    async def warm_up(self, exercises: Iterable[Exercise]) -> None:
        """Has the code compiled and loaded before anyone waits for it."""
        for thought, question in exercises:
            with suppress(ZodiacError):  # whoever then needs that agent is told
                await self.think(WARMING, 0, thought, question)
            await asyncio.sleep(0.1)  # in which a job that waited for this one takes its worker

    def activity(self, table: str) -> str | None:
        if (job := self._jobs.get(table)) is None:
            return None
        return "thinking" if job.worker and job.skill in job.worker.practised else "preparing"

    def cancel(self, table: str) -> None:
        if job := self._jobs.pop(table, None):
            job.task.cancel()
            if job.worker:
                job.worker.process.close()

    def close(self) -> None:
        for table in list(self._jobs):
            self.cancel(table)
        while self._idle:
            self._idle.pop().process.close()

    def _start(self, table: str, purpose: Any, thought: Thought, question: Question) -> _Job:
        if len(self._jobs.keys() - {WARMING}) >= MAX_WORKERS:
            raise ConflictError(f"{MAX_WORKERS} games are thinking, which is the limit: try again")
        job = self._jobs[table] = _Job(purpose, (question.agent, question.history.game.name))
        job.task = asyncio.create_task(self._run(table, job, thought, question))
        return job

    async def _worker(self, job: _Job) -> _Worker:
        warming = self._jobs.get(WARMING, job)
        if warming is not job and warming.skill == job.skill:  # it is part of the way there
            await asyncio.wait([warming.task])
        self._idle.sort(key=lambda worker: job.skill in worker.practised)
        return self._idle.pop() if self._idle else _Worker()

    async def _run(self, table: str, job: _Job, thought: Thought, question: Question) -> Any:
        worker = job.worker = await self._worker(job)
        # Shielded, since loky minds a future that is cancelled before its worker is killed.
        reply = asyncio.wrap_future(worker.process.submit(thought, question))
        limit = None if table == WARMING else MAX_SECONDS  # or a slow computer would never be ready
        try:
            answer = await asyncio.wait_for(asyncio.shield(reply), limit)
        except Exception as error:
            del self._jobs[table]
            worker.process.close()
            late = isinstance(error, TimeoutError)
            cause = f"thought for over {MAX_SECONDS} seconds" if late else "ended its process"
            raise ZodiacError(f"the agent {cause}") from None
        finally:
            reply.add_done_callback(lambda done: done.cancelled() or done.exception())
        del self._jobs[table]
        worker.practised.add(job.skill)
        self._idle.append(worker)
        try:
            return unpacked(answer)
        except Exception as error:
            raise ZodiacError(getattr(error, BLAME, str(error))) from None
