"""Tasks in worker processes on this machine."""

import contextlib
import multiprocessing.connection
import os
import re
import signal
import sys
import threading
import warnings
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Future
from typing import Any

import loky

from zodiac_env.executors.base import QUEUED, OnWorkers
from zodiac_env.executors.messages import answer, packed
from zodiac_env.support.errors import WorkerError
from zodiac_env.support.interrupts import STOPS

ENVIRONMENT = {
    **{f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "NUMEXPR")},
    "VECLIB_MAXIMUM_THREADS": "1",
    "PYTHONSAFEPATH": "1",  # a `random.py` in the user's folder must not stand in for Python's
    "LOKY_MAX_MEMORY_LEAK_SIZE": "1e15",  # loading torch is no leak
}
# Without psutil or pgrep, loky kills a worker but not its children, and says so at length.
warnings.filterwarnings("ignore", "Failed to kill subprocesses", module="loky")


class Processes(OnWorkers):
    """Workers start when first needed and stay for later calls. They never rerun a script."""

    library_retries = False  # even loky's reusable executor only replaces the workers

    def __init__(self, workers: int) -> None:
        self.workers, self.at_once = workers, QUEUED * workers
        self._pool: Any = None
        self._lifeline = multiprocessing.Pipe(duplex=False)  # closes however this process ends

    def _start(self) -> None:
        # Defined here so that it travels by value, and runs before the package's slow import.
        def prepare(lifeline: Any) -> None:
            def end_with_parent() -> None:
                multiprocessing.connection.wait([lifeline])
                os._exit(0)

            for stop in STOPS:  # which reach the whole process group, and are the parent's
                signal.signal(stop, signal.SIG_IGN)
            os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
            os.dup2(2, 1)  # the parent's stdout may be holding JSON
            sys.stdout = sys.stderr
            threading.Thread(target=end_with_parent, daemon=True).start()

        # The process that tidies up after a killed parent takes this flag, and does so in silence.
        sys.warnoptions.append("ignore:resource_tracker")
        self._pool = loky.ProcessPoolExecutor(
            self.workers, initializer=prepare, initargs=self._lifeline[:1], env=ENVIRONMENT
        )
        sys.warnoptions.pop()

    def submit(self, function: Callable[[Any], Any], task: Any) -> Future[bytes]:
        """One task, for a caller that must not wait. `messages.unpacked` reads its answer."""
        return self._submit(packed(function, task))

    def _submit(self, request: bytes) -> Future[bytes]:
        if self._pool is not None:
            with contextlib.suppress(BrokenExecutor):
                return self._pool.submit(answer, request)
        self.close()
        self._start()
        return self._pool.submit(answer, request)

    def _failure(self, cause: BaseException) -> Exception:
        status = re.search(r"\((-?\d+)\)", str(cause))
        known = f", with exit status {status[1]}" if status else ""
        return WorkerError(f"a worker process died{known}")

    def _abandon(self, unfinished: list[Future[bytes]]) -> None:
        self.close()

    def close(self) -> None:
        pool, self._pool = self._pool, None
        if pool is not None:
            pool.shutdown(kill_workers=True)
