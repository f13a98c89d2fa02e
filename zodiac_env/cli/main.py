"""The `zodiac` command: gathers the subcommands and turns bad input into one line."""

import functools
import io
import sys
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import typer

from zodiac_env.agents.blame import BLAME
from zodiac_env.cli.analyse import analyse
from zodiac_env.cli.balance import balance
from zodiac_env.cli.bench import bench
from zodiac_env.cli.compare import compare
from zodiac_env.cli.dataset import dataset
from zodiac_env.cli.deck import deck
from zodiac_env.cli.evaluate import evaluate
from zodiac_env.cli.exploit import exploit
from zodiac_env.cli.export import export
from zodiac_env.cli.play import play
from zodiac_env.cli.replay import replay
from zodiac_env.cli.serve import serve
from zodiac_env.cli.signs import signs
from zodiac_env.cli.sweep import sweep
from zodiac_env.cli.train import train
from zodiac_env.support.errors import ZodiacError
from zodiac_env.support.interrupts import stopping_once

app = typer.Typer(
    help="Train, compare and play agents for Zodiac Clash and Astrocards.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


def _blaming(command: Callable[..., None]) -> Callable[..., None]:
    """Before Typer takes an agent's `EOFError` for the user's wish to stop."""

    @functools.wraps(command)
    def run(**given: Any) -> None:
        try:
            command(**given)
        except Exception as error:
            if hasattr(error, BLAME):
                raise ZodiacError(getattr(error, BLAME)) from error
            raise

    return run


COMMANDS: list[Callable[..., None]] = [
    *(train, evaluate, balance, sweep, compare, exploit, analyse),
    *(serve, play, replay),
    *(export, dataset, signs, deck, bench),
]
for each in COMMANDS:
    app.command()(_blaming(each))


def _forgive_encoding() -> None:
    """A name may not fit the terminal's encoding, and typed bytes may not be text."""
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            with suppress(io.UnsupportedOperation):
                stream.reconfigure(errors="replace")


def _plain_warning(message: object, *place: object, **more: object) -> str:
    """Without the line of our code that gave it."""
    return f"warning: {message}\n"


def main() -> None:
    _forgive_encoding()
    warnings.formatwarning = _plain_warning
    try:
        with stopping_once():
            app()
    except KeyboardInterrupt:
        sys.exit(130)
    except ZodiacError as error:
        sys.exit(f"zodiac: {error}")
    except MemoryError:
        sys.exit("zodiac: there is not enough memory: ask for fewer games or a smaller network")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"zodiac: {place}{error.strerror or error}")
