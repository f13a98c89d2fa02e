"""`zodiac balance`: which sign is best, and how the rulebook's matchups play out."""

from typing import Annotated, Any

import typer

from zodiac_env.cli.game_flags import with_flags, with_game_flags
from zodiac_env.cli.options import (
    GameName,
    Starts,
    comma_separated,
    match_flags,
    read_assignments,
    read_games,
    read_values,
)
from zodiac_env.cli.output import Output
from zodiac_env.registry import DEFAULT_GAME, make_game


@with_game_flags(without=("players", "signs"))
@with_flags("output", Output)
@with_flags("playing", match_flags)
def balance(
    options: dict[str, Any],
    playing: dict[str, Any],
    output: Output,
    game: GameName = DEFAULT_GAME,
    agent: Annotated[
        str, typer.Option("--agent", metavar="AGENT", help="It plays both sides.")
    ] = "search:2",
    games: Annotated[
        str | None,
        typer.Option(metavar="N", help="Games in each matchup. Default: 100, or as --starts need."),
    ] = None,
    starts: Starts = None,
    preset: Annotated[
        list[str] | None,
        typer.Option(
            metavar="A,B", help='Play only these suggested matchups, such as leo-pisces, or "all".'
        ),
    ] = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY=A,B",
            help="Compare rules, such as strategic=false,true or head_start=[0,0],[2,0]. "
            "Repeat it for a grid.",
        ),
    ] = None,
) -> None:
    """Play every sign against every other, to see which is best."""
    from zodiac_env.evaluation import balance

    make_game(game, options)  # so that no --option is taken for one of balance's own keywords
    playing |= {"games": read_games(games), "presets": comma_separated(preset) or preset}
    playing |= {"starts": starts, "vary": read_assignments("--vary", vary, read_values)}
    output.report(lambda: balance(game, agent, **playing, **options))
