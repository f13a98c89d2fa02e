"""The `zodiac` command: gathers the subcommands and turns bad input into one line."""

import io
import sys
from contextlib import suppress

import typer

from zodiac_env.cli.balance import balance
from zodiac_env.cli.bench import bench
from zodiac_env.cli.deck import deck
from zodiac_env.cli.evaluate import evaluate
from zodiac_env.cli.play import play
from zodiac_env.cli.replay import replay
from zodiac_env.cli.signs import signs
from zodiac_env.cli.train import train
from zodiac_env.support.errors import ZodiacError

app = typer.Typer(
    help="Train, compare and play agents for Zodiac Clash and Astrocards.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(train)
app.command()(evaluate)
app.command()(balance)
app.command()(play)
app.command()(replay)
app.command()(signs)
app.command()(deck)
app.command()(bench)


def _forgive_encoding() -> None:
    """A name may not fit the terminal's encoding, and typed bytes may not be text."""
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            with suppress(io.UnsupportedOperation):
                stream.reconfigure(errors="replace")


def main() -> None:
    _forgive_encoding()
    try:
        app()
    except ZodiacError as error:
        sys.exit(f"zodiac: {error}")
    except MemoryError:
        sys.exit("zodiac: there is not enough memory: ask for fewer games or a smaller network")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(f"zodiac: {place}{error.strerror or error}")
