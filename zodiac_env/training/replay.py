"""The replay buffer: the latest positions of self-play, from which batches are drawn."""

import zlib
from dataclasses import dataclass, field

import numpy as np

from zodiac_env.support.archive import Arrays

BLOCK = 2**14  # rows that are packed at a time, so that saving needs little memory


@dataclass(frozen=True)
class ReplayBuffer:
    """Adding gives a new one in the same rings, and leaves this one whole for a checkpoint."""

    rings: Arrays = field(default_factory=dict)
    size: int = 0
    added: int = 0

    def add(self, examples: Arrays, keep: int, most: int) -> "ReplayBuffer":
        """Then `keep` the latest. The rings grow as needed, towards the `most` ever kept."""
        if self.size and _layout(self.rings) != _layout(examples):  # the config has been edited
            return ReplayBuffer().add(examples, keep, most)
        count, rings = len(examples["values"]), self.rings
        if (needed := self.size + count) > len(rings.get("values", ())):
            room = max(needed, min(4 * needed, most + 2 * count))
            rings = {
                k: np.zeros((room, *rows.shape[1:]), rows.dtype) for k, rows in examples.items()
            }
            for ages in self._blocks():
                _put(rings, self.added - 1 - ages, self._rows(ages))
        _put(rings, self.added + np.arange(count), examples)
        return ReplayBuffer(rings, min(needed, keep, most), self.added + count)

    def sample(self, count: int, rng: np.random.Generator) -> Arrays:
        """In the order of their signs, which suits a network with weights for each."""
        ages = rng.integers(self.size, size=count)
        if "signs" in self.rings:
            ages = ages[
                self.rings["signs"][self._places(ages)].view(np.uint8).argsort(kind="stable")
            ]
        return self._rows(ages)

    def packed(self) -> Arrays:
        """Each ring's bytes deflated, oldest first, and an empty array of its type."""
        packers = {key: zlib.compressobj(1) for key in self.rings}
        data = {key: bytearray() for key in self.rings}
        for ages in self._blocks():
            for key, rows in self._rows(ages).items():
                data[key] += packers[key].compress(rows.tobytes())
        whole = {k: np.frombuffer(data[k] + packers[k].flush(), np.uint8) for k in self.rings}
        return whole | {f"{key}/type": ring[:0] for key, ring in self.rings.items()}

    @classmethod
    def unpacked(cls, packed: Arrays) -> "ReplayBuffer":
        rings = {}
        for key in (key for key in packed if not key.endswith("/type")):
            like, data = packed[f"{key}/type"], bytearray(zlib.decompress(packed[key].tobytes()))
            rings[key] = np.frombuffer(data, like.dtype).reshape(-1, *like.shape[1:])
        [size] = {len(ring) for ring in rings.values()} or {0}
        return cls(rings, size, size)

    def _blocks(self) -> list[np.ndarray]:
        return np.split(np.arange(self.size)[::-1], range(BLOCK, self.size, BLOCK)) * (
            self.size > 0
        )

    def _places(self, ages: np.ndarray) -> np.ndarray:
        return (self.added - 1 - ages) % len(self.rings["values"])

    def _rows(self, ages: np.ndarray) -> Arrays:
        places = self._places(ages)
        return {key: ring.take(places, axis=0) for key, ring in self.rings.items()}


def _put(rings: Arrays, places: np.ndarray, examples: Arrays) -> None:
    for key, ring in rings.items():
        ring[places % len(ring)] = examples[key]


def _layout(arrays: Arrays) -> dict[str, tuple[int, ...]]:
    return {key: rows.shape[1:] for key, rows in arrays.items()}
