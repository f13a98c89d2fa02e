"""The flags that set a game's options, declared once for all the commands that take them."""

import functools
import inspect
from collections.abc import Callable
from typing import Annotated, Any

import typer

from zodiac_env.cli.options import read_assignments, read_value
from zodiac_env.support.errors import OptionError

Command = Callable[..., None]
_flag = functools.partial(typer.Option, rich_help_panel="Game options")


def game_options(
    players: Annotated[
        int | None, _flag(help="Clash: 2, or 4 in teams. Astrocards: 2 to 6.")
    ] = None,
    signs: Annotated[
        str | None, _flag(metavar="A,B", help="A sign for each seat, such as leo,pisces.")
    ] = None,
    strategic: Annotated[bool, _flag("--strategic", help="Clash: the strategic variant.")] = False,
    max_turns: Annotated[
        str | None, _flag(metavar="N", help="Clash: truncate after N turns.")
    ] = None,
    protect_spawns: Annotated[
        bool, _flag("--protect-spawns", help="Clash: the stars that Leo adds are protected.")
    ] = False,
    aries_spares_protected: Annotated[
        bool, _flag("--aries-spares-protected", help="Clash: Aries destroys no protected star.")
    ] = False,
    mirror_matches: Annotated[
        bool | None, _flag(help="Clash: whether two players may have one sign. Default: they may.")
    ] = None,
    powers: Annotated[
        str | None, _flag(metavar="A,B", help="Clash: who has its power, such as false,true.")
    ] = None,
    supplies: Annotated[
        str | None, _flag(metavar="A,B", help="Clash: each side's stars, such as 10,8.")
    ] = None,
    head_start: Annotated[
        str | None, _flag(metavar="A,B", help="Clash: stars that each side has out at the start.")
    ] = None,
    tiebreak: Annotated[
        str | None, _flag(metavar="stars", help="Clash: at the turn limit, more stars win.")
    ] = None,
    first_player: Annotated[
        str | None, _flag(metavar="SEAT", help="Astrocards: who starts, from 0, or random.")
    ] = None,
    rounds: Annotated[str | None, _flag(metavar="N", help="Astrocards: deals in a game.")] = None,
    edition: Annotated[
        str | None, _flag(metavar="FILE", help="Astrocards: an edition's CSV file.")
    ] = None,
    option: Annotated[
        list[str] | None,
        _flag(
            metavar="KEY=VALUE",
            help="Any option of the game, such as ophiuchus=true. JSON values work. Repeatable.",
        ),
    ] = None,
) -> dict[str, Any]:
    """Keywords for `make_game`, without those that were not given."""
    typed = {"signs": signs, "max_turns": max_turns, "rounds": rounds, "first_player": first_player}
    typed |= {"powers": powers, "supplies": supplies, "head_start": head_start}
    typed |= {"tiebreak": tiebreak}
    flags = {key: read_value(key, text) for key, text in typed.items() if text is not None}
    flags |= {"players": players, "edition": edition, "mirror_matches": mirror_matches}
    switches = {
        "strategic": strategic,
        "protect_spawns": protect_spawns,
        "aries_spares_protected": aries_spares_protected,
    }
    flags |= {key: True for key, on in switches.items() if on}
    options = read_assignments("--option", option)
    for key, value in flags.items():
        if value is not None:
            if key in options:
                raise OptionError(f"{key!r} is given twice")
            options[key] = value
    return options


def with_flags(
    name: str, read: Callable[..., Any], without: tuple[str, ...] = ()
) -> Callable[[Command], Command]:
    """Offers the parameters of `read` as flags, and passes its result as the argument `name`."""
    flags = [p for p in inspect.signature(read).parameters.values() if p.name not in without]

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(**given: Any) -> None:
            value = read(**{flag.name: given.pop(flag.name) for flag in flags})
            command(**given, **{name: value})

        own = [p for p in inspect.signature(command).parameters.values() if p.name != name]
        run.__signature__ = inspect.Signature([*own, *flags])  # type: ignore[attr-defined]
        return run

    return decorate


with_game_flags = functools.partial(with_flags, "options", game_options)
