"""What a rule's integers and truth values are while it is traced.

A word is two 32-bit lanes and the range that its value lies in. Most ranges fit one lane, and the
other then costs nothing.
"""

import functools
import math
from collections.abc import Callable
from typing import Any, NoReturn

import numpy as np

from zodiac_env.core.traced.graph import ALL, SIGN, Lane, apply, compare, int32, node, select
from zodiac_env.support.errors import ZodiacError

LEAST, MOST = -(2**63), 2**63 - 1


def _operator(on_words: Callable[..., Any] | None, on_reals: Any = None) -> tuple[Any, Any]:
    """A method, and its reflection."""

    def method(a: Any, b: Any) -> Any:
        a, b = symbol(a), symbol(b)
        if on_words and isinstance(a, Word) and isinstance(b, Word):
            return on_words(a, b)
        if not on_reals:
            raise ZodiacError("under JAX, floats have only +, -, *, / and comparisons")
        return on_reals(real(a), real(b))

    return method, lambda a, b: method(b, a)


def _add(a: "Word", b: "Word") -> "Word":
    lo = apply("add", a.lo, b.lo)
    hi = apply("add", apply("add", a.hi, b.hi), _unsigned_less(lo, a.lo))
    return Word(lo, hi, a.least + b.least, a.most + b.most, math.gcd(a.stride, b.stride))


def _subtract(a: "Word", b: "Word") -> "Word":
    hi = apply("sub", apply("sub", a.hi, b.hi), _unsigned_less(a.lo, b.lo))
    stride = math.gcd(a.stride, b.stride)
    return Word(apply("sub", a.lo, b.lo), hi, a.least - b.most, a.most - b.least, stride)


def _multiply(a: "Word", b: "Word") -> "Word":
    for one, other in ((a, b), (b, a)):
        if one.is_power_of_two:
            return other << one.least.bit_length() - 1
    for one, other in ((a, b), (b, a)):
        if one.within(0, 1):
            return choose(one, other + 0, 0)
    crossed = apply("add", apply("mul", a.lo, b.hi), apply("mul", a.hi, b.lo))
    ends = [x * y for x in (a.least, a.most) for y in (b.least, b.most)]
    stride = math.gcd(a.stride * b.least, b.stride * a.least, a.stride * b.stride)
    hi = apply("add", crossed, _high_product(a, b))
    return Word(apply("mul", a.lo, b.lo), hi, min(ends), max(ends), stride)


def _high_product(a: "Word", b: "Word") -> Lane:
    """The top of the low lanes' unsigned product. `lax.mulhi` fails for sharded arrays."""
    (a0, a1), (b0, b1) = (
        (x.lo, 0) if x.within(0, 0xFFFF) else (apply("and", x.lo, 0xFFFF), apply("right", x.lo, 16))
        for x in (a, b)
    )
    first = apply("add", apply("mul", a1, b0), apply("right", apply("mul", a0, b0), 16))
    second = apply("add", apply("mul", a0, b1), apply("and", first, 0xFFFF))
    carried = apply("add", apply("right", first, 16), apply("right", second, 16))
    return apply("add", apply("mul", a1, b1), carried)


def _divide(a: "Word", b: "Word") -> "Word":
    if b.is_power_of_two:
        return a >> b.least.bit_length() - 1
    if b.least < 0:
        sign = choose(b < 0, -1, 1)
        return _divide(a * sign, (b * sign).known(0, min(MOST, max(-b.least, b.most))))
    ends = [x // max(y, 1) for x in (a.least, a.most) for y in (b.least, b.most)]
    negative = a >> 63
    rest = (a ^ negative).known(0, max(a.most, ~a.least))  # a // b is ~(~a // b)
    if rest.is_narrow and b.is_narrow:
        quotient = Word(node("divide", rest.lo, b.lo), 0, 0, ~SIGN)
    else:
        quotient = remainder = word(0)
        for place in reversed(range(rest.most.bit_length())):
            bit = rest >> place & 1
            reduced = remainder - (b - remainder - bit)  # in this order, nothing overflows
            quotient = quotient | (reduced >= 0) << place
            remainder = choose(reduced >= 0, reduced, 2 * remainder + bit).known(0, b.most)
    return (quotient ^ negative).known(min(ends), max(ends))


def _remainder(a: "Word", b: "Word") -> "Word":
    if b.is_power_of_two:
        return a & b.least - 1
    return (a - a // b * b).known(min(0, b.least + 1), max(0, b.most - 1))


def _bitwise(name: str, a: "Word", b: "Word") -> "Word":
    size = 1 << max(max(x.most, ~x.least) for x in (a, b)).bit_length()
    least, most = (-size if min(a.least, b.least) < 0 else 0), size - 1
    if name == "and" and (limits := [x.most for x in (a, b) if x.least >= 0]):
        least, most = 0, min(limits)
    lanes = apply(name, a.lo, b.lo), apply(name, a.hi, b.hi)
    return Word(*lanes, least, most, is_bool=a.is_bool and b.is_bool)


def _shift_left(a: "Word", n: "Word") -> "Word":
    hi = apply("left", a.hi, n.lo)
    if n.least < 32:
        hi = apply("or", hi, apply("right", a.lo, apply("sub", 32, n.lo)))
    if n.most >= 32:
        hi = apply("or", hi, apply("left", a.lo, apply("sub", n.lo, 32)))
    ends = [x << k for x in (a.least, a.most) for k in _places(n)]
    stride = a.stride << _places(n)[0] if n.stride == 0 else 1
    return Word(apply("left", a.lo, n.lo), hi, min(ends), max(ends), stride)


def _shift_right(a: "Word", n: "Word") -> "Word":
    if a.is_narrow:
        lo = apply("signed_right", a.lo, n.lo)
    else:
        near = apply("left", a.hi, apply("sub", 32, n.lo))
        near = apply("or", apply("right", a.lo, n.lo), near)
        lo = select((n < 32).lo, near, apply("signed_right", a.hi, apply("sub", n.lo, 32)))
    ends = [x >> k for x in (a.least, a.most) for k in _places(n)]
    return Word(lo, apply("signed_right", a.hi, n.lo), min(ends), max(ends))


def _places(n: "Word") -> list[int]:
    return [min(max(k, 0), 64) for k in (n.least, n.most)]


def _unsigned_less(a: Lane, b: Lane) -> Lane:
    return compare("less", apply("xor", a, SIGN), apply("xor", b, SIGN))


def _less(a: "Word", b: "Word") -> "Word":
    if a.most < b.least or a.least >= b.most:
        return truth(int(a.most < b.least))
    if a.is_narrow and b.is_narrow:
        return truth(compare("less", a.lo, b.lo))
    by_lo = apply("and", compare("equal", a.hi, b.hi), _unsigned_less(a.lo, b.lo))
    return truth(apply("or", compare("less", a.hi, b.hi), by_lo))


def _equal(a: "Word", b: "Word") -> "Word":
    if a.most < b.least or b.most < a.least:
        return truth(0)
    same = compare("equal", a.lo, b.lo)
    if max(a.most, b.most) - min(a.least, b.least) <= ALL:
        return truth(same)
    return truth(apply("and", same, compare("equal", a.hi, b.hi)))


def _in_floats(name: str) -> Callable[["Real", "Real"], "Real"]:
    return lambda a, b: Real(node(name, a.lane, b.lane))


def _quotient(a: "Real", b: "Real") -> "Real":
    """XLA multiplies by a constant's reciprocal, which alone would spoil whole quotients."""
    whole = Real(node("round", node("divide", a.lane, b.lane)))
    return whole + Real(node("divide", (a - whole * b).lane, b.lane))


class Symbol:
    """A value of one game that is not known until the graph runs."""

    __array_ufunc__ = None  # so that a NumPy scalar leaves an operation to this operand

    __add__, __radd__ = _operator(_add, _in_floats("add"))
    __sub__, __rsub__ = _operator(_subtract, _in_floats("sub"))
    __mul__, __rmul__ = _operator(_multiply, _in_floats("mul"))
    __truediv__, __rtruediv__ = _operator(None, _quotient)
    __floordiv__, __rfloordiv__ = _operator(_divide)
    __mod__, __rmod__ = _operator(_remainder)
    __and__, __rand__ = _operator(functools.partial(_bitwise, "and"))
    __or__, __ror__ = _operator(functools.partial(_bitwise, "or"))
    __xor__, __rxor__ = _operator(functools.partial(_bitwise, "xor"))
    __lshift__, __rlshift__ = _operator(_shift_left)
    __rshift__, __rrshift__ = _operator(_shift_right)
    __lt__, __gt__ = _operator(_less, lambda a, b: truth(compare("less", a.lane, b.lane)))
    __eq__, _ = _operator(_equal, lambda a, b: truth(compare("equal", a.lane, b.lane)))

    def __ne__(self, other: Any) -> Any:
        return ~(self == other)

    def __le__(self, other: Any) -> Any:
        return ~(self > other)

    def __ge__(self, other: Any) -> Any:
        return ~(self < other)

    def __neg__(self) -> Any:
        return 0 - self

    def __pow__(self, times: int) -> Any:
        if times < 0:
            return 1 / self**-times
        return math.prod([self] * times)

    def __divmod__(self, other: Any) -> Any:
        return self // other, self % other

    def __abs__(self) -> Any:
        return choose(self < 0, -self, self)

    def __bool__(self) -> NoReturn:
        raise ZodiacError("a rule cannot branch on a game's data: use `where` or `when`")

    def __index__(self) -> NoReturn:
        raise ZodiacError("a game's data is no plain number: it can index only a field or an array")


class Word(Symbol):
    """An int64 or a bool, which is `least` plus a multiple of `stride`, and at most `most`.

    That need hold only where the value is used, and not, say, in a `when` whose condition fails.
    """

    def __init__(
        self, lo: Lane, hi: Lane, least: int, most: int, stride: int = 1, is_bool: bool = False
    ) -> None:
        if least < LEAST or most > MOST:
            least, most, stride = LEAST, MOST, 1
        if isinstance(lo, int) and isinstance(hi, int):
            least = most = hi << 32 | lo & ALL
        if least == most:
            lo, stride = int32(least), 0
        self.least, self.most, self.stride, self.is_bool = least, most, stride, is_bool
        self.lo, self.hi = lo, hi
        if least >> 32 == most >> 32:
            self.hi = least >> 32
        elif self.is_narrow:
            self.hi = apply("signed_right", lo, 31)

    def within(self, least: int, most: int) -> bool:
        return least <= self.least and self.most <= most

    @property
    def is_narrow(self) -> bool:
        return self.within(SIGN, ~SIGN)

    @property
    def is_power_of_two(self) -> bool:
        return self.least == self.most > 0 and self.least.bit_count() == 1

    def known(self, least: int, most: int) -> "Word":
        """The same value, which the caller knows to lie in this range."""
        return Word(self.lo, self.hi, least, most)

    def candidates(self, count: int) -> range:
        """Its possible values among the indices of `count` items."""
        stride = self.stride or 1
        return range(max(self.least, self.least % stride), min(self.most + 1, count), stride)

    def __invert__(self) -> "Word":
        return self ^ True if self.is_bool else (self ^ -1).known(~self.most, ~self.least)


class Real(Symbol):
    """A float32."""

    def __init__(self, lane: Lane) -> None:
        self.lane = lane


def symbol(value: Any) -> Any:
    if isinstance(value, Symbol):
        return value
    if isinstance(value, bool | np.bool_):
        return truth(int(value))
    if isinstance(value, int | np.integer):
        number = (int(value) - LEAST) % 2**64 + LEAST
        return Word(int32(number), number >> 32, number, number)
    if isinstance(value, float | np.floating):
        return Real(float(value))
    raise ZodiacError(f"under JAX this must be a number, not a {type(value).__name__}")


def truth(bit: Lane) -> Word:
    return Word(bit, 0, 0, 1, is_bool=True)


def boolean(value: Any) -> Word:
    value = symbol(value)
    return value if isinstance(value, Word) and value.is_bool else value != 0


def word(value: Any) -> Word:
    """A float loses its fraction, and must fit 32 bits."""
    value = symbol(value)
    return Word(node("integer", value.lane), 0, SIGN, ~SIGN) if isinstance(value, Real) else value


def real(value: Any) -> Real:
    value = symbol(value)
    if isinstance(value, Real):
        return value
    if value.least == value.most:
        return Real(float(value.least))
    low = Real(node("float", value.lo))
    if value.is_narrow:
        return low
    return Real(node("float", apply("add", value.hi, apply("right", value.lo, 31)))) * 2.0**32 + low


def choose(condition: Any, yes: Any, no: Any) -> Any:
    bit = boolean(condition).lo
    if isinstance(bit, int) or yes is no:
        return symbol(yes if bit else no)
    yes, no = symbol(yes), symbol(no)
    if isinstance(yes, Real) or isinstance(no, Real):
        return Real(select(bit, real(yes).lane, real(no).lane))
    if yes.is_bool and no.is_bool:
        return truth(bit) & yes | ~truth(bit) & no
    lanes = select(bit, yes.lo, no.lo), select(bit, yes.hi, no.hi)
    stride = math.gcd(yes.stride, no.stride, yes.least - no.least)
    return Word(*lanes, min(yes.least, no.least), max(yes.most, no.most), stride)
