"""`zodiac serve`: play, watch and review in a browser."""

from pathlib import Path
from typing import Annotated

import typer

from zodiac_env.cli.options import comma_separated
from zodiac_env.support.errors import import_extra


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
) -> None:
    """Play, watch and review games in a browser."""
    for module in ("starlette", "uvicorn"):
        import_extra(module, "web")
    from zodiac_env.play.web import server

    files = {"edition": edition} if edition else {}
    server.serve(host, port, comma_separated(allow_host), comma_separated(agents), files, keep_in)
