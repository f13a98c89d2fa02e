"""Lets NumPy run rules over many games, by showing each field of their records as an array."""

import functools
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

INT64 = np.dtype(np.int64)
FEW = 512  # games whose records stay in the processor's cache


class Columns:
    """A state array. Reading a field copies it out of the records, and assigning copies it in.

    What it reads it keeps until a rule writes there, so use it for one call and no longer.
    """

    def __new__(cls, state: np.ndarray) -> "Columns":
        # As plain bytes, since NumPy copies and checks records field by field.
        records = np.ndarray(state.shape, _bytes(state.itemsize), state)
        return _with_fields(state.dtype)._over(records)

    @classmethod
    def _over(cls, records: np.ndarray) -> "Columns":
        games = object.__new__(cls)
        games._records, games._fields, games._starts = records, {}, {}
        return games

    _records: np.ndarray
    _fields: dict[str, "_Field"]
    _starts: dict[int, np.ndarray]

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...

    def __len__(self) -> int:
        return len(self._records)

    def take(self, rows: np.ndarray) -> "Columns":
        """Copies of these games, whose fields then lie close together."""
        return self._over(self._records.take(rows))

    def put(self, rows: np.ndarray, games: "Columns") -> None:
        """Copy back what `take` gave."""
        self._records.put(rows, games._records)
        for name, field in games._fields.items():
            if field.written:
                (self._fields.get(name) or self._open(field.place)).forget()

    def _open(self, place: "_Place") -> "_Field":
        field = self._fields[place.name] = _Field(self._records, place, self._starts)
        return field


class _Place(NamedTuple):
    """Where a field lies in a record."""

    name: str
    offset: int
    item: np.dtype
    items: int
    read_as: np.dtype


@functools.cache
def _bytes(size: int) -> np.dtype:
    return np.dtype(f"V{size}")


@functools.cache
def _with_fields(record: np.dtype) -> type[Columns]:
    def attribute(name: str, kind: np.dtype, offset: int) -> property:
        # Compiled arithmetic widens small integers to 64 bits, so this must too.
        read_as = INT64 if kind.base.kind == "i" else kind.base
        place = _Place(name, offset, kind.base, kind.itemsize // kind.base.itemsize, read_as)

        def field(games: Columns) -> _Field:
            return games._fields.get(name) or games._open(place)

        def read(games: Columns) -> np.ndarray:
            return field(games)[0]

        def write(games: Columns, value: Any) -> None:
            field(games)[0] = value

        return property(field) if kind.shape else property(read, write)

    fields: Any = record.fields or {}
    return type(
        "Columns", (Columns,), {name: attribute(name, *fields[name][:2]) for name in fields}
    )


class _Field:
    """A field of many games, indexed by one integer or by one for each game."""

    __slots__ = ("known", "memory", "place", "records", "starts", "table", "written")

    def __init__(self, records: np.ndarray, place: _Place, starts: dict[int, np.ndarray]) -> None:
        self.records, self.place, self.starts = records, place, starts
        _, offset, item, items, _ = place
        strides = item.itemsize, records.itemsize
        self.table = np.ndarray((items, len(records)), item, records, offset, strides)
        self.memory: np.ndarray | None = None
        self.known: dict[int, np.ndarray] = {}
        self.written = False

    def forget(self) -> None:
        self.known.clear()
        self.written = True

    def __getitem__(self, index: Any) -> np.ndarray:
        if type(index) is np.ndarray:
            memory, places = self._find(index)
            return memory.take(places).astype(self.place.read_as, copy=False)
        known = self.known.get(index)
        if known is None:
            column = self.table[index]
            known = self.known[index] = column.copy() if len(column) > FEW else column
        return known.astype(self.place.read_as)

    def __setitem__(self, index: Any, value: Any) -> None:
        self.written = True
        if type(index) is np.ndarray:
            self.known.clear()
            memory, places = self._find(index)
            memory[places] = np.asarray(value).astype(memory.dtype, copy=False)
        else:
            self.known.pop(index, None)
            self.table[index] = value

    def whole(self) -> np.ndarray:
        """(items, games), as stored."""
        return self.table.copy()

    def fill(self, values: np.ndarray) -> None:
        """Set (items, games) at once."""
        self.forget()
        self.table[...] = values

    def clear(self) -> None:
        self.forget()
        records, whole = self.records, _bytes(self.place.items * self.place.item.itemsize)
        fields = np.ndarray(records.shape, whole, records, self.place.offset, records.strides)
        fields[:] = np.zeros(1, whole)

    def four(self, group: Any) -> tuple[np.ndarray, ...]:
        """Gathers a word at a time, which is several items."""
        if type(group) is not np.ndarray:
            return tuple(self[4 * group + k] for k in range(4))
        _, offset, item, _, read_as = self.place
        size = min(8, 4 * item.itemsize)
        words, per_word = 4 * item.itemsize // size, size // item.itemsize
        memory = np.ndarray(
            (self.records.nbytes - offset) // size, _bytes(size), self.records, offset
        )
        places = self._starts(size) + (words * group if words > 1 else group)
        gathered = [memory[word:].take(places).view(item) for word in range(words)]
        return tuple(
            items[k::per_word].astype(read_as) for items in gathered for k in range(per_word)
        )

    def _find(self, index: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The records from this field on, as items of its type, and where those wanted are."""
        if self.memory is None:
            self.memory = np.frombuffer(self.records, self.place.item, -1, self.place.offset)
        return self.memory, self._starts(self.memory.itemsize) + index

    def _starts(self, size: int) -> np.ndarray:
        """Where each record begins, counted in items of this size."""
        starts = self.starts.get(size)
        if starts is None:
            records = self.records
            starts = self.starts[size] = np.arange(
                0, records.nbytes // size, records.itemsize // size
            )
        return starts


def constants(setup: np.ndarray) -> Any:
    """A setup record whose fields are attributes, as they are in compiled code."""
    fields = {name: setup[name][0] for name in setup.dtype.names or ()}
    return SimpleNamespace(**{name: v if v.ndim else v.item() for name, v in fields.items()})
