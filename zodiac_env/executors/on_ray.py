"""Tasks on Ray: a private instance, or a cluster."""

import functools
import math
import os
import signal
import socket
import threading
import weakref
from concurrent.futures import Future
from typing import Any

from zodiac_env.executors.base import QUEUED, RETRIES, OnWorkers
from zodiac_env.executors.messages import answer
from zodiac_env.registry import REGISTERED
from zodiac_env.support.checks import shown
from zodiac_env.support.errors import OptionError, WorkerError, ZodiacError, import_extra


class OnRay(OnWorkers):
    """Uses the program's own Ray session, the cluster at `address`, or a private instance."""

    library_retries = True

    def __init__(self, workers: int | None, address: str | None) -> None:
        self._ray = ray = import_extra("ray", "cluster")
        self._owns_session = not ray.is_initialized()
        if self._owns_session:
            self._start(workers, address)
        self.workers = workers or max(1, int(ray.cluster_resources().get("CPU", 1)))
        is_limited = workers and not (self._owns_session and address in (None, "local"))
        self.at_once = self.workers * (1 if is_limited else QUEUED)  # a cluster may have more cores
        games = {"env_vars": {REGISTERED: added}} if (added := os.getenv(REGISTERED)) else {}
        self._remote = functools.partial(ray.remote, max_retries=RETRIES, runtime_env=games)
        self._answer = self._remote()(answer)
        self._references: Any = weakref.WeakKeyDictionary()

    def ask_for_gpus(self, tasks: int) -> bool:
        """From now on each task gets a share of a GPU, so that so many fit. False without any."""
        if not (gpus := self._ray.cluster_resources().get("GPU", 0)):
            return False
        sharing = math.ceil(min(tasks, self.workers) / gpus)
        # Only a worker's end frees its memory on the GPU.
        self._answer = self._remote(num_gpus=math.floor(1000 / sharing) / 1000, max_calls=1)(answer)
        return True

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

    def _submit(self, request: bytes) -> Future[bytes]:
        reference = self._answer.remote(request)
        self._references[future := reference.future()] = reference
        return future

    def _failure(self, cause: BaseException) -> Exception:
        return WorkerError(f"Ray could not finish a task: {cause}")

    def _abandon(self, unfinished: list[Future[bytes]]) -> None:
        for future in unfinished if self._ray.is_initialized() else ():
            self._ray.cancel(self._references[future], force=True)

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
