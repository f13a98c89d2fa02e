"""A row of bytes that a traced rule writes, such as an observation."""

import functools
from collections.abc import Iterator, Sequence
from typing import Any

import jax.numpy as jnp
import numpy as np

from zodiac_env.core.traced.graph import Lane, Node, node
from zodiac_env.core.traced.program import kept
from zodiac_env.core.traced.words import Word, word

Source = tuple[Word, int, int]  # a word, and the first and the number of its bits
NOTHING: Source = word(0), 0, 1
FEW_BYTES = 4
FUSED_STACK = 8  # XLA's CPU compiler fuses a stack of so few into its neighbours, and is then slow


class Row:
    """`out`: it notes where each byte comes from, and what is written later counts."""

    def __init__(self, size: int) -> None:
        self._sources: list[Source] = [NOTHING] * size

    def put_bits(self, at: int, bits: Any, width: int) -> None:
        self._put(at, word(bits), width, 1)

    def put_bytes(self, at: int, packed: Any, width: int) -> None:
        self._put(at, word(packed), width, 8)

    def _put(self, at: int, value: Word, width: int, size: int) -> None:
        for k in range(min(width, len(self._sources) - at)):
            self._sources[at + k] = value, k * size, size

    def finish(self) -> Node:
        """The uint8 array. The bits that come first are unpacked from whole lanes.

        One gather would be simpler, but under `vmap` XLA transposes its result, which is slow.
        """
        sources = self._sources
        bits = [*(size for _, _, size in sources), 8].index(8)
        if len(sources) - bits <= FEW_BYTES:
            return _in_one_piece(sources, bits)
        whole = bits // 32 * 32
        pieces = [_unpacked(sources[:whole])] if whole else []
        return node(lambda *arrays: jnp.concatenate(arrays), *pieces, *_pieces(sources[whole:]))


def _in_one_piece(sources: list[Source], bits: int) -> Node:
    """XLA fuses this with what reads it, whereas pieces are each stored, and then joined."""
    row = _unpacked(sources[:bits] + [NOTHING] * (len(sources) - bits))
    for place, (value, at, size) in enumerate(sources[bits:], bits):
        here = np.arange(len(sources)) == place
        row = node(functools.partial(_with_byte, here), row, (value >> at & 2**size - 1).lo)
    return row


def _with_byte(here: np.ndarray, row: Any, lane: Any) -> Any:
    return jnp.where(here, kept(lane).astype(np.uint8), row)


def _unpacked(bits: list[Source]) -> Node:
    lanes = (_packed(bits[first : first + 32]) for first in range(0, len(bits), 32))
    return node(functools.partial(_unpack, len(bits)), *lanes)


def _packed(bits: list[Source]) -> Lane:
    runs: dict[tuple[int, int], tuple[Word, int]] = {}  # neighbours in a word move together
    for k, (value, at, _) in enumerate(bits):
        key = id(value), at - k
        runs[key] = value, runs.get(key, (value, 0))[1] | 1 << k
    packed = word(0)
    for (_, shift), (value, mask) in runs.items():
        packed |= (value >> shift if shift >= 0 else value << -shift) & mask
    return packed.lo


def _unpack(count: int, *lanes: Any) -> Any:
    if len(lanes) > FUSED_STACK:
        words = jnp.stack(lanes)
    else:
        words = kept(_selected(np.arange(len(lanes), dtype=np.int32), lanes, np.int32(0)))
    places = np.arange(32, dtype=np.int32)[None]
    return (words[:, None] >> places & 1).astype(np.uint8).ravel()[:count]


def _pieces(sources: list[Source]) -> Iterator[Node]:
    """In each, a byte selects among a few lanes, which is quicker than a gather."""
    lanes: dict[Node, int] = {}
    table: list[tuple[int, ...]] = []  # a byte's lane or else its constant, its shift and its mask
    read = [value.lo if at < 32 else value.hi for value, at, _ in sources]
    for k, (lane, (_, at, size)) in enumerate(zip(read, sources, strict=True), 1):
        which = (lanes.setdefault(lane, len(lanes)), 0) if isinstance(lane, Node) else (-1, lane)
        table.append((*which, at % 32, 2**size - 1))
        more = (isinstance(later, Node) and later not in lanes for later in read[k : k + 32])
        if k == len(sources) or (k % 32 == 0 and any(more)):
            yield node(functools.partial(_piece, np.array(table, np.int32).T), *lanes)
            lanes, table = {}, []


def _piece(table: np.ndarray, *lanes: Any) -> Any:
    which, constants, shifts, masks = table
    return (_selected(which, lanes, constants) >> shifts & masks).astype(np.uint8)


def _selected(which: np.ndarray, lanes: Sequence[Any], values: Any) -> Any:
    for k, lane in enumerate(lanes):
        values = jnp.where(which == k, kept(lane), values)
    return values
