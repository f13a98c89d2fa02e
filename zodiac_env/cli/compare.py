"""`zodiac compare`: which setting is better, over seeds and games."""

import functools
import inspect
from pathlib import Path
from typing import Annotated, Any

import typer

from zodiac_env.cli import options as shared
from zodiac_env.cli.game_flags import with_game_flags
from zodiac_env.cli.options import comma_separated, read_count, read_seed
from zodiac_env.cli.output import check_outputs, print_json, report
from zodiac_env.support.errors import OptionError


@with_game_flags()
def compare(
    options: dict[str, Any],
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
    seed: shared.Seed = "0",
    opening: shared.Opening = None,
    as_json: shared.AsJson = False,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save a row for each run and opponent.")
    ] = None,
    html: shared.HtmlFile = None,
    plot: shared.PlotFile = None,
    force: shared.Force = False,
    workers: shared.Workers = None,
    executor: shared.ExecutorKind = "local",
    address: shared.Address = None,
) -> None:
    """Compare settings over their seeds, against a fixed panel of opponents."""
    from zodiac_env.experiments.compare import compare
    from zodiac_env.experiments.comparison import Comparison

    check_outputs({"--csv": csv, "--html": html, "--plot": plot}, force)
    if taken := options.keys() & inspect.signature(compare).parameters.keys():
        raise OptionError(f"{min(taken)} is not an option of the game")
    work = functools.partial(
        compare,
        runs,
        None if against is None else comma_separated(against),
        read_count("--games", games),
        read_seed(seed),
        opening=opening,
        progress=True,
        workers=workers,
        executor=executor,
        address=address,
        **options,
    )

    def save(result: Comparison) -> None:
        for path, write in (
            (csv, result.save_csv),
            (html, result.save_html),
            (plot, result.save_plot),
        ):
            if path:
                write(path, force)

    report(work, lambda r: print_json(r.to_dict()) if as_json else r.show(), save)
