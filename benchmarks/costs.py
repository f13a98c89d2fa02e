"""What the package costs besides time per step: starting up, and memory."""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from zodiac_env import make_batch, timing
from zodiac_env.registry import GAMES

MANY_GAMES = 1_000_000
SOAK_GAMES, SOAK_STEPS = 8192, 100_000_000
STARTING = """
import sys, time
start = time.process_time()
import zodiac_env
imported = time.process_time()
batch = zodiac_env.make_batch(sys.argv[1], 8)
batch.observe(), batch.action_mask(), batch.step(batch.random_actions())
print(imported - start, time.process_time() - imported)
"""


def start_up() -> dict[str, Any]:
    """Seconds in new processes. Each game's first has an empty cache."""
    figures = {}
    with tempfile.TemporaryDirectory() as cache:
        settings = {**os.environ, "NUMBA_CACHE_DIR": cache}
        for game in GAMES:
            command = [sys.executable, "-c", STARTING, game]
            runs = [
                subprocess.run(command, env=settings, capture_output=True, check=True).stdout
                for _ in range(3)
            ]
            imports, steps = zip(*(map(float, run.split()) for run in runs), strict=True)
            figures[game] = {
                "import": statistics.median(imports),
                "first_step_compiling": steps[0],
                "first_step": statistics.median(steps[1:]),
            }
    return figures


def _resident_bytes() -> int:
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize()


def memory() -> dict[str, Any]:
    """The process's resident memory, so that what compiled code allocates counts too."""
    figures = {}
    for game in GAMES:
        play = timing.batch_workload(make_batch(game, SOAK_GAMES, seed=0))
        steps = play()
        before = _resident_bytes()
        while steps < SOAK_STEPS:
            steps += play()
        soaked = _resident_bytes()
        many = timing.batch_workload(make_batch(game, MANY_GAMES, seed=0))
        many()
        figures[game] = {
            "growth": soaked - before,
            "bytes_a_game": (_resident_bytes() - soaked) / MANY_GAMES,
        }
        del many
    return figures
