"""Lets NumPy run rules over many games: state fields as arrays, and rows of bytes to write to."""

import functools
from typing import Any, NamedTuple

import numpy as np

BLOCK = 1024  # games whose unpacked rows fit in the processor's cache
INT64 = np.dtype(np.int64)


class Games:
    """Some rows of a state array. Reading a field gathers it, and assigning to it scatters.

    What it gathers it keeps until a rule writes there, so use it for one call and no longer.
    """

    _memory: np.ndarray  # the state as bytes
    _layout: dict[str, tuple[int, np.dtype, int, np.dtype, bool]]
    _games: int
    _rows: np.ndarray | None  # None for all of them
    _stores: dict[str, "_Store"]  # shared with its subsets
    _fields: dict[str, "_Field"]
    _starts: dict[int, np.ndarray]

    def __init__(self, state: np.ndarray) -> None:
        self.__dict__.update(_memory=state.view(np.uint8), _layout=_layout(state.dtype), _stores={})
        self.__dict__.update(_games=len(state), _rows=None, _fields={}, _starts={})

    def subset(self, chosen: np.ndarray) -> "Games":
        games = object.__new__(Games)
        rows = chosen if self._rows is None else self._rows.take(chosen)
        games.__dict__.update(_memory=self._memory, _layout=self._layout, _stores=self._stores)
        games.__dict__.update(_games=len(rows), _rows=rows, _fields={}, _starts={})
        return games

    def __len__(self) -> int:
        return self._games

    def _field(self, name: str) -> "_Field":
        if name not in self._stores:
            if name not in self._layout:
                raise AttributeError(name)
            offset, item, step, read_as, is_array = self._layout[name]
            flat = self._memory[offset:].view(item)
            self._stores[name] = _Store(flat, step, read_as, is_array, {})
        field = self._fields[name] = _Field(self._stores[name], self._rows, self._starts)
        return field

    def __getattr__(self, name: str) -> Any:
        field = self._fields.get(name) or self._field(name)
        if not field.is_array:
            return field[0]
        self.__dict__[name] = field  # found at once from now on
        return field

    def __setattr__(self, name: str, value: Any) -> None:
        (self._fields.get(name) or self._field(name))[0] = value


class _Store(NamedTuple):
    flat: np.ndarray  # the state's memory from a field's first item on, as items of its type
    step: int  # items from one game to the next
    read_as: np.dtype
    is_array: bool
    gathered: dict[int, dict[object, np.ndarray]]  # by index, then by who asked


@functools.cache
def _layout(record: np.dtype) -> dict[str, tuple[int, np.dtype, int, np.dtype, bool]]:
    """By field: its offset, the type of its items, and a `_Store`'s constants."""
    layout = {}
    for name, (kind, offset, *_) in (record.fields or {}).items():
        item = kind.base
        # Compiled arithmetic widens small integers to 64 bits, so this must too.
        read_as = INT64 if item.kind == "i" else item
        layout[name] = offset, item, record.itemsize // item.itemsize, read_as, bool(kind.shape)
    return layout


class _Field:
    """A field of many games, indexed by one integer or by one for each game."""

    __slots__ = ("flat", "gathered", "is_array", "key", "known_starts", "read_as", "rows", "step")

    def __init__(
        self, store: _Store, rows: np.ndarray | None, known_starts: dict[int, np.ndarray]
    ) -> None:
        self.flat, self.step, self.read_as, self.is_array, self.gathered = store
        self.rows, self.known_starts, self.key = rows, known_starts, object()

    def starts(self) -> np.ndarray:
        """Where each game's field begins in `flat`."""
        if self.step not in self.known_starts:
            self.known_starts[self.step] = (
                np.arange(0, len(self.flat), self.step)
                if self.rows is None
                else self.rows * self.step
            )
        return self.known_starts[self.step]

    def __getitem__(self, index: Any) -> np.ndarray:
        if type(index) is np.ndarray:
            return self.flat.take(self.starts() + index).astype(self.read_as, copy=False)
        by_rows = self.gathered.setdefault(index, {})
        values = by_rows.get(self.key)
        if values is None:
            values = by_rows[self.key] = (
                self.flat[index :: self.step].copy()
                if self.rows is None
                else self.flat[index:].take(self.starts())
            )
        return values.astype(self.read_as)

    def __setitem__(self, index: Any, value: Any) -> None:
        if type(value) is np.ndarray:
            value = value.astype(self.flat.dtype, copy=False)
        if type(index) is np.ndarray:
            self.gathered.clear()
            self.flat[self.starts() + index] = value
            return
        self.gathered.pop(index, None)
        if self.rows is None:
            self.flat[index :: self.step] = value
        else:
            self.flat[index:][self.starts()] = value


class Rows:
    """Gathers a row for each game in packed words: its bits first, and its bytes after them."""

    def __init__(self, size: int) -> None:
        self._bits: dict[int, np.ndarray] = {}
        self._bytes: dict[int, np.ndarray] = {}
        self._first_byte = size

    def put_bits(self, at: int, bits: Any, width: int) -> None:
        _pack(self._bits, at, bits, width)

    def put_bytes(self, at: int, packed: Any, width: int) -> None:
        self._first_byte = min(self._first_byte, at)
        _pack(self._bytes, 8 * at, packed, 8 * width)

    def copy_to(self, out: np.ndarray) -> None:
        (games, size), split = out.shape, self._first_byte
        unpack(_side_by_side(self._bits, games, range(-(-split // 64))), out[:, :split])
        tail = _side_by_side(self._bytes, games, range(split // 8, -(-size // 8)))
        if split < size:
            _whole_rows(out[:, split:])[:] = _whole_rows(tail[:, split % 8 :][:, : size - split])


def unpack(packed: np.ndarray, out: np.ndarray) -> None:
    """Fill each row of `out` with the first bits of a row of bytes, as bytes of 0 or 1."""
    for start in range(0, len(out), BLOCK):
        rows = _whole_rows(packed[start : start + BLOCK])
        bits = np.unpackbits(np.ascontiguousarray(rows).view(np.uint8), bitorder="little")
        out[start : start + BLOCK] = bits.reshape(len(rows), -1)[:, : out.shape[1]]


def _whole_rows(table: np.ndarray) -> np.ndarray:
    """Each row as one item, since NumPy is slow to copy short rows item by item."""
    return table.view(f"V{table.shape[1] * table.itemsize}")[:, 0]


def _pack(words: dict[int, np.ndarray], at: int, value: Any, width: int) -> None:
    word, offset = divmod(int(at), 64)
    bits: np.ndarray = np.asarray(value, np.int64).view(np.uint64)
    if width < 64:
        bits = bits & (1 << width) - 1
    low = bits << offset if offset else bits
    words[word] = words[word] | low if word in words else low
    if offset + width > 64:
        high = bits >> (64 - offset)
        words[word + 1] = words[word + 1] | high if word + 1 in words else high


def _side_by_side(words: dict[int, np.ndarray], games: int, wanted: range) -> np.ndarray:
    table = np.empty((games, len(wanted)), np.uint64)
    for column, word in enumerate(wanted):
        table[:, column] = words.get(word, 0)
    return table.view(np.uint8)
