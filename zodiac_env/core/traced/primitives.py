"""What the primitives in `rule` and `chance` do while a rule is traced."""

import bisect
import functools
from collections.abc import Callable
from typing import Any

import jax.numpy as jnp
import numpy as np

from zodiac_env.core import chance, rule
from zodiac_env.core.traced import shuffling
from zodiac_env.core.traced.graph import ALL, SIGN, Lane, apply, compare, int32, node, select
from zodiac_env.core.traced.words import LEAST, MOST, Real, Word, choose, real, symbol, word

FEW_LANES = 6  # a table that fits so many is quicker to hold in the code than to read from memory
CHUNK = 8  # bits of a board that `within` looks up at once


class Table(np.ndarray):
    """An array of constants that a game's data may index."""

    def __getitem__(self, index: Any) -> Any:
        indices = index if isinstance(index, tuple) else (index,)
        if not any(isinstance(part, Word) for part in indices):
            return super().__getitem__(index)
        flat = 0
        for part, size in zip(indices, self.shape, strict=True):
            flat = flat * size + choose(part < 0, part + size, part)
        return lookup(self.ravel(), flat)


def lookup(table: Any, index: Any) -> Any:
    if not isinstance(table, np.ndarray) or not isinstance(index, Word):
        return table[index]
    places = index.candidates(len(table)) or range(1)
    values = np.asarray(table)[places.start : places.stop : places.step]
    place = ((index - places.start).known(0, ~SIGN) // places.step).lo
    if values.dtype.kind == "f":
        return Real(node("from_bits", _lane_at(values.astype(np.float32).view(np.int32), place)))
    numbers = values.astype(np.int64)
    lo, hi = (_lane_at(half.astype(np.int32), place) for half in (numbers, numbers >> 32))
    return Word(lo, hi, int(numbers.min()), int(numbers.max()), is_bool=values.dtype.kind == "b")


def _lane_at(values: np.ndarray, place: Lane) -> Lane:
    """A gather costs as much as a hundred operations, so it is the last resort."""
    least = int(values.min())
    bits = (int(values.max()) - least).bit_length()
    if not bits:
        return least
    by_bit = values[1 << np.arange((len(values) - 1).bit_length())].tolist()
    unions = functools.reduce(lambda so_far, x: np.r_[so_far, so_far | x], by_bit, values[:1] * 0)
    if np.array_equal(values, unions[: len(values)]):  # each bit of the index brings its own bits
        parts = (select(apply("and", place, 1 << k), x, 0) for k, x in enumerate(by_bit))
        return functools.reduce(functools.partial(apply, "or"), parts)
    power = (bits - 1).bit_length()  # an item takes 2**power bits
    per_lane = 32 >> power
    if len(values) > FEW_LANES * per_lane:
        return node(functools.partial(jnp.take, values, mode="clip"), place)
    which, packed = apply("right", place, 5 - power), 0
    for k, first in enumerate(range(0, len(values), per_lane)):
        items = enumerate(values[first : first + per_lane].tolist())
        lane = int32(sum(value - least << (at << power) for at, value in items))
        packed = select(compare("equal", which, k), lane, packed) if k else lane
    shift = apply("left", apply("and", place, per_lane - 1), power)
    return apply("add", apply("and", apply("right", packed, shift), int32(2**bits - 1)), least)


def within(board: Any, table: np.ndarray, row: Any) -> Any:
    """From tables of the sets that each few bits of the board do not rule out."""
    sets, found = np.asarray(table, np.int64), -1
    for first in range(0, max(1, int(sets.view(np.uint64).max()).bit_length()), CHUNK):
        lacking = (sets[:, None] >> first) & (2**CHUNK - 1 - np.arange(2**CHUNK))[:, None]
        allowed = ((lacking == 0) << np.arange(sets.shape[1])).sum(axis=2)
        found &= lookup(allowed.ravel(), row << CHUNK | board >> first & 2**CHUNK - 1)
    return found


def count_bits(bits: Any) -> Word:
    bits = word(bits)
    lo, hi = (
        (lane & ALL).bit_count() if isinstance(lane, int) else node("count", lane)
        for lane in (bits.lo, bits.hi)
    )
    return Word(apply("add", lo, hi), 0, 0, 64 if bits.least < 0 else bits.most.bit_length())


def lowest_bit(bits: Any) -> Word:
    bits = word(bits)
    return count_bits(~bits & bits - 1)


def minimum(a: Any, b: Any) -> Any:
    a, b = symbol(a), symbol(b)
    less = choose(a < b, a, b)
    return less.known(less.least, min(a.most, b.most)) if isinstance(less, Word) else less


def maximum(a: Any, b: Any) -> Any:
    a, b = symbol(a), symbol(b)
    more = choose(a < b, b, a)
    return more.known(max(a.least, b.least), more.most) if isinstance(more, Word) else more


def clipped(value: Any, low: int, high: int) -> Any:
    return minimum(maximum(value, low), high)


def scaled_byte(value: Any, scale: float, offset: float) -> Word:
    """float32 can be one out, so the values at which float64's result rises decide."""

    def exact(number: int) -> int:
        return int(number * scale + offset)

    numbers = range(LEAST // 4, MOST // 4)
    rises = [numbers.start + bisect.bisect_left(numbers, k, key=exact) for k in range(1, 256)]
    near = word(clipped(real(value) * scale + (offset - 0.5), 0, 254)).known(0, 254)
    return near + (value >= lookup(np.array(rises), near))


def _unless_constant(traced: Callable[..., Any], plain: Callable[..., Any]) -> Callable[..., Any]:
    """Constants stay plain numbers, which a rule may loop or branch on."""

    def call(*arguments: Any) -> Any:
        is_traced = any(isinstance(argument, Word | Real) for argument in arguments)
        return (traced if is_traced else plain)(*arguments)

    return call


PRIMITIVES: dict[Any, Callable[..., Any]] = {
    rule.lookup: lookup,
    rule.within: within,
    rule.count_bits: count_bits,
    rule.lowest_bit: lowest_bit,
    rule.scaled_byte: scaled_byte,
    chance.mix: shuffling.mix,
    chance.dealt: shuffling.dealt,
    rule.where: _unless_constant(choose, lambda condition, yes, no: yes if condition else no),
    rule.clipped: _unless_constant(clipped, rule.clipped),
    np.minimum: _unless_constant(minimum, np.minimum),
    np.maximum: _unless_constant(maximum, np.maximum),
    np.abs: abs,
    np.int64: _unless_constant(lambda value: word(value) + 0, np.int64),
}
