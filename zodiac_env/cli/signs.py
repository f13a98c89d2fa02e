"""`zodiac signs`: the twelve signs, their powers, and the suggested matchups."""

import textwrap
from typing import Annotated, Any

import typer

from zodiac_env.cli.options import AsJson
from zodiac_env.cli.output import print_json
from zodiac_env.core.birthdays import dates_of, sign_of_birthday
from zodiac_env.core.signs import SIGNS, sign_name
from zodiac_env.games.clash.text.lore import LORE, MATCHUPS, MATCHUPS_BY_KIND
from zodiac_env.support.errors import OptionError

JSON_FORMAT = 1
WIDTH = 79


def signs(
    sign: Annotated[str | None, typer.Argument(help="Show only this sign.")] = None,
    birthday: Annotated[
        str | None, typer.Option(metavar="DATE", help="Show only the sign of, say, 1990-08-05.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List the signs with their dates, lore and powers, and the suggested matchups."""
    if sign is not None and birthday is not None:
        raise OptionError("give a sign or --birthday, not both")
    if birthday is not None:
        sign = sign_of_birthday(birthday)
    shown = SIGNS if sign is None else (sign_name(sign),)
    matchups = [
        {"name": name, "kind": kind, "signs": list(MATCHUPS[name])}
        for kind, names in MATCHUPS_BY_KIND.items()
        for name in names.split()
        if set(MATCHUPS[name]) & set(shown)
    ]
    if as_json:
        cards = [_card(name) for name in shown]
        return print_json({"format": JSON_FORMAT, "signs": cards, "matchups": matchups})
    for name in shown:
        _print_card(_card(name))
    typer.secho("Suggested matchups, for zodiac play --matchup NAME", bold=True)
    for matchup in matchups:
        typer.echo(f"  {matchup['kind']:14}{matchup['name']}")
    return None


def _card(sign: str) -> dict[str, Any]:
    return {"sign": sign, "dates": dates_of(sign), **LORE[sign]._asdict()}


def _print_card(card: dict[str, Any]) -> None:
    typer.secho(f"{card['sign'].title()}, {' to '.join(card['dates'])}", bold=True)
    rows = {
        "element": f"{card['element']}; ruling planet: {card['planet']}",
        "traits": f"{', '.join(card['traits'])}; life direction: {card['direction']}",
        "power": f"{card['power']} Typed as: {card['action']}",
    }
    for label, text in rows.items():
        head = f"  {label:9}"
        typer.echo(
            textwrap.fill(text, WIDTH, initial_indent=head, subsequent_indent=" " * len(head))
        )
    typer.echo()
