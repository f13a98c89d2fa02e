"""`zodiac balance`: which sign is best, and how the rulebook's matchups play out."""

from pathlib import Path
from typing import Annotated, Any

import typer

from zodiac_env.cli import options as shared
from zodiac_env.cli.game_flags import with_game_flags
from zodiac_env.cli.options import comma_separated, read_count, read_seed
from zodiac_env.cli.output import check_outputs, print_json, stdout_kept_for_results
from zodiac_env.registry import DEFAULT_GAME, GAMES, game_class
from zodiac_env.support.checks import one_of
from zodiac_env.support.errors import OptionError

PICTURES = (".png", ".svg", ".pdf")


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
    from zodiac_env.evaluation.balance import measure_balance
    from zodiac_env.evaluation.reports import plots, sheets, signs

    game = one_of("game", game, GAMES)
    if plot and preset:
        raise OptionError("--plot draws the whole matrix, so it cannot go with --preset")
    if plot and plot.suffix.lower() not in PICTURES:
        raise OptionError(f"--plot needs a name that ends in {', '.join(PICTURES)}, not {plot}")
    check_outputs({"--csv": csv, "--html": html, "--plot": plot}, force)
    with stdout_kept_for_results():
        result = measure_balance(
            game,
            agent,
            read_count("--games", games),
            read_seed(seed),
            options,
            presets=_chosen_presets(game, preset),
            matrix=not preset,
            opening=opening,
            progress=True,
            workers=workers,
            executor=executor,
            address=address,
        )
    try:
        if as_json:
            print_json(result.to_dict())
        else:
            signs.print_balance(result)
    finally:  # a closed pipe must not cost the files, nor a full disk the table
        if csv:
            sheets.write_csv(csv, signs.matchup_rows(result))
        if html:
            signs.write_balance_html(result, html)
        if plot:
            plots.save_picture(signs.heat_map(result), plot)


def _chosen_presets(game: str, typed: list[str] | None) -> dict[str, tuple[str, ...]]:
    known = dict(game_class(game).matchups)
    if not typed:
        return known
    if not known:
        raise OptionError(f"{game} has no presets")
    names = [one_of("preset", n, ["all", *known]) for n in comma_separated(typed) or typed]
    return known if "all" in names else {name: known[name] for name in names}
