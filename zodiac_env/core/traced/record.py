"""A game's state while a rule is traced."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from zodiac_env.core.traced.graph import ALL, SIGN, Lane, node
from zodiac_env.core.traced.words import (
    LEAST,
    MOST,
    Real,
    Word,
    boolean,
    choose,
    real,
    truth,
    word,
)
from zodiac_env.support.errors import ZodiacError

Slots = dict[tuple[str, int], Any]  # by field and index


class Record:
    """`g`: a record's bytes come as lanes, and each item of each field is then a symbol."""

    _slots: Slots  # private, since a field may have any other name
    _dtype: np.dtype

    def __init__(self, dtype: np.dtype, lanes: Sequence[Lane]) -> None:
        slots = {key: _read(lanes, at, item) for key, at, item in _items(dtype)}
        vars(self).update(_dtype=dtype, _slots=slots, _lanes=lanes, _read=dict(slots))

    def __getattr__(self, name: str) -> Any:
        if name not in (self._dtype.names or ()):
            raise AttributeError(f"the state has no field {name!r}")
        return Field(self, name) if self._dtype[name].shape else self._slots[name, 0]

    def __setattr__(self, name: str, value: Any) -> None:
        Field(self, name)[0] = value

    def lanes(self) -> list[Lane]:
        """The record's bytes as they are now."""
        words = [Word(lane, 0, 0, ALL) for lane in self._lanes]
        for key, at, item in _items(self._dtype):
            value, first, shift = self._slots[key], at // 4, at % 4 * 8
            if value is self._read[key]:
                continue
            if item.kind == "f":
                words[first] = Word(node("bits", value.lane), 0, 0, ALL)
            elif item.itemsize == 8:
                words[first : first + 2] = value, value >> 32
            else:
                mask = (1 << 8 * item.itemsize) - 1
                words[first] = words[first] & ~(mask << shift) | (value & mask) << shift
        return [value.lo for value in words]


def _items(dtype: np.dtype) -> Iterator[tuple[tuple[str, int], int, np.dtype]]:
    fields: Any = dtype.fields
    for name, (kind, offset) in fields.items():
        if kind.base.kind not in "biu" and kind.base != np.float32:
            raise ZodiacError(f"under JAX the field {name} must hold integers, bools or float32")
        for index, at in enumerate(range(offset, offset + kind.itemsize, kind.base.itemsize)):
            yield (name, index), at, kind.base


def _read(lanes: Sequence[Lane], at: int, item: np.dtype) -> Any:
    lane = lanes[at // 4]
    if item.kind == "f":
        return Real(node("from_bits", lane))
    if item.itemsize == 8:
        return Word(lane, lanes[at // 4 + 1], LEAST, MOST)
    bits = Word(lane, 0, SIGN, ~SIGN) >> at % 4 * 8
    return truth((bits & 1).lo) if item.kind == "b" else stored(bits, item)


def stored(value: Any, item: np.dtype) -> Any:
    """What is read back from a field of this type."""
    if item.kind in "bf":
        return boolean(value) if item.kind == "b" else real(value)
    value, limits = word(value) + 0, np.iinfo(item)
    if item.itemsize == 8 or value.within(limits.min, limits.max):
        return value
    return (value - limits.min & limits.max - limits.min) + limits.min


class Field:
    """A field of several items. An index that is not known selects among those that it may be."""

    def __init__(self, g: Record, name: str) -> None:
        self._slots, self._name, self._item = g._slots, name, g._dtype[name].base
        self._count = g._dtype[name].itemsize // self._item.itemsize

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Any]:
        return (self[index] for index in range(self._count))

    def _places(self, index: Any) -> Sequence[int]:
        if isinstance(index, Word):
            return index.candidates(self._count) or [0]
        return [range(self._count)[index]]

    def __getitem__(self, index: Any) -> Any:
        first, *others = self._places(index)
        value = self._slots[self._name, first]
        for place in others:
            value = choose(index == place, self._slots[self._name, place], value)
        return value

    def __setitem__(self, index: Any, value: Any) -> None:
        value = stored(value, self._item)
        for place in self._places(index):
            here = index == place if isinstance(index, Word) else True
            self._slots[self._name, place] = choose(here, value, self._slots[self._name, place])
