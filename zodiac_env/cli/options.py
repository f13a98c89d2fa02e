"""Options that several commands share, and the reading of what is typed into them."""

import contextlib
import io
import json
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from zodiac_env.core.chance import MAX_SEED
from zodiac_env.core.checks import count, shown
from zodiac_env.core.errors import OptionError
from zodiac_env.registry import GAMES

GAME_PANEL, WORK_PANEL = "Game options", "Where the work runs"
MAX_COUNT = 10**15
WORDS = {"true": True, "false": False, "none": None, "null": None}


def _option(*names: str, panel: str | None = GAME_PANEL, **settings: Any) -> Any:
    return typer.Option(*names, rich_help_panel=panel, **settings)


GameName = Annotated[str, typer.Argument(metavar="GAME", help=" or ".join(GAMES) + ".")]
Players = Annotated[
    int | None, _option("--players", help="Clash: 2, or 4 in teams. Astrocards: 2 to 6.")
]
Signs = Annotated[
    str | None, _option("--signs", metavar="A,B", help="A sign for each seat, such as leo,pisces.")
]
Strategic = Annotated[bool, _option("--strategic", help="Clash: the strategic variant.")]
MaxTurns = Annotated[
    str | None, _option("--max-turns", metavar="N", help="Clash: truncate after N turns.")
]
Rounds = Annotated[int | None, _option("--rounds", help="Astrocards: deals in a game.")]
EditionFile = Annotated[
    str | None, _option("--edition", metavar="FILE", help="Astrocards: an edition's CSV file.")
]
OtherOptions = Annotated[
    list[str] | None,
    _option(
        "--option",
        metavar="KEY=VALUE",
        help="Any option of the game, such as ophiuchus=true. JSON values work. Repeatable.",
    ),
]

Seed = Annotated[str, typer.Option("--seed", metavar="N", help="One seed repeats it all.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print only JSON on stdout.")]
Opening = Annotated[
    int | None,
    typer.Option(
        "--opening",
        metavar="N",
        help="Open with N random actions. Default: 4 in Clash if no agent is scripted, else 0.",
    ),
]
HtmlFile = Annotated[
    Path | None, typer.Option("--html", metavar="FILE", help="Save a report with plots.")
]
Force = Annotated[bool, typer.Option("--force", help="Replace output files that exist.")]

Workers = Annotated[
    int | None,
    _option("--workers", panel=WORK_PANEL, help="Tasks run at once. Default: one a core."),
]
ExecutorKind = Annotated[
    str, _option("--executor", panel=WORK_PANEL, metavar="local|ray", help="What runs the tasks.")
]
Address = Annotated[
    str | None,
    _option("--address", panel=WORK_PANEL, metavar="HOST:PORT", help="A Ray cluster to join."),
]


def game_options(assignments: Iterable[str] | None = None, **flags: Any) -> dict[str, Any]:
    """Keywords for `make_game`, from `--option` and from flags. None or False is "not given"."""
    options = {
        key: _value(key, value) if isinstance(value, str) else value
        for key, value in flags.items()
        if value is not None and value is not False
    }
    for assignment in assignments or ():
        key, equals, text = assignment.partition("=")
        key = key.strip().lower().replace("-", "_")
        if not (key and equals):
            raise OptionError(f"--option takes KEY=VALUE, not {shown(assignment)}")
        if key in options:
            raise OptionError(f"the option {shown(key)} is given twice")
        options[key] = _value(key, text)
    return options


def _value(key: str, text: str) -> Any:
    """JSON, a truth value in any letter case, a count such as 1e3, or plain text."""
    text = text.strip()
    if text.lower() in WORDS:
        return WORDS[text.lower()]
    if text.startswith(("{", "[", '"')):
        try:
            return json.loads(text)
        except (ValueError, RecursionError) as error:
            raise OptionError(f"the value of {shown(key)} is not valid JSON: {error}") from None
    if key == "signs":
        return text.replace(",", " ").split()
    try:
        return count(key, text, -MAX_SEED, MAX_SEED)
    except OptionError:
        return text


def read_seed(text: str | int) -> int:
    return count("--seed", text, 0, MAX_SEED)


def read_count(flag: str, text: str | int) -> int:
    return count(flag, text, 1, MAX_COUNT)


def comma_separated(values: Iterable[str] | None) -> list[str]:
    """The items of an option that may be repeated or hold commas. A path keeps its own commas."""
    items: list[str] = []
    for value in values or ():
        parts = [value] if _exists(value) else value.split(",")
        items += [part.strip() for part in parts if part.strip()]
    return items


def _exists(text: str) -> bool:
    try:
        return Path(text).expanduser().exists()
    except (OSError, RuntimeError):
        return False


def check_outputs(outputs: Mapping[str, Path | None], force: bool) -> None:
    """Refuse, before any work is done, files that may not or cannot be written. Keys are flags."""
    seen: set[Path] = set()
    for flag, given in outputs.items():
        if given is None:
            continue
        path = given.expanduser().resolve()
        if path in seen:
            raise OptionError(f"{given} is named for two outputs")
        seen.add(path)
        if path.is_dir():
            raise OptionError(f"{flag} needs a file name, but {given} is a folder")
        if path.exists() and not (force and path.is_file()):
            raise OptionError(f"{given} exists: choose another {flag}, or pass --force")
        folder = next(parent for parent in path.parents if parent.exists())
        if not (folder.is_dir() and os.access(folder, os.W_OK)):
            raise OptionError(f"cannot write {given}: {folder} is not a writable folder")


@contextlib.contextmanager
def stdout_kept_for_results() -> Iterator[None]:
    """What a user's agent prints goes to stderr, where it cannot spoil JSON."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a name may not fit the terminal's encoding
    with contextlib.redirect_stdout(sys.stderr):
        yield


def print_json(report: Any) -> None:
    typer.echo(json.dumps(report, indent=2, allow_nan=False))
