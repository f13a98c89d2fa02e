"""Runs independent tasks: in this process, in local worker processes, or on Ray."""

import contextlib
import itertools
import os
import pickle
import queue
import signal
import socket
import subprocess
import sys
import threading
import traceback
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

import cloudpickle
from threadpoolctl import threadpool_limits

from zodiac_env.core.checks import one_of, shown, whole_number
from zodiac_env.core.errors import OptionError, ZodiacError, import_extra

Task = TypeVar("Task")
Result = TypeVar("Result")

KINDS = ("local", "ray")
MAX_WORKERS = 4096
RAY_RETRIES = 3
ONE_THREAD = {
    f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "NUMEXPR")
} | {"VECLIB_MAXIMUM_THREADS": "1"}


class Executor(ABC):
    workers: int

    @abstractmethod
    def map(
        self, function: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Iterator[tuple[int, Result]]:
        """Each task's index and result, as they finish. A task's exception is raised here."""

    def close(self) -> None:  # noqa: B027
        """Stop the workers at once."""


@contextlib.contextmanager
def open_executor(
    kind: str = "local", workers: int | None = None, address: str | None = None
) -> Iterator[Executor]:
    """`workers` defaults to every core. Tasks must be repeatable, and may not count on a disk."""
    kind, workers = checked_choice(kind, workers, address)
    executor: Executor
    if kind == "ray":
        executor = OnRay(workers, address)
    else:
        workers = workers or usable_cores()
        executor = InProcess() if workers == 1 else Processes(workers)
    try:
        yield executor
    finally:
        executor.close()


def checked_choice(kind: str, workers: int | None, address: str | None) -> tuple[str, int | None]:
    kind = one_of("executor", kind, KINDS)
    if address is not None and kind != "ray":
        raise OptionError("an address needs the ray executor")
    return kind, None if workers is None else whole_number("workers", workers, 1, MAX_WORKERS)


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class InProcess(Executor):
    workers = 1

    def map(
        self, function: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Iterator[tuple[int, Result]]:
        for index, task in enumerate(tasks):
            with threadpool_limits(1):  # as in a worker, so that sums round the same way
                result = function(task)
            yield index, result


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
                succeeded, value = pickle.loads(reply)
                if not succeeded:
                    raise value
                self._hand_out(function, waiting)
                yield index, value
        finally:
            self._stop_busy()

    def _hand_out(self, function: Callable[..., Any], waiting: Iterator[tuple[int, Any]]) -> None:
        self._idle = [worker for worker in self._idle if worker.process.poll() is None]
        for index, task in itertools.islice(waiting, self.workers - len(self._busy)):
            request = _packed(function, task)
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


def _packed(function: Callable[..., Any], task: Any) -> bytes:
    try:
        return cloudpickle.dumps((function, task))
    except Exception as error:
        raise OptionError(f"cannot send a task to a worker ({error}): use one worker") from error


class _Worker:
    """A process, and a thread that talks to it. A reply of None says that the process died."""

    # Ctrl-C is the parent's to handle.
    PROGRAM = (
        "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN);"
        "from zodiac_env.executors import serve; serve()"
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
        reply = _run(inbox.get())
        sys.stdout.flush()
        try:
            pickle.dump(reply, results)
            results.flush()
        except OSError:
            os._exit(0)


def _run(request: bytes) -> bytes:
    try:
        function, task = pickle.loads(request)
        return cloudpickle.dumps((True, function(task)))
    except Exception as error:
        trace = f"In the worker:\n{traceback.format_exc()}"
        error.add_note(trace)
        try:
            reply = cloudpickle.dumps((False, error))
            pickle.loads(reply)
        except Exception:  # not every exception survives pickling
            reply = cloudpickle.dumps((False, RuntimeError(trace)))
        return reply


class OnRay(Executor):
    """Uses the program's own Ray session, the cluster at `address`, or a private instance."""

    def __init__(self, workers: int | None, address: str | None) -> None:
        self._ray = ray = import_extra("ray", "cluster")
        self._owns_session = not ray.is_initialized()
        if self._owns_session:
            self._start(workers, address)
        self.workers = workers or max(1, int(ray.cluster_resources().get("CPU", 1)))

    def _start(self, workers: int | None, address: str | None) -> None:
        settings: dict[str, Any] = {"num_cpus": workers, "include_dashboard": False}
        if address not in (None, "local"):
            _check_reachable(address)
            settings = {}
        on_terminate = signal.getsignal(signal.SIGTERM)
        try:
            # Ray would echo its workers' output on stdout, which may be holding JSON.
            self._ray.init(
                address or "local", log_to_driver=False, logging_level="ERROR", **settings
            )
        except (ConnectionError, ValueError) as error:
            raise ZodiacError(f"cannot start Ray at {address or 'local'}: {error}") from error
        if on_terminate is not None and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, on_terminate)  # Ray replaces the program's handler

    def map(
        self, function: Callable[[Task], Result], tasks: Iterable[Task]
    ) -> Iterator[tuple[int, Result]]:
        ray = self._ray
        remote = ray.remote(num_cpus=1, max_retries=RAY_RETRIES)(_run)
        waiting = enumerate(tasks)
        running: dict[Any, int] = {}
        try:
            while True:
                for index, task in itertools.islice(waiting, self.workers - len(running)):
                    running[remote.remote(_packed(function, task))] = index
                if not running:
                    return
                (finished,), _ = ray.wait(list(running))
                try:
                    succeeded, value = pickle.loads(ray.get(finished))
                except ray.exceptions.RayError as error:
                    raise ZodiacError(f"Ray could not finish a task: {error}") from error
                if not succeeded:
                    raise value
                yield running.pop(finished), value
        finally:
            for unfinished in running if ray.is_initialized() else ():
                ray.cancel(unfinished, force=True)

    def close(self) -> None:
        if self._owns_session:
            self._ray.shutdown()


def _check_reachable(address: Any) -> None:
    """Ray retries a wrong address for minutes before it says so."""
    if address == "auto":
        return
    host, _, port = str(address).removeprefix("ray://").rpartition(":")
    if not (host and port.isascii() and port.isdigit() and len(port) < 6 and int(port) < 2**16):
        raise OptionError(f'the address must be HOST:PORT or "auto", not {shown(address)}')
    try:
        socket.create_connection((host.strip("[]"), int(port)), timeout=5).close()
    except (OSError, ValueError) as error:
        raise ZodiacError(f"no Ray cluster answers at {address}: {error}") from None
