"""Runs NumPy's kernels over slices of a batch, in turn or on several threads."""

import functools
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import pairwise
from typing import Any

import numpy as np


@functools.cache
def _pool(threads: int, process: int) -> ThreadPoolExecutor:
    """Keyed by process, because a forked child inherits a pool but not its threads."""
    return ThreadPoolExecutor(threads, thread_name_prefix="zodiac")


def check_then_play(step: Callable[..., int], *arguments: Any) -> int:
    """For a step that is split: no part may play until every game has been checked."""
    *arrays, check, play = arguments
    illegal = step(*arrays, check, False)
    return step(*arrays, False, play) if illegal < 0 else illegal


class SlicedKernels:
    """Has the calls of the kernels that it wraps. Their arrays have a row for each game."""

    def __init__(self, kernels: Any, games: int, count: int, threads: int) -> None:
        self._kernels, self._threads = kernels, threads
        self._parts = list(pairwise(games * k // count for k in range(count + 1)))

    def _call(self, name: str, *arguments: Any) -> int:
        def work(start: int, stop: int) -> int:
            own = [a[start:stop] if isinstance(a, np.ndarray) else a for a in arguments]
            if name in ("reset", "random_actions"):
                own[1] += start  # the index of its first game
            illegal = getattr(self._kernels, name)(*own)
            return start + illegal if name == "step" and illegal >= 0 else -1

        if self._threads == 1:
            found = [work(*part) for part in self._parts]
        else:
            pool = _pool(self._threads, os.getpid())
            done = wait([pool.submit(work, *part) for part in self._parts]).done
            found = [future.result() for future in done]
        return min((index for index in found if index >= 0), default=-1)

    def __getattr__(self, name: str) -> Callable[..., int]:
        call = functools.partial(self._call, name)
        return functools.partial(check_then_play, call) if name == "step" else call
