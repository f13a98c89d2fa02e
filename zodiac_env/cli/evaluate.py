"""`zodiac evaluate`: one agent against opponents, or a round robin."""

from pathlib import Path
from typing import Annotated, Any

import typer

from zodiac_env.cli.game_flags import with_flags, with_game_flags
from zodiac_env.cli.options import GameName, Starts, comma_separated, match_flags, read_games
from zodiac_env.cli.output import Output
from zodiac_env.registry import make_game


@with_game_flags()
@with_flags("output", Output)
@with_flags("playing", match_flags)
def evaluate(
    options: dict[str, Any],
    playing: dict[str, Any],
    output: Output,
    game: GameName,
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
    games: Annotated[
        str | None,
        typer.Option(metavar="N", help="Games in each match. Default: 1,000, or as --starts need."),
    ] = None,
    starts: Starts = None,
    sign: Annotated[
        str | None,
        typer.Option("--sign", help="Keep the agent on this sign, as a one-sign policy is."),
    ] = None,
    reference: Annotated[
        bool, typer.Option(help="Beside an agent that keeps its sign, play the opponent with it.")
    ] = True,
    details: Annotated[
        bool,
        typer.Option("--details", help="Also print results by seat and sign, and powers used."),
    ] = False,
    save_games: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save each game, for zodiac replay.")
    ] = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Play only what this command lacked when it stopped.")
    ] = False,
) -> None:
    """Compare agents over paired games, with 95% intervals and ratings."""
    from zodiac_env.evaluation import evaluate

    make_game(game, options)  # so that no --option is taken for one of evaluate's own keywords
    field = comma_separated(agents), None if against is None else comma_separated(against)
    own = {"sign": sign, "reference": reference, "save_games": save_games, "resume": resume}
    own |= {"checkpoint": output.csv or output.html or output.plot or "evaluation"}
    given = {"games": read_games(games), "starts": starts, **own, **playing, **options}
    output = output._replace(force=output.force or resume)  # the files are its own partial ones
    output.report(lambda: evaluate(game, *field, **given), details=details)
