"""Tasks on Ray: a private instance, or a cluster."""

import itertools
import signal
import socket
import threading
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from zodiac_env.executors.base import Executor, Result, Task
from zodiac_env.executors.messages import answer, packed, unpacked
from zodiac_env.support.checks import shown
from zodiac_env.support.errors import OptionError, ZodiacError, import_extra

RETRIES = 3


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
        remote = ray.remote(num_cpus=1, max_retries=RETRIES)(answer)
        waiting = enumerate(tasks)
        running: dict[Any, int] = {}
        try:
            while True:
                for index, task in itertools.islice(waiting, self.workers - len(running)):
                    running[remote.remote(packed(function, task))] = index
                if not running:
                    return
                (finished,), _ = ray.wait(list(running))
                try:
                    reply = ray.get(finished)
                except ray.exceptions.RayError as error:
                    raise ZodiacError(f"Ray could not finish a task: {error}") from error
                yield running.pop(finished), unpacked(reply)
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
