"""Runs independent tasks: in this process, in local worker processes, or on Ray."""

import contextlib

from loky import cpu_count as usable_cores

from zodiac_env.executors.base import Executor, InProcess
from zodiac_env.executors.on_ray import OnRay
from zodiac_env.executors.processes import Processes
from zodiac_env.support.checks import one_of, whole_number
from zodiac_env.support.errors import OptionError

KINDS = ("local", "ray")
MAX_WORKERS = 4096


def open_executor(
    kind: str = "local", workers: int | None = None, address: str | None = None
) -> contextlib.closing[Executor]:
    """`workers` defaults to every core. Tasks must be repeatable, and may not count on a disk."""
    kind, workers = checked_choice(kind, workers, address)
    if kind == "ray":
        return contextlib.closing(OnRay(workers, address))
    workers = workers or usable_cores()
    return contextlib.closing(InProcess() if workers == 1 else Processes(workers))


def checked_choice(kind: str, workers: int | None, address: str | None) -> tuple[str, int | None]:
    kind = one_of("executor", kind, KINDS)
    if address is not None and kind != "ray":
        raise OptionError("an address needs the ray executor")
    return kind, None if workers is None else whole_number("workers", workers, 1, MAX_WORKERS)
