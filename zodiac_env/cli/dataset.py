"""`zodiac dataset`: games between agents as a Minari dataset."""

from pathlib import Path
from typing import Annotated, Any

import typer

from zodiac_env.cli.game_flags import with_flags, with_game_flags
from zodiac_env.cli.options import AsJson, Force, GameName, Starts, match_flags, read_games
from zodiac_env.cli.output import print_json, stdout_kept_for_results, telling_what_was_kept
from zodiac_env.registry import make_game


@with_game_flags()
@with_flags("playing", match_flags)
def dataset(
    options: dict[str, Any],
    playing: dict[str, Any],
    game: GameName,
    agent: Annotated[
        str, typer.Option("--agent", help="champion, search:3, a run, module:name, and so on.")
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="The dataset's folder.")],
    games: Annotated[
        str | None,
        typer.Option(metavar="N", help="Games to play. Default: 1,000, or as --starts need."),
    ] = None,
    starts: Starts = None,
    against: Annotated[
        str | None, typer.Option(metavar="AGENT", help="The other sides. Default: the agent.")
    ] = None,
    sign: Annotated[str | None, typer.Option("--sign", help="Keep the agent on this sign.")] = None,
    decisive: Annotated[
        bool, typer.Option("--decisive", help="Leave out truncated games.")
    ] = False,
    as_json: AsJson = False,
    force: Force = False,
) -> None:
    """Write games as a Minari dataset: an episode for each seat, with masks and rewards."""
    from zodiac_env.experiments.datasets import write_dataset

    make_game(game, options)  # so that no --option is taken for one of write_dataset's keywords
    playing |= {"against": against, "sign": sign, "decisive": decisive, "overwrite": force}
    with telling_what_was_kept(), stdout_kept_for_results():
        size = read_games(games)
        written = write_dataset(game, agent, out, size, starts=starts, **playing, **options)
    if as_json:
        return print_json(written._asdict() | {"data": str(written.data)})
    left_out = f", less {written.left_out:,} truncated" if written.left_out else ""
    typer.echo(
        f"Wrote {written.episodes:,} episodes and {written.steps:,} steps "
        f"of {written.games:,} games{left_out}.\n"
        f"Open them with minari.MinariDataset({str(written.data)!r})."
    )
    return None
