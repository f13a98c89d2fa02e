"""Checks on what users pass in. Each returns the clean value or raises an `OptionError`."""

import difflib
import re
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from typing import Any

import numpy as np

from zodiac_env.support.errors import OptionError

INTEGERS = (int, np.integer)
JOINING = re.compile("[\u200c\u200d\U0001f000-\U0001faff\U000e0020-\U000e007f]")
NOT_NUMBERS = (bool, np.timedelta64)  # though Python and NumPy class them as integers


def shown(value: object) -> str:
    """A repr short enough for an error message."""
    short = reprlib.Repr()
    short.maxstring = short.maxother = 60
    try:
        return short.repr(value)
    except ValueError:  # an int of thousands of digits has no repr
        return "a huge number"


def printable(text: str, stand_in: str) -> str:
    """Safe for a terminal. What joins an emoji or shapes a script stays, as do the newest emoji."""
    return "".join(c if c.isprintable() or JOINING.match(c) else stand_in for c in text)


def unknown(what: str, name: object, allowed: Iterable[str]) -> str:
    """The message for a name that is not allowed: the nearest one, then the choices."""
    choices = list(allowed)
    typed = name[:60].lower() if isinstance(name, str) else ""
    by_lower_case = {choice.lower(): choice for choice in choices}
    nearest = difflib.get_close_matches(typed, by_lower_case, n=1, cutoff=0.5)
    hint = f" Did you mean {by_lower_case[nearest[0]]!r}?" if nearest else ""
    listed = ", ".join(choices[:32]) + (", ..." if len(choices) > 32 else "")
    return f"unknown {what} {shown(name)}.{hint} Allowed: {listed}"


def one_of(what: str, name: object, allowed: Iterable[str]) -> str:
    """The allowed name that `name` spells, in any letter case."""
    choices = list(allowed)
    if isinstance(name, str):
        for choice in choices:
            if choice.lower() == name.strip().lower():
                return choice
    raise OptionError(unknown(what, name, choices))


def known_keys(
    what: str, given: Mapping[str, Any], allowed: Iterable[str], remark: str = ""
) -> None:
    choices = list(allowed)
    for key in given:
        if key not in choices:
            raise OptionError(unknown(what, key, choices) + remark.format(shown(key)))


def whole_number(what: str, value: object, low: int, high: int) -> int:
    """An integer in `low..high`. Booleans and floats are refused."""
    if isinstance(value, NOT_NUMBERS) or not isinstance(value, INTEGERS):
        raise OptionError(f"{what} must be a whole number, not {shown(value)}")
    if not low <= int(value) <= high:
        raise OptionError(f"{what} must be from {low:,} to {high:,}, not {shown(int(value))}")
    return int(value)


def count(what: str, value: object, low: int, high: int) -> int:
    """A whole number as people type counts: 1000000, 1e6, 1_000_000."""
    if isinstance(value, str | float):
        with suppress(InvalidOperation):
            number = Decimal(str(value).strip())
            if number < low or number > high:
                raise OptionError(f"{what} must be from {low:,} to {high:,}, not {shown(value)}")
            value = int(number) if number == number.to_integral_value() else value
    return whole_number(what, value, low, high)


def number(what: str, value: Any, low: float, high: float) -> float:
    """From a number or from text."""
    with suppress(TypeError, ValueError, OverflowError):
        if not isinstance(value, NOT_NUMBERS) and low <= float(value) <= high:
            return float(value)
    raise OptionError(f"{what} must be a number from {low:g} to {high:g}, not {shown(value)}")


def flag(what: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise OptionError(f"{what} must be True or False, not {shown(value)}")
    return bool(value)


def items(what: str, value: object) -> list[Any]:
    """The items of a list, tuple or array. A string is not a list of its letters."""
    if isinstance(value, np.ndarray) and value.ndim:
        return value.tolist()
    if isinstance(value, str | bytes) or not isinstance(value, Sequence):
        raise OptionError(f"{what} must be a list, not {shown(value)}")
    return list(value)
