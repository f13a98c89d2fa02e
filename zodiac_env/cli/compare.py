"""`zodiac compare`: which setting is better, over seeds and games."""

import inspect
from pathlib import Path
from typing import Annotated, Any

import typer

from zodiac_env.cli.game_flags import with_flags, with_game_flags
from zodiac_env.cli.options import comma_separated, match_flags, read_count
from zodiac_env.cli.output import Output
from zodiac_env.support.errors import OptionError


@with_game_flags()
@with_flags("output", Output)
@with_flags("playing", match_flags)
def compare(
    options: dict[str, Any],
    playing: dict[str, Any],
    output: Output,
    runs: Annotated[
        list[Path], typer.Argument(metavar="DIR...", help="Runs, or folders that hold them.")
    ],
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="A,B", help='The panel, or "ladder". Default: greedy.'),
    ] = None,
    games: Annotated[
        str, typer.Option(metavar="N", help="For each run against each opponent.")
    ] = "1000",
) -> None:
    """Compare settings over their seeds, against a panel of opponents and each other."""
    from zodiac_env.experiments.compare import compare

    if taken := options.keys() & inspect.signature(compare).parameters.keys():
        raise OptionError(f"{min(taken)} is not an option of the game")
    panel = None if against is None else comma_separated(against)
    size = read_count("--games", games)
    output.report(lambda: compare(runs, panel, size, **playing, **options))
