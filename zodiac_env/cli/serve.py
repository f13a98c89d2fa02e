"""`zodiac serve`: play, watch and review in a browser."""

from pathlib import Path
from typing import Annotated

import typer

from zodiac_env.agents.loading import load_agent
from zodiac_env.cli.options import comma_separated


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8000,
    agents: Annotated[
        list[str] | None,
        typer.Option(metavar="A,B", help="Offer these too, such as runs/leo. Repeatable."),
    ] = None,
    edition: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Astrocards: an edition's CSV file.")
    ] = None,
    keep_in: Annotated[
        Path | None,
        typer.Option(
            metavar="DIR", help="For the games. Default: ~/.local/share/zodiac_env/games."
        ),
    ] = None,
    host: Annotated[
        str, typer.Option(help="Where to listen. Anyone who can reach it can play.")
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Another name by which browsers reach it. Repeatable."),
    ] = None,
    warm_up: Annotated[
        bool, typer.Option(help="Get the built-in agents ready at once, not when first needed.")
    ] = True,
) -> None:
    """Play, watch and review games in a browser."""
    from zodiac_env.play.web.menu import Menu
    from zodiac_env.play.web.server import Server

    own = {spec: load_agent(spec) for spec in comma_separated(agents)}
    menu = Menu(own, edition)
    for spec in own:
        menu.require_a_game(spec)
    Server(host, port, comma_separated(allow_host)).serve_games(menu, keep_in, warm_up)
