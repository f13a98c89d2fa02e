"""`zodiac deck`: list an Astrocards edition, check it, or make the one that follows it."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated
from warnings import catch_warnings

import typer
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from zodiac_env.cli.options import AsJson, Force, read_seed
from zodiac_env.cli.output import check_outputs, print_json
from zodiac_env.games.astrocards.edition import Edition, load_edition
from zodiac_env.games.astrocards.edition.validity import SET_SIZE, doubts
from zodiac_env.games.astrocards.following import following_edition
from zodiac_env.support.checks import count
from zodiac_env.support.errors import OptionError

JSON_FORMAT = 1


def deck(
    edition: Annotated[str, typer.Argument(help='A CSV file, or "standard".')] = "standard",
    check: Annotated[
        bool, typer.Option("--check", help="Say whether it is valid, without listing its cards.")
    ] = False,
    seed: Annotated[
        str | None, typer.Option(metavar="N", help="Make the edition that follows it.")
    ] = None,
    max_changes: Annotated[
        int | None,
        typer.Option(help="With --seed: new objects in each set that stays, 0 to 4. Default 4."),
    ] = None,
    keep_constellations: Annotated[
        bool, typer.Option("--keep-constellations", help="With --seed: change only objects.")
    ] = False,
    name: Annotated[str | None, typer.Option(help="Give the edition this name.")] = None,
    out: Annotated[Path | None, typer.Option(help="Save it as a CSV file.")] = None,
    force: Force = False,
    as_json: AsJson = False,
) -> None:
    """List or check an Astrocards edition, or make a following one from a seed."""
    if seed is None and (max_changes is not None or keep_constellations):
        raise OptionError("--max-changes and --keep-constellations need --seed")
    check_outputs({"--out": out}, force)

    with catch_warnings(record=True, action="always") as of_pictures:
        result = load_edition(edition)
    if seed is not None:
        result = following_edition(
            read_seed(seed),
            result,
            max_changes=count(
                "--max-changes", SET_SIZE if max_changes is None else max_changes, 0, SET_SIZE
            ),
            keep_constellations=keep_constellations,
        )
    if name is not None:
        result = Edition(name, result.cards, result.pictures)
    if out is not None:
        result.save(out, force)

    warnings = [*doubts(result.cards), *(str(caught.message) for caught in of_pictures)]
    for warning in warnings:
        typer.echo(f"warning: {warning}", err=True)
    summary = (
        f"{result.name}: a valid edition of {len(result.cards)} cards, {len(result.sets)} sets"
    )
    if as_json:
        print_json(_report(result, warnings, with_cards=not check))
    elif out is not None:
        typer.echo(f"{summary}, saved as {out}")
    else:
        if not check:
            Console().print(_table(result))
        typer.echo(summary)


def _report(edition: Edition, warnings: list[str], with_cards: bool) -> dict[str, object]:
    report: dict[str, object] = {
        "format": JSON_FORMAT,
        "name": edition.name,
        "sets": {short: cards[0].group for short, cards in edition.sets.items()},
        "warnings": warnings,
    }
    if with_cards:
        report["cards"] = [asdict(card) for card in edition.cards]
    return report


def _table(edition: Edition) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True, show_edge=False)
    for heading in ("set", "id", "name", "catalogue", "kind", "corner", "mag"):
        table.add_column(heading, overflow="fold", justify="right" if heading == "mag" else "left")
    for cards in edition.sets.values():
        labels = (Text(cards[0].constellation_name, "bold"), Text(cards[0].group, "dim"))
        for card, label in zip(cards, (*labels, None, None), strict=True):
            table.add_row(
                label,
                card.id,
                # Text keeps square brackets in a user's names from being read as markup.
                *map(Text, (card.name, card.catalogue_id, card.kind)),
                Text(card.corner, card.corner),
                "" if card.magnitude is None else f"{card.magnitude:.1f}",
            )
        table.add_section()
    return table
