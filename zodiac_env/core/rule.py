"""The small language that rules are written in, so that one source serves both back ends.

A rule is a function of integers and of `g`, a game's state. Numba compiles it for one game: `g`
is then a record and the integers are scalars. NumPy runs the same function over many games: `g`
is then a `columns.Games` and the integers are arrays. So a rule never branches on a game's data
with `if`; it uses `where` and `when`. The bodies here are NumPy's, and `intrinsics` has Numba's.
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
unregistered: list[tuple[Callable[..., Any], Callable[..., Any]]] = []


def rule(function: F) -> F:
    """Make a function callable from compiled code. Python still calls it as it is."""
    unregistered.append((function, function))
    return function


def compiled_as(scalar: Callable[..., Any]) -> Callable[[F], F]:
    """For the rare rule written twice: compiled code runs `scalar` in place of the NumPy body."""

    def register(function: F) -> F:
        unregistered.append((function, scalar))
        return function

    return register


def where(condition: Bool, yes: Int, no: Int) -> Int:
    return np.where(condition, yes, no)


def anywhere(condition: Bool) -> bool:
    """Whether it holds in any game: for loops, and to skip work that would change nothing."""
    return bool(condition.any())


def when(condition: Bool, effect: Callable[..., None], g: State, *arguments: Any) -> None:
    """Run `effect(g, *arguments)` in the games where the condition holds."""
    chosen = condition.nonzero()[0]
    if chosen.size:
        effect(g.subset(chosen), *_chosen_rows(arguments, chosen))


def value_when(condition: Bool, function: Callable[..., Int], *arguments: Any) -> Int:
    """`function(*arguments)` where the condition holds and 0 elsewhere, worked out only there."""
    values = np.zeros(condition.shape, np.int64)
    chosen = condition.nonzero()[0]
    if chosen.size:
        values[chosen] = function(*_chosen_rows(arguments, chosen))
    return values


def _chosen_rows(arguments: tuple[Any, ...], chosen: np.ndarray) -> list[Any]:
    return [value[chosen] if type(value) is np.ndarray else value for value in arguments]


def count_bits(bits: Int) -> Int:
    return np.bitwise_count(np.asarray(bits, np.int64).view(np.uint64)).astype(np.int64)


def lowest_bit(bits: Int) -> Int:
    """The index of the lowest set bit, or 64 if there is none."""
    return count_bits(~bits & (bits - 1))


def write_bits(out: Output, at: Int, bits: Int, width: int) -> None:
    """Write `width` (a constant, at most 64) low bits as that many bytes of 0 or 1."""
    out.put_bits(at, bits, width)


def write_bytes(out: Output, at: Int, packed: Int, width: int) -> None:
    """Write `width` (a constant, at most 8) low bytes, the lowest first."""
    out.put_bytes(at, packed, width)


@rule
def nth_bit(bits: Int, n: Int) -> Int:
    """The index of the set bit that has `n` set bits below it, found by halving."""
    index = n * 0
    for width in (32, 16, 8, 4, 2, 1):
        below = count_bits((bits >> index) & ((1 << width) - 1))
        above = n >= below
        n = n - below * above
        index = index + width * above
    return index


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
