"""Measures steps a second.

A step is counted whole: the mask, the observation, a random legal action, the move, and the reset
of finished games. A *workload* is a function that plays for a moment and says how many steps it
took. Making one compiles what it needs, so that compilation is never timed.
"""

import os
import platform
import statistics
import time
from collections.abc import Callable, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from zodiac_env import __version__
from zodiac_env.core.batch import Batch
from zodiac_env.executors import usable_cores

Workload = Callable[[], int]
Key = TypeVar("Key")
STEPS_A_CALL = 256  # at least, so that reading the clock costs nothing


class Rate(NamedTuple):
    """Steps a second over several runs."""

    median: float
    low: float
    high: float


def batch_workload(batch: Batch) -> Workload:
    observations, masks = batch.observe(), batch.action_mask()
    calls = -(-STEPS_A_CALL // len(batch))

    def play() -> int:
        for _ in range(calls):
            batch.action_mask(out=masks)
            batch.observe(out=observations)
            batch.step(batch.random_actions())
            batch.reset(batch.done)
        return calls * len(batch)

    batch.step(batch.random_actions())
    return play


def aec_workload(env: Any) -> Workload:
    """PettingZoo's usual loop over one whole game, for any AEC env with action masks."""

    def play() -> int:
        steps = 0
        env.reset()
        for agent in env.agent_iter():
            observation, _, terminated, truncated, _ = env.last()
            if terminated or truncated:
                env.step(None)
            else:
                env.step(env.action_space(agent).sample(observation["action_mask"]))
                steps += 1
        return steps

    env.reset(seed=0)
    play()
    return play


def rates(
    workloads: Mapping[Key, Workload],
    seconds: float,
    runs: int,
    clock: Callable[[], float] = time.perf_counter,
) -> dict[Key, Rate]:
    """Time the workloads in turn, `runs` times over, so that a slow spell falls on all alike.

    Each gets about `seconds` in all. One more run comes first and is not counted: games that have
    just begun are cheaper to play than the usual mixture.
    """
    measured: dict[Key, list[float]] = {key: [] for key in workloads}
    for _ in range(runs + 1):
        for key, play in workloads.items():
            steps, start, elapsed = 0, clock(), 0.0
            while elapsed < seconds / (runs + 1):
                steps += play()
                elapsed = clock() - start
            measured[key].append(steps / elapsed)
    counted = {key: values[1:] for key, values in measured.items()}
    return {key: Rate(statistics.median(v), min(v), max(v)) for key, v in counted.items()}


def machine() -> dict[str, Any]:
    """What a figure was measured on."""
    return {
        "processor": _processor(),
        "cores": usable_cores(),
        "system": f"{platform.system()} {platform.machine()}",
        "python": platform.python_version(),
        "zodiac_env": __version__,
        **{name: version(name) for name in ("numpy", "numba", "pettingzoo")},
    }


def _processor() -> str:
    if os.access("/proc/cpuinfo", os.R_OK):
        for line in Path("/proc/cpuinfo").read_text().splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()


def short(number: float) -> str:
    """Three significant figures, such as 9.42M or 312k."""
    rounded = float(f"{number:.3g}")
    for size, letter in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if rounded >= size:
            return f"{rounded / size:g}{letter}"
    return f"{rounded:g}"
