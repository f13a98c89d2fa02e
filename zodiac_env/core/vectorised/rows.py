"""Lets NumPy write a row of bytes for each of many games, from packed words."""

import functools
from typing import Any

import numpy as np

BLOCK = 1024  # games whose unpacked rows fit in the processor's cache


class Rows:
    """Fills a table whose rows have their bits first, and their bytes after them."""

    def __init__(self, out: np.ndarray) -> None:
        self._out = out
        self._first_byte = out.shape[1]
        self._bits: dict[int, np.ndarray] = {}
        self._bytes: list[tuple[int, np.ndarray, int]] = []
        self._constants: dict[int, tuple[int, bytes]] = {}  # runs alike in all games, by their ends

    def put_bits(self, at: int, value: Any, width: int) -> None:
        words, (word, offset) = self._bits, divmod(int(at), 64)
        bits: np.ndarray = np.asarray(value, np.int64).view(np.uint64)
        if width < 64:
            bits = bits & (1 << width) - 1
        low = bits << offset if offset else bits
        words[word] = words[word] | low if word in words else low
        if offset + width > 64:
            high = bits >> (64 - offset)
            words[word + 1] = words[word + 1] | high if word + 1 in words else high

    def put_bytes(self, at: int, packed: Any, width: int) -> None:
        self._first_byte = min(self._first_byte, at)
        if type(packed) is np.ndarray:
            self._bytes.append((at, packed, width))
        else:
            start, run = self._constants.pop(at, (at, b""))
            self._constants[at + width] = start, run + np.int64(packed).tobytes()[:width]

    def finish(self) -> None:
        out = self._out
        words = np.empty((len(out), -(-self._first_byte // 64)), np.uint64)
        for word in range(words.shape[1]):
            words[:, word] = self._bits.get(word, 0)
        unpack(words, out[:, : self._first_byte])
        for start, run in self._constants.values():
            item = np.frombuffer(run, f"V{len(run)}")
            self._column(start, item.dtype)[:] = item
        for at, packed, width in self._bytes:
            for start, integer in _pieces(width):
                self._column(at + start, integer)[:] = packed >> 8 * start if start else packed

    def _column(self, at: int, item: np.dtype) -> np.ndarray:
        return self._out[:, at : at + item.itemsize].view(item)[:, 0]


@functools.cache
def _pieces(width: int) -> list[tuple[int, np.dtype]]:
    """Some bytes as the fewest whole integers, and where each begins."""
    sizes = [size for size in (8, 4, 2, 1) if width & size]
    return [(sum(sizes[:k]), np.dtype(f"i{size}")) for k, size in enumerate(sizes)]


def unpack(words: np.ndarray, out: np.ndarray) -> None:
    """Fill each row of `out` with the first bits of a row of words, as bytes of 0 or 1."""
    packed, count = words.view(np.uint8), out.shape[1]
    for start in range(0, len(out), BLOCK):
        block = slice(start, start + BLOCK)
        out[block] = np.unpackbits(packed[block], axis=1, count=count, bitorder="little")
