"""`zodiac evaluate`: one agent against opponents, or a round robin."""

import functools
from pathlib import Path
from typing import Annotated, Any

import typer

from zodiac_env.cli import options as shared
from zodiac_env.cli.game_flags import with_game_flags
from zodiac_env.cli.options import comma_separated, read_count, read_seed
from zodiac_env.cli.output import check_outputs, print_json, report
from zodiac_env.registry import make_game


@with_game_flags()
def evaluate(
    options: dict[str, Any],
    game: shared.GameName,
    agents: Annotated[
        list[str],
        typer.Argument(
            metavar="AGENT...",
            help="greedy, search:3, pretrained, a run or policy file, module:name, and so on. "
            "Two or more play a round robin.",
        ),
    ],
    against: Annotated[
        list[str] | None,
        typer.Option(
            metavar="A,B", help='Opponents, or "ladder" for the standard ones. Default: greedy.'
        ),
    ] = None,
    games: Annotated[str, typer.Option(metavar="N", help="Games in each match.")] = "1000",
    seed: shared.Seed = "0",
    sign: Annotated[
        str | None,
        typer.Option("--sign", help="Keep the agent on this sign, as a one-sign policy is."),
    ] = None,
    opening: shared.Opening = None,
    reference: Annotated[
        bool, typer.Option(help="Beside an agent that keeps its sign, play the opponent with it.")
    ] = True,
    details: Annotated[
        bool, typer.Option("--details", help="Also print results by seat and by sign.")
    ] = False,
    as_json: shared.AsJson = False,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save a row for each game.")
    ] = None,
    html: shared.HtmlFile = None,
    save_games: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save each game, for zodiac replay.")
    ] = None,
    force: shared.Force = False,
    workers: shared.Workers = None,
    executor: shared.ExecutorKind = "local",
    address: shared.Address = None,
) -> None:
    """Compare agents over paired games, with 95% intervals and ratings."""
    from zodiac_env import evaluation

    make_game(game, options)  # so that no --option is taken for one of evaluate's own keywords
    check_outputs({"--csv": csv, "--html": html}, force)
    work = functools.partial(
        evaluation.evaluate,
        game,
        comma_separated(agents),
        None if against is None else comma_separated(against),
        read_count("--games", games),
        read_seed(seed),
        sign=sign,
        opening=opening,
        reference=reference,
        save_games=save_games,
        progress=True,
        workers=workers,
        executor=executor,
        address=address,
        **options,
    )

    def save(result: evaluation.Evaluation) -> None:
        if csv:
            result.save_csv(csv, force)
        if html:
            result.save_html(html, force)

    report(work, lambda r: print_json(r.to_dict()) if as_json else r.show(details), save)
