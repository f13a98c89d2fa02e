"""The latest positions of self-play, which batches are drawn from."""

import numpy as np

from zodiac_env.support.archive import Arrays

RECENT_SHARE = 0.25  # of all positions so far: early play improves too fast to keep for long


class Window:
    """A ring of fixed size, so memory stays flat. It is not saved: a resumed run refills it."""

    def __init__(self, size: int) -> None:
        self._size, self._added, self._latest = size, 0, 0
        self._rings: Arrays = {}

    def add(self, examples: Arrays) -> None:
        self._latest = count = len(examples["values"])
        places = np.arange(self._added, self._added + count) % self._size
        for key, rows in examples.items():
            if key not in self._rings:
                self._rings[key] = np.zeros((self._size, *rows.shape[1:]), rows.dtype)
            self._rings[key][places] = rows
        self._added += count

    def sample(self, count: int, steps_so_far: int, rng: np.random.Generator) -> Arrays:
        recent = max(self._latest, int(RECENT_SHARE * steps_so_far))
        ages = rng.integers(min(recent, self._added, self._size), size=count)
        places = (self._added - 1 - ages) % self._size
        return {key: ring.take(places, axis=0) for key, ring in self._rings.items()}
