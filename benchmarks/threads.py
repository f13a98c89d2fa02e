"""Our threads against a plain pool over the same `nogil` kernels. It needs two idle cores.

python -m benchmarks.threads
"""

import functools
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from zodiac_env import make_batch
from zodiac_env.core.batch import Batch
from zodiac_env.core.compiled.kernels import OK, Loop, NumbaKernels
from zodiac_env.registry import BUILT_IN

SIZES = (1024, 8192, 65536, 524288)
RUNS, SECONDS = 7, 0.12
POOL = ThreadPoolExecutor(1)


class PooledKernels(NumbaKernels):
    """The caller plays one half of the games, and the pool's thread the other."""

    def _bind(self, name: str, loop: Loop) -> Callable[..., int]:
        half, games, setup = self._games // 2, self._games, self._game.setup

        def shared(*arguments: Any) -> int:
            other = POOL.submit(loop.call, half, games, setup, *arguments)
            return max(loop.call(0, half, setup, *arguments), other.result())

        def step(*arguments: Any) -> int:
            arrays = arguments[:3]
            illegal = shared(*arrays, True, False)
            return shared(*arrays, False, True) if illegal == OK else illegal

        return step if name == "step" else shared


def steps_a_second(batch: Batch, observations: np.ndarray, masks: np.ndarray) -> float:
    steps, start = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < SECONDS:
        batch.action_mask(out=masks)
        batch.observe(out=observations)
        batch.step(batch.random_actions())
        batch.reset(batch.done)
        steps += len(batch)
    return steps / elapsed


def main() -> None:
    print("game, games, steps/s of one thread, and two threads over one: pool, ours")
    for game in BUILT_IN:
        for games in SIZES:
            aged = make_batch(game, games, seed=0, threads=2)
            for _ in range(30):
                aged.step(aged.random_actions())
                aged.reset(aged.done)
            one, pool, ours = (Batch(aged.game, aged.copied(), "numba", n) for n in (1, 2, 2))
            pool._kernels = PooledKernels(pool.game, games)
            rate = functools.partial(
                steps_a_second, observations=one.observe(), masks=one.action_mask()
            )
            runs = [[rate(batch) for batch in (one, pool, ours)] for _ in range(RUNS + 1)][1:]
            alone, *shared = map(statistics.median, zip(*runs, strict=True))
            print(game, games, f"{alone / 1e6:.1f}M", *(f"{x / alone:.2f}" for x in shared))


if __name__ == "__main__":
    main()
