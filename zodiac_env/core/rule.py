"""The small language that rules are written in, so that one source serves every back end.

A rule is a function of integers and of `g`, a game's state. Numba compiles it for one game: `g`
is then a record and the integers are scalars. NumPy runs the same function over many games: `g`
is then a `columns.Columns` and the integers are arrays. So a rule never branches on a game's data
with `if`; it uses `where` and `when`. The bodies here are NumPy's, `compiled.intrinsics` has
Numba's, and `traced.primitives` has those that run a rule on symbols, for JAX.
"""

from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

import numpy as np

State: TypeAlias = Any  # one game's record, or many games' columns
Setup: TypeAlias = Any  # the record of constants that a batch's games share
Int: TypeAlias = Any  # an integer, or an int64 array with one for each game
Bool: TypeAlias = Any
Output: TypeAlias = Any  # where `write_bits` and `write_bytes` put a game's row of bytes

F = TypeVar("F", bound=Callable[..., Any])

# Numba takes half a second to import, so rules wait here until a kernel is first wanted.
compiled_bodies: dict[Callable[..., Any], Callable[..., Any]] = {}
always_inlined: set[Callable[..., Any]] = set()
groupings: dict[Callable[..., Any], Callable[..., Int]] = {}
GROUPS = 256

EACH_BYTE = 0x0101010101010101
TOP_BITS = EACH_BYTE << 7 & (1 << 56) - 1  # of all bytes but the last
_UP_TO_BIT = np.bitwise_count(np.arange(256) & ((2 << np.arange(7)) - 1)[:, None])
_NTH_IN_BYTE = (np.arange(64)[:, None, None] >= _UP_TO_BIT).sum(axis=1).ravel()  # at [n, byte]


def rule(function: F) -> F:
    """Make a function callable from compiled code. Python still calls it as it is."""
    compiled_bodies[function] = function
    return function


def inlined_rule(function: F) -> F:
    """A rule that is compiled into each caller, where its constant arguments can fold."""
    always_inlined.add(function)
    compiled_bodies.setdefault(function, function)
    return function


def uncounted_rule(function: F) -> F:
    """A rule that passes arrays on without counting references: it may not make or return one."""
    vars(function)["uncounted"] = True
    compiled_bodies.setdefault(function, function)
    return function


def uncounted_inlined_rule(function: F) -> F:
    return inlined_rule(uncounted_rule(function))


def compiled_as(scalar: Callable[..., Any]) -> Callable[[F], F]:
    """For the rare rule written twice: compiled code runs `scalar` in place of the NumPy body."""

    def register(function: F) -> F:
        compiled_bodies[function] = scalar
        return function

    return register


def grouped_by(group: Callable[..., Int]) -> Callable[[F], F]:
    """For a `play` that branches much: compiled batches play like games one after another.

    The processor then foresees the branches. `group(g, action)` is a rule, only compiled, that
    gives a number from 0 to `GROUPS - 1`. It bears on nothing but speed.
    """

    def register(function: F) -> F:
        groupings[function] = group
        return function

    return register


def where(condition: Bool, yes: Int, no: Int) -> Int:
    return np.where(condition, yes, no)


def anywhere(condition: Bool) -> Bool:
    """Whether it holds in any game: for loops, and to skip work that would change nothing."""
    return bool(np.count_nonzero(condition))


def when(condition: Bool, effect: Callable[..., None], g: State, *arguments: Any) -> None:
    """Run `effect(g, *arguments)` in the games where the condition holds."""
    chosen = condition.nonzero()[0]
    if chosen.size == condition.size:
        effect(g, *arguments)
    elif chosen.size:
        games = g.take(chosen)
        effect(games, *_chosen_rows(arguments, chosen))
        g.put(chosen, games)


def value_when(condition: Bool, function: Callable[..., Int], *arguments: Any) -> Int:
    """`function(*arguments)` where the condition holds and 0 elsewhere, worked out only there."""
    values = np.zeros(condition.shape, np.int64)
    chosen = condition.nonzero()[0]
    if chosen.size:
        values[chosen] = function(*_chosen_rows(arguments, chosen))
    return values


def _chosen_rows(arguments: tuple[Any, ...], chosen: np.ndarray) -> list[Any]:
    return [value.take(chosen) if type(value) is np.ndarray else value for value in arguments]


def lookup(table: np.ndarray, index: Int) -> Int:
    """`table[index]`, for an index that is never negative, which both back ends do faster."""
    return table.take(index)


def _four_of_one(field: Any, group: Int) -> tuple[Int, Int, Int, Int]:
    first = 4 * group
    return (
        lookup(field, first), lookup(field, first + 1),
        lookup(field, first + 2), lookup(field, first + 3),
    )  # fmt: skip


@inlined_rule
@compiled_as(_four_of_one)
def four(field: Any, group: Int) -> tuple[Int, ...]:
    """The four items of a state's field from `4 * group` on."""
    return field.four(group)


def _clipped_one(value: Int, low: int, high: int) -> Int:
    return min(max(value, low), high)


@inlined_rule
@compiled_as(_clipped_one)
def clipped(value: Int, low: int, high: int) -> Int:
    return np.minimum(np.maximum(value, low), high)


@inlined_rule
def scaled_byte(value: Int, scale: float, offset: float) -> Int:
    """`value * scale + offset` in float64, cut to a byte. The scale is above 0."""
    return clipped(np.int64(value * scale + offset), 0, 255)


def count_bits(bits: Int) -> Int:
    return np.bitwise_count(np.asarray(bits, np.int64).view(np.uint64)).astype(np.int64)


def lowest_bit(bits: Int) -> Int:
    """The index of the lowest set bit, or 64 if there is none."""
    return count_bits(~bits & (bits - 1))


@inlined_rule
def bit_at(bits: Int, index: Int) -> Int:
    """1 or 0."""
    return (bits >> index) & 1


@inlined_rule
def one_hot(index: Int) -> Int:
    """The bit at `index`, or no bit for -1."""
    return (1 << index + 1) >> 1


@inlined_rule
def without_lowest(bits: Int) -> Int:
    return bits & (bits - 1)


def write_bits(out: Output, at: Int, bits: Int, width: int) -> None:
    """Write `width` (a constant, at most 64) low bits as that many bytes of 0 or 1."""
    out.put_bits(at, bits, width)


def write_bytes(out: Output, at: Int, packed: Int, width: int) -> None:
    """Write `width` (a constant, at most 8) low bytes, the lowest first."""
    out.put_bytes(at, packed, width)


def nth_bit(bits: Int, n: Int) -> Int:
    """The index of the set bit that has `n` (under 64) set bits below it, or 63 if none has."""
    in_bytes = np.bitwise_count(bits.view(np.uint8)).view(np.int64)
    up_to_bytes = in_bytes * EACH_BYTE
    # A byte keeps its top bit if the bit wanted is in a later byte.
    later = ((n * EACH_BYTE | TOP_BITS) - up_to_bytes) & TOP_BITS
    shift = (np.bitwise_count(later.view(np.uint64)) * np.uint8(8)).astype(np.int64)
    rank = n - ((up_to_bytes << 8) >> shift & 255)
    return shift + _NTH_IN_BYTE.take(rank << 8 | bits >> shift & 255)


@rule
def nth_bit_by_halving(bits: Int, n: Int) -> Int:
    index = n * 0
    for width in (32, 16, 8, 4, 2, 1):
        index = index + width * (n >= count_bits(bits << (64 - width - index)))
    return index


def _within_one(board: Int, table: np.ndarray, row: Int) -> Int:
    bits = 0
    for k in range(table.shape[1]):
        bits |= (table[np.uint64(row), k] & ~board == 0) << k
    return bits


@inlined_rule
@compiled_as(_within_one)
def within(board: Int, table: np.ndarray, row: Int) -> Int:
    """A bit for each set of bits in a row of the table that the board has all of."""
    lacking = table.take(row, axis=0) & ~board.astype(table.dtype)[:, None]
    complete = np.zeros((len(board), 64), np.bool_)
    np.logical_not(lacking, out=complete[:, : table.shape[1]])
    return np.packbits(complete, bitorder="little").view(np.int64)


@rule
def allow(g: State, first: int, bits: Int, width: int) -> None:
    """Mark as legal, of the `width` actions from `first` on, those whose bit is set."""
    word, offset = first >> 6, first & 63
    g.legal[word] |= bits << offset
    if offset + width > 64:
        g.legal[word + 1] |= bits >> (64 - offset)


@rule
def is_legal(g: State, action: Int) -> Bool:
    """The action must be in range."""
    return (g.legal[action >> 6] >> (action & 63)) & 1 == 1
