"""`zodiac export`: an agent's network as an ONNX file."""

from pathlib import Path
from typing import Annotated

import typer

from zodiac_env.cli.options import Force
from zodiac_env.cli.output import check_outputs
from zodiac_env.core.signs import SIGNS
from zodiac_env.registry import GAMES


def export(
    agent: Annotated[
        str,
        typer.Argument(
            metavar="AGENT",
            help="pretrained, champion, a run or policy file, an SB3 .zip, and so on.",
        ),
    ],
    game: Annotated[str, typer.Option("--game", metavar="GAME", help=" or ".join(GAMES) + ".")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The .onnx file to write.")],
    sign: Annotated[
        str | None, typer.Option("--sign", help="Only the network that plays this sign.")
    ] = None,
    force: Force = False,
) -> None:
    """Write an agent's network as ONNX, from observations to `logits` and `values`."""
    from zodiac_env.experiments.export import export_onnx

    check_outputs({"--out": out}, force)
    written = export_onnx(game, agent, out, sign=sign, overwrite=force)
    signs = "every sign" if len(written.signs) == len(SIGNS) else ", ".join(written.signs)
    typer.echo(f"Wrote {out}: the network of {written.network}, for {signs}.")
    if written.search_left_out:
        typer.echo(f"The search is not in the file. To play with one, use {out}+mcts:N.")
