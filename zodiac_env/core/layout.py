"""The named parts of an observation, and their scaling to floats."""

from collections import namedtuple
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np


class Part(NamedTuple):
    name: str
    size: int
    high: int = 1  # the largest byte it can hold; parts that are bits come first
    unit: float = 1  # as a float, a byte is (byte - zero) / unit
    zero: int = 0


class Layout:
    def __init__(self, *parts: Part, signs: str = "signs") -> None:
        self.parts = parts
        sizes = [part.size for part in parts]
        starts = np.cumsum([0, *sizes]).tolist()
        self.size: int = starts.pop()
        self.slices = {p.name: slice(at, at + p.size) for p, at in zip(parts, starts, strict=True)}
        # Twelve numbers, if the game has them. That of the seat's own sign is 1 or more as a float.
        self.own_sign = range(self.size)[self.slices.get(signs, slice(0))][:12]
        # A named tuple, since compiled code takes its fields as constants.
        self.starts: Any = namedtuple("Starts", list(self.slices))(*starts)
        self.high = np.repeat([part.high for part in parts], sizes).astype(np.uint8)
        self._zero = np.repeat([part.zero for part in parts], sizes).astype(np.float32)
        self._scale = np.repeat([1 / part.unit for part in parts], sizes).astype(np.float32)

    def floats(self, observations: np.ndarray) -> np.ndarray:
        """Bytes as float32 of about unit scale, which is what networks are given."""
        values = observations.astype(np.float32)
        values -= self._zero
        values *= self._scale
        return values

    @cached_property
    def affine(self) -> tuple[np.ndarray, np.ndarray]:
        """`floats` of a byte is the first plus the second times it, for code that scales itself."""
        zero, one = self.floats(np.repeat([[0], [1]], self.size, axis=1))
        return zero, one - zero

    def integers(self, values: np.ndarray) -> np.ndarray:
        """The bytes that `floats` was given, as int16. Any input gives bytes within their range."""
        exact = values / self._scale + (self._zero + 0.5)
        return np.fmin(np.fmax(exact, 0, out=exact), self.high, out=exact).astype(np.int16)
