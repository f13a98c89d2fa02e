"""Tasks in worker processes on this machine."""

import contextlib
import itertools
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from zodiac_env.executors.base import Executor, Result, Task
from zodiac_env.executors.messages import answer, packed, unpacked
from zodiac_env.support.errors import ZodiacError

ONE_THREAD = {
    f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "NUMEXPR")
} | {"VECLIB_MAXIMUM_THREADS": "1"}


class Processes(Executor):
    """Workers start when first needed and stay for later calls.

    They are fresh interpreters, not `multiprocessing` children, which would run the user's script
    again and cannot load a function defined in a notebook.
    """

    def __init__(self, workers: int) -> None:
        self.workers = workers
        self._idle: list[_Worker] = []
        self._busy: dict[_Worker, int] = {}
        self._replies: queue.SimpleQueue[tuple[_Worker, bytes | None]] = queue.SimpleQueue()

    def map(
        self, function: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Iterator[tuple[int, Result]]:
        waiting = enumerate(tasks)
        try:
            self._hand_out(function, waiting)
            while self._busy:
                worker, reply = self._replies.get()
                if worker not in self._busy:
                    continue
                if reply is None:
                    status = worker.process.wait()
                    raise ZodiacError(f"a worker process died, with exit status {status}")
                index = self._busy.pop(worker)
                self._idle.append(worker)
                value = unpacked(reply)
                self._hand_out(function, waiting)
                yield index, value
        finally:
            self._stop_busy()

    def _hand_out(self, function: Callable[..., Any], waiting: Iterator[tuple[int, Any]]) -> None:
        self._idle = [worker for worker in self._idle if worker.process.poll() is None]
        for index, task in itertools.islice(waiting, self.workers - len(self._busy)):
            request = packed(function, task)
            worker = self._idle.pop() if self._idle else _Worker(self._replies)
            self._busy[worker] = index
            worker.requests.put(request)

    def _stop_busy(self) -> None:
        while self._busy:
            self._busy.popitem()[0].stop()

    def close(self) -> None:
        self._stop_busy()
        while self._idle:
            self._idle.pop().stop()


class _Worker:
    """A process, and a thread that talks to it. A reply of None says that the process died."""

    # Ctrl-C is the parent's to handle.
    PROGRAM = (
        "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN);"
        "from zodiac_env.executors.processes import serve; serve()"
    )

    def __init__(self, replies: "queue.SimpleQueue[tuple[_Worker, bytes | None]]") -> None:
        path = os.pathsep.join(folder or os.curdir for folder in sys.path)
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", self.PROGRAM],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **ONE_THREAD, "PYTHONPATH": path},
        )
        self.requests: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        threading.Thread(target=self._talk, args=(replies,), daemon=True).start()

    def _talk(self, replies: "queue.SimpleQueue[tuple[_Worker, bytes | None]]") -> None:
        assert self.process.stdin and self.process.stdout
        with (
            contextlib.suppress(OSError, EOFError, pickle.UnpicklingError),
            self.process.stdin as requests,
            self.process.stdout as results,
        ):
            for request in iter(self.requests.get, None):
                pickle.dump(request, requests)
                requests.flush()
                replies.put((self, pickle.load(results)))
        replies.put((self, None))

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        self.requests.put(None)


def serve() -> None:
    """A worker's life. Its pipes move off stdin and stdout, so that tasks may print."""
    requests, results = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()

    def listen() -> None:
        try:
            while True:
                inbox.put(pickle.load(requests))
        finally:
            os._exit(0)  # the pipe closes however the parent ends, even in the middle of a task

    threading.Thread(target=listen, daemon=True).start()
    while True:
        reply = answer(inbox.get())
        sys.stdout.flush()
        try:
            pickle.dump(reply, results)
            results.flush()
        except OSError:
            os._exit(0)
