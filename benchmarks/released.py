"""An agent of another checkout, such as an earlier release, which plays in a process of its own.

That process runs this file, and uses only what the releases have in common.
"""

import os
import pickle
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np


class Released:
    def __init__(self, checkout: str, name: str) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", __file__, name],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": str(Path(checkout).resolve()), "OMP_NUM_THREADS": "1"},
        )

    def choose(
        self, game: str, options: dict[str, Any], states: np.ndarray, keys: np.ndarray
    ) -> Any:
        """The actions, and the CPU seconds that they took."""
        assert self._process.stdin and self._process.stdout
        pickle.dump((game, options, states, keys), self._process.stdin)
        self._process.stdin.flush()
        return pickle.load(self._process.stdout)


def _serve(name: str) -> None:
    from zodiac_env import load_agent, make_batch

    agent = load_agent(name)
    while sys.stdin.buffer.peek():  # type: ignore[union-attr]
        game, options, states, keys = pickle.load(sys.stdin.buffer)
        batch = make_batch(game, len(states), **options)
        batch.raw[:] = states
        began = time.process_time()
        actions = agent.choose(batch, np.arange(len(batch)), keys)
        pickle.dump((actions, time.process_time() - began), sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve(sys.argv[1])
