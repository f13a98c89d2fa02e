"""`zodiac balance`: which sign is best, and how the rulebook's matchups play out."""

import functools
from pathlib import Path
from typing import Annotated, Any

import typer

from zodiac_env.cli import options as shared
from zodiac_env.cli.game_flags import with_game_flags
from zodiac_env.cli.options import comma_separated, read_count, read_seed
from zodiac_env.cli.output import check_outputs, print_json, report
from zodiac_env.registry import DEFAULT_GAME, make_game
from zodiac_env.support.errors import OptionError


@with_game_flags(without=("players", "signs"))
def balance(
    options: dict[str, Any],
    game: shared.GameName = DEFAULT_GAME,
    agent: Annotated[
        str, typer.Option("--agent", metavar="AGENT", help="It plays both sides.")
    ] = "search:2",
    games: Annotated[str, typer.Option(metavar="N", help="Games in each matchup.")] = "100",
    preset: Annotated[
        list[str] | None,
        typer.Option(
            metavar="A,B", help='Play only these suggested matchups, such as leo-pisces, or "all".'
        ),
    ] = None,
    opening: shared.Opening = None,
    seed: shared.Seed = "0",
    as_json: shared.AsJson = False,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save a row for each matchup.")
    ] = None,
    html: shared.HtmlFile = None,
    plot: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save the heat map: .png, .svg or .pdf.")
    ] = None,
    force: shared.Force = False,
    workers: shared.Workers = None,
    executor: shared.ExecutorKind = "local",
    address: shared.Address = None,
) -> None:
    """Play every sign against every other, to see which is best."""
    from zodiac_env import evaluation

    if plot and preset:
        raise OptionError("--plot draws the whole matrix, so it cannot go with --preset")
    make_game(game, options)  # so that no --option is taken for one of balance's own keywords
    check_outputs({"--csv": csv, "--html": html, "--plot": plot}, force)
    work = functools.partial(
        evaluation.balance,
        game,
        agent,
        read_count("--games", games),
        read_seed(seed),
        presets=comma_separated(preset) or preset,
        opening=opening,
        progress=True,
        workers=workers,
        executor=executor,
        address=address,
        **options,
    )

    def show(result: evaluation.Balance) -> None:
        if not as_json:
            return result.show()
        for warning in result.warnings:
            typer.echo(f"zodiac: {warning}", err=True)
        return print_json(result.to_dict())

    def save(result: evaluation.Balance) -> None:
        if csv:
            result.save_csv(csv, force)
        if html:
            result.save_html(html, force)
        if plot and result.has_matrix:
            result.save_plot(plot, force)

    report(work, show, save)
