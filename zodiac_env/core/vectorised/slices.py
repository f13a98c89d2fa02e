"""Runs NumPy's kernels over slices of a batch, in turn or on several threads."""

import functools
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import pairwise
from typing import Any

import numpy as np

Array = np.ndarray


@functools.cache
def _pool(threads: int, process: int) -> ThreadPoolExecutor:
    """Keyed by process, because a forked child inherits a pool but not its threads."""
    return ThreadPoolExecutor(threads, thread_name_prefix="zodiac")


class SlicedKernels:
    """Has the calls of the kernels that it wraps."""

    def __init__(self, kernels: Any, games: int, count: int, threads: int) -> None:
        edges = [games * k // count for k in range(count + 1)]
        parts = [slice(*ends) for ends in pairwise(edges) if ends[0] < ends[1]]
        self._kernels = kernels
        self._shares = [parts[k::threads] for k in range(min(threads, len(parts)))]

    def _each(self, work: Callable[[slice], Any]) -> list[Any]:
        def run(share: list[slice]) -> list[Any]:
            return [work(part) for part in share]

        own, *others = self._shares
        if not others:
            return run(own)
        futures = [_pool(len(others), os.getpid()).submit(run, share) for share in others]
        try:
            results = run(own)
        finally:
            wait(futures)
        return results + [result for future in futures for result in future.result()]

    def reset(self, state: Array, first: int, which: Array, draw: bool, begin: bool) -> None:
        self._each(lambda s: self._kernels.reset(state[s], first + s.start, which[s], draw, begin))

    def step(self, state: Array, actions: Array, where: Array, check: bool, play: bool) -> int:
        def first_illegal(s: slice) -> int:
            index = self._kernels.step(state[s], actions[s], where[s], True, False)
            return s.start + index if index >= 0 else len(state)

        # No slice may play until every slice has been checked.
        if check and (index := min(self._each(first_illegal))) < len(state):
            return index
        if play:
            self._each(lambda s: self._kernels.step(state[s], actions[s], where[s], False, True))
        return -1

    def random_actions(self, state: Array, first: int, out: Array) -> None:
        self._each(lambda s: self._kernels.random_actions(state[s], first + s.start, out[s]))

    def __getattr__(self, name: str) -> Callable[..., Any]:
        """The other calls take only arrays with a row for each game."""
        call = getattr(self._kernels, name)
        return lambda *arrays: self._each(lambda s: call(*(array[s] for array in arrays)))
