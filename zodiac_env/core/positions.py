"""The `key=value` words that positions are written in."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager

from zodiac_env.support.checks import one_of, shown, whole_number
from zodiac_env.support.errors import OptionError, ParseError


@contextmanager
def reading_position() -> Iterator[None]:
    """Report any failed check as a fault in the position."""
    try:
        yield
    except OptionError as error:
        raise ParseError(f"bad position: {error}") from None


def require(condition: object, problem: str) -> None:
    if not condition:
        raise OptionError(problem)


def read_fields(text: str, required: Iterable[str], optional: Iterable[str]) -> dict[str, str]:
    """The values by key, in lower case. An optional key that is left out is empty."""
    required, optional = list(required), list(optional)
    fields: dict[str, str] = {}
    text = re.sub(r"^\s*position\s*:", "", text.lower().lstrip("\ufeff"))  # as a record has it
    for word in re.sub(r"\s*([=,/])\s*(?![\w-]+\s*=)", r"\1", text).split():
        name, equals, value = word.partition("=")
        require(equals, f"expected key=value, not {shown(word)}")
        key = one_of("key", name, required + optional)
        require(key not in fields, f"{key} is given twice")
        fields[key] = value
    for key in required:
        require(fields.get(key), f"{key} is missing")
    return dict.fromkeys(optional, "") | fields


def write_fields(fields: Mapping[str, object]) -> str:
    """Empty values are left out."""
    return " ".join(f"{key}={value}" for key, value in fields.items() if value not in ("", None))


def read_list(value: str) -> list[str]:
    return [] if value in ("", "-") else value.split(",")


def write_lists(lists: Iterable[Iterable[object]]) -> str:
    """`a,b/-/c`, or nothing if all the lists are empty."""
    parts = [",".join(map(str, entries)) for entries in lists]
    return "/".join(part or "-" for part in parts) if any(parts) else ""


def read_lists(what: str, value: str, count: int) -> list[list[str]]:
    parts = value.split("/") if value else [""] * count
    require(len(parts) == count, f"{what} needs {count} parts between slashes, not {len(parts)}")
    return [read_list(part) for part in parts]


def read_number(what: str, value: str, low: int, high: int) -> int:
    number = int(value) if re.fullmatch(r"-?[0-9]{1,18}", value) else value
    return whole_number(what, number, low, high)
