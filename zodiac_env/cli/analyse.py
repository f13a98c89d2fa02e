"""`zodiac analyse`: an agent's view of a position, or its review of a recorded game."""

import dataclasses
from typing import Annotated, Any

import typer
from rich.console import Console

from zodiac_env.agents.loading import load_agent
from zodiac_env.cli.game_flags import with_game_flags
from zodiac_env.cli.options import AsJson, Seed, read_seed
from zodiac_env.cli.output import print_json, stdout_kept_for_results
from zodiac_env.core.game import Game
from zodiac_env.play.review import FORMAT, review
from zodiac_env.play.review_text import candidates_text, review_text
from zodiac_env.play.seating import name_on_turn, start_at, strongest_agent
from zodiac_env.records import load_record
from zodiac_env.registry import GAMES
from zodiac_env.support.errors import OptionError
from zodiac_env.support.files import exists


@with_game_flags()
def analyse(
    options: dict[str, Any],
    subject: Annotated[
        str, typer.Argument(metavar="GAME|RECORD", help="A game, with --position, or a saved game.")
    ],
    position: Annotated[
        str | None, typer.Option(metavar="TEXT", help="As env.unwrapped.position() writes it.")
    ] = None,
    agent: Annotated[
        str | None, typer.Option("--agent", metavar="AGENT", help="Who judges. Default: champion.")
    ] = None,
    seed: Seed = "0",
    as_json: AsJson = False,
) -> None:
    """Rank the actions in a position, or find a recorded game's mistakes and where it was lost."""
    if position is not None:
        return _position(subject, options, position, agent, read_seed(seed), as_json)
    if subject.lower() in GAMES and not exists(subject):
        raise OptionError(f"analyse {subject} needs --position TEXT; or name a record to review")
    if options:
        raise OptionError("a record holds its game's options: leave them out")
    record = load_record(subject)
    with stdout_kept_for_results():
        found = review(record, _named(agent, record.game), read_seed(seed), progress=True)
    return print_json(found.to_dict()) if as_json else print(review_text(found, record.history()))


def _position(
    name: str, options: dict[str, Any], text: str, agent: str | None, seed: int, as_json: bool
) -> None:
    if name.lower() not in GAMES and exists(name):
        raise OptionError("give a record or --position, not both")
    batch = start_at(name, options, text)
    seat = int(batch.seat[0])
    with stdout_kept_for_results():
        adviser = load_agent(_named(agent, batch.game), seed)
        with Console(stderr=True).status("Analysing (the first time, this compiles)"):
            candidates = adviser.analyse(batch)
    if not as_json:
        who = name_on_turn(adviser, batch)
        print(f"Analysed by {who}. A value is for seat {seat}, from -1 to +1.\n")
        return print(candidates_text(candidates))
    head = {"format": FORMAT, "game": batch.game.name, "agent": adviser.name, "seat": seat}
    actions = [dataclasses.asdict(candidate) for candidate in candidates]
    return print_json({**head, "position": batch.position(), "actions": actions})


def _named(agent: str | None, game: Game) -> str:
    return strongest_agent(game) if agent is None else agent
