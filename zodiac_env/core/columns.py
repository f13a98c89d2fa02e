"""Lets NumPy run rules over many games: state fields as arrays, and rows of bytes to write to."""

from typing import Any

import numpy as np


class Games:
    """Some rows of a state array. Reading a field gathers it, and assigning to it scatters."""

    _fields: dict[str, tuple[np.ndarray, bool]]
    _itemsize: int
    _rows: np.ndarray
    _starts: dict[int, np.ndarray]

    def __init__(self, state: np.ndarray) -> None:
        raw = state.view(np.uint8)
        fields = {
            name: (raw[offset:].view(kind.base), bool(kind.shape))
            for name, (kind, offset, *_) in (state.dtype.fields or {}).items()
        }
        rows = np.arange(len(state))
        self.__dict__.update(_fields=fields, _itemsize=state.itemsize, _rows=rows, _starts={})

    def subset(self, chosen: np.ndarray) -> "Games":
        games = object.__new__(Games)
        games.__dict__.update(self.__dict__, _rows=self._rows[chosen], _starts={})
        return games

    def __len__(self) -> int:
        return len(self._rows)

    def _column(self, flat: np.ndarray) -> "_Column":
        size = flat.itemsize
        if size not in self._starts:
            self._starts[size] = self._rows * (self._itemsize // size)
        return _Column(flat, self._starts[size])

    def __getattr__(self, name: str) -> Any:
        if name not in self._fields:
            raise AttributeError(name)
        flat, is_array = self._fields[name]
        column = self._column(flat)
        return column if is_array else column[0]

    def __setattr__(self, name: str, value: Any) -> None:
        self._column(self._fields[name][0])[0] = value


class _Column:
    """An array field of many games, indexed by one integer or by one for each game."""

    __slots__ = ("flat", "starts")

    def __init__(self, flat: np.ndarray, starts: np.ndarray) -> None:
        self.flat, self.starts = flat, starts

    def __getitem__(self, index: Any) -> np.ndarray:
        if type(index) is np.ndarray:
            values = self.flat.take(self.starts + index)
        else:
            values = self.flat[index:].take(self.starts)
        # Compiled arithmetic widens small integers to 64 bits, so this must too.
        return values.astype(np.int64, copy=False) if values.dtype.kind == "i" else values

    def __setitem__(self, index: Any, value: Any) -> None:
        if type(value) is np.ndarray:
            value = value.astype(self.flat.dtype, copy=False)
        if type(index) is np.ndarray:
            self.flat[self.starts + index] = value
        else:
            self.flat[index:][self.starts] = value


class Rows:
    """Gathers a row for each game in packed words: its bits first, and its bytes after them."""

    def __init__(self, games: int, size: int) -> None:
        self._bits = np.zeros((size // 64 + 1, games), np.uint64)
        self._bytes = np.zeros((size // 8 + 1, games), np.uint64)
        self._size = self._first_byte = size

    def put_bits(self, at: int, bits: Any, width: int) -> None:
        _pack(self._bits, at, bits, width)

    def put_bytes(self, at: int, packed: Any, width: int) -> None:
        self._first_byte = min(self._first_byte, at)
        _pack(self._bytes, 8 * at, packed, 8 * width)

    def copy_to(self, out: np.ndarray) -> None:
        split = self._first_byte
        bits = _row_major(self._bits[: split // 64 + 1])
        out[:, :split] = np.unpackbits(bits.ravel(), bitorder="little").reshape(len(out), -1)[
            :, :split
        ]
        tail = _row_major(self._bytes[split // 8 :])
        out[:, split:] = tail[:, split % 8 : split % 8 + self._size - split]


def _pack(words: np.ndarray, at: int, value: Any, width: int) -> None:
    word, offset = divmod(int(at), 64)
    bits = np.asarray(value, np.int64).view(np.uint64) & np.uint64((1 << width) - 1)
    words[word] |= bits << np.uint64(offset)
    if offset + width > 64:
        words[word + 1] |= bits >> np.uint64(64 - offset)


def _row_major(words: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(words.T).view(np.uint8)
