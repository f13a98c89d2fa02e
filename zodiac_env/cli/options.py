"""Options that several commands share, and the reading of what is typed into them."""

import functools
import json
import re
from collections.abc import Callable, Iterable
from typing import Annotated, Any

import typer

from zodiac_env.core.chance import MAX_SEED
from zodiac_env.registry import GAMES
from zodiac_env.support.checks import count, shown
from zodiac_env.support.errors import OptionError
from zodiac_env.support.files import split_at_commas

MAX_COUNT = 10**15
WORDS = {"true": True, "false": False, "none": None, "null": None}
LISTS = ("signs", "powers", "supplies", "head_start")  # options that may be typed as a,b


GameName = Annotated[str, typer.Argument(metavar="GAME", help=" or ".join(GAMES) + ".")]
Seed = Annotated[str, typer.Option("--seed", metavar="N", help="One seed repeats it all.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print only JSON on stdout.")]
Settings = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Any config key. Repeatable.")
]
Starts = Annotated[
    str | None, typer.Option(metavar="FILE", help="Positions to start from, one on each line.")
]
Force = Annotated[bool, typer.Option("--force", help="Replace output files that exist.")]

_work = functools.partial(typer.Option, rich_help_panel="Where the work runs")
Workers = Annotated[int | None, _work("--workers", help="Tasks run at once. Default: one a core.")]
ExecutorKind = Annotated[str, _work("--executor", metavar="local|ray", help="What runs the tasks.")]
Address = Annotated[
    str | None, _work("--address", metavar="HOST:PORT", help="A Ray cluster to join.")
]


def match_flags(
    opening: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="Open with N random actions. Default: 4 for Clash's drawn starts."
        ),
    ] = None,
    seed: Seed = "0",
    workers: Workers = None,
    executor: ExecutorKind = "local",
    address: Address = None,
) -> dict[str, Any]:
    """Keywords for a function that plays matches."""
    work = {"workers": workers, "executor": executor, "address": address, "progress": True}
    return {"opening": opening, "seed": read_seed(seed), **work}


def read_seed(text: str | int) -> int:
    return count("--seed", text, 0, MAX_SEED)


def read_count(flag: str, text: str | int) -> int:
    return count(flag, text, 1, MAX_COUNT)


def read_games(text: str | None) -> int | None:
    return None if text is None else read_count("--games", text)


def read_assignments(
    flag: str, typed: Iterable[str] | None, read: Callable[[str, str], Any] | None = None
) -> dict[str, Any]:
    """The values of a repeated `flag KEY=VALUE`, by key."""
    values: dict[str, Any] = {}
    for assignment in typed or ():
        key, equals, text = assignment.partition("=")
        key = key.strip().lower().replace("-", "_")
        if not (key and equals):
            raise OptionError(f"{flag} takes KEY=VALUE, not {shown(assignment)}")
        if key in values:
            raise OptionError(f"{shown(key)} is given twice")
        values[key] = (read or read_value)(key, text)
    return values


def read_value(key: str, text: str) -> Any:
    """JSON, a truth value in any letter case, a count such as 1e3, a list, or plain text."""
    text = text.strip()
    if text.lower() in WORDS:
        return WORDS[text.lower()]
    if (option := key.removeprefix("options.")) in LISTS and '"' not in text:
        words = re.sub(r"^\((.*)\)$|^\[(.*)\]$", r"\1\2", text).replace(",", " ").split()
        if option == "signs" or len(words) > 1:
            return words if option == "signs" else [read_value(option, word) for word in words]
    if text.startswith(("{", "[", '"')):
        try:
            return json.loads(text)
        except (ValueError, RecursionError) as error:
            raise OptionError(f"the value of {shown(key)} is not valid JSON: {error}") from None
    try:
        return count(key, text, -MAX_SEED, MAX_SEED)
    except OptionError:
        return text


def read_values(key: str, text: str) -> list[Any]:
    """Those of `--vary KEY=A,B`. A comma within brackets parts nothing."""
    values: list[str] = []
    depth = begin = 0
    for at, mark in enumerate(f"{text},"):
        depth += (mark in "[{(") - (mark in "]})")
        if mark == "," and (depth <= 0 or at == len(text)):
            values, begin = [*values, text[begin:at]], at + 1
    return [read_value(key, value) for value in values if value]


def comma_separated(values: Iterable[str] | None) -> list[str]:
    """The items of an option that may be repeated or hold commas."""
    return [item for value in values or () for item in split_at_commas(value)]
