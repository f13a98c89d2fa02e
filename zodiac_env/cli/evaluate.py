"""`zodiac evaluate`: one agent against opponents, or a round robin."""

from pathlib import Path
from typing import Annotated

import typer

from zodiac_env.cli import options


def evaluate(
    game: options.GameName,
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
    seed: options.Seed = "0",
    sign: Annotated[
        str | None,
        typer.Option("--sign", help="Keep the agent on this sign, as a one-sign policy is."),
    ] = None,
    opening: options.Opening = None,
    reference: Annotated[
        bool, typer.Option(help="Beside an agent that keeps its sign, play the opponent with it.")
    ] = True,
    details: Annotated[
        bool, typer.Option("--details", help="Also print results by seat and by sign.")
    ] = False,
    as_json: options.AsJson = False,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save a row for each game.")
    ] = None,
    html: options.HtmlFile = None,
    save_games: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save each game, for zodiac replay.")
    ] = None,
    force: options.Force = False,
    players: options.Players = None,
    signs: options.Signs = None,
    strategic: options.Strategic = False,
    max_turns: options.MaxTurns = None,
    rounds: options.Rounds = None,
    edition: options.EditionFile = None,
    option: options.OtherOptions = None,
    workers: options.Workers = None,
    executor: options.ExecutorKind = "local",
    address: options.Address = None,
) -> None:
    """Compare agents over paired games, with 95% intervals and ratings."""
    from zodiac_env import evaluation
    from zodiac_env.registry import make_game

    chosen = options.game_options(
        option,
        players=players,
        signs=signs,
        strategic=strategic,
        max_turns=max_turns,
        rounds=rounds,
        edition=edition,
    )
    make_game(game, chosen)  # so that no --option is taken for one of evaluate's own keywords
    options.check_outputs({"--csv": csv, "--html": html}, force)
    with options.stdout_kept_for_results():
        result = evaluation.evaluate(
            game,
            options.comma_separated(agents),
            None if against is None else options.comma_separated(against),
            options.read_count("--games", games),
            options.read_seed(seed),
            sign=sign,
            opening=opening,
            reference=reference,
            save_games=save_games,
            progress=True,
            workers=workers,
            executor=executor,
            address=address,
            **chosen,
        )
    try:
        if as_json:
            options.print_json(result.to_dict())
        else:
            result.show(details)
    finally:  # a closed pipe must not cost the files, nor a full disk the table
        if csv:
            result.save_csv(csv, force)
        if html:
            result.save_html(html, force)
