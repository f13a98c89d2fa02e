"""`zodiac play`: a person against agents or other people, in the terminal or in a window."""

import shlex
import textwrap
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from zodiac_env.agents.loading import load_agent
from zodiac_env.cli.game_flags import with_game_flags
from zodiac_env.cli.options import Force, comma_separated, read_seed
from zodiac_env.cli.output import check_outputs
from zodiac_env.core.batch import Batch
from zodiac_env.core.birthdays import sign_of_birthday
from zodiac_env.core.game import Game
from zodiac_env.core.signs import SIGNS, sign_name
from zodiac_env.play.commentary import foreign_sign
from zodiac_env.play.seating import draw_seed, fill_seats, fill_signs, strongest_agent
from zodiac_env.play.session import Session
from zodiac_env.play.terminal import WIDTH, play_in_terminal
from zodiac_env.play.window import open_window, play_in_window
from zodiac_env.records import Record, load_record
from zodiac_env.registry import DEFAULT_GAME, GAMES, game_class, make_game
from zodiac_env.rendering.scene import check_drawn
from zodiac_env.support.checks import one_of, whole_number
from zodiac_env.support.errors import OptionError
from zodiac_env.support.files import real_path, user_path

DEFAULT_OPPONENT, DEFAULT_NAME = "greedy", "person"
GAME_HELP = f"{' or '.join(GAMES)}. Default: {DEFAULT_GAME}."


@with_game_flags()
def play(
    options: dict[str, Any],
    game: Annotated[str | None, typer.Argument(metavar="GAME", help=GAME_HELP)] = None,
    against: Annotated[
        list[str] | None,
        typer.Option(
            metavar="AGENT",
            help="An agent, person or person:NAME: one for all other seats, or a list with one "
            f"for each. Default: {DEFAULT_OPPONENT}.",
        ),
    ] = None,
    window: Annotated[bool, typer.Option("--window", help="Click, instead of typing.")] = False,
    sign: Annotated[str | None, typer.Option(help="Your sign. Default: drawn.")] = None,
    birthday: Annotated[
        str | None, typer.Option(metavar="DATE", help="Play the sign of, say, 1990-08-05.")
    ] = None,
    matchup: Annotated[
        str | None, typer.Option(metavar="NAME", help="Signs as `zodiac signs` suggests them.")
    ] = None,
    seat: Annotated[int, typer.Option(help="Your seat, from 0.")] = 0,
    name: Annotated[str, typer.Option(help="Your name.")] = DEFAULT_NAME,
    hints: Annotated[
        str | None, typer.Option(metavar="AGENT", help="Who gives hints. Default: champion.")
    ] = None,
    save: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Keep a record, after every action.")
    ] = None,
    resume: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Go on with an unfinished record.")
    ] = None,
    position: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Start from this position.")
    ] = None,
    seed: Annotated[
        str | None, typer.Option(metavar="N", help="Repeat a start, and the agents' choices.")
    ] = None,
    force: Force = False,
) -> None:
    """Play against an agent or another person."""
    starts: dict[str, object] = {"--sign": sign, "--birthday": birthday, "--matchup": matchup}
    starts |= {"--signs": options.get("signs"), "--position": position, "--resume": resume}
    if len(given := [flag for flag, value in starts.items() if value is not None]) > 1:
        raise OptionError(f"{given[0]} and {given[1]} both settle your sign: give one of them")
    others = comma_separated(against)
    record = None if resume is None else _unfinished(resume, game, options, others)
    same_file = resume and save and real_path(resume) == real_path(save)
    check_outputs({"--save": save}, force or bool(same_file))

    if matchup is not None:
        matchups = game_class(game or DEFAULT_GAME).matchups or game_class(DEFAULT_GAME).matchups
        options["signs"] = matchups[one_of("matchup", matchup, matchups)]
    if len(others) > 1 and "signs" not in options:
        options.setdefault("players", len(others) + 1)
    made = record.game if record else make_game(game or DEFAULT_GAME, options)
    if window:
        check_drawn(made)
    chance = np.random.default_rng(None if seed is None else read_seed(seed))
    agents, names = fill_seats(made, _specs(made, seat, name, others), chance)
    adviser = load_agent(hints or strongest_agent(made), draw_seed(chance))
    adviser.check(made)

    chosen = {} if sign is None else {seat: sign_name(sign)}
    chosen |= {} if birthday is None else {seat: sign_of_birthday(birthday)}
    if chosen or (made.needs_signs and not given):
        options["signs"] = fill_signs(made, chosen, agents, chance)
        made = make_game(made.name, options)

    with ExitStack() as stack:
        screen = stack.enter_context(open_window(made.title)) if window else None
        batch = Batch.create(made, 1, draw_seed(chance), "numba" if any(agents) else "numpy")
        if position is not None:
            batch.reset(options={"position": position})
        session = Session(batch, agents, names, adviser)
        if record:
            session.take_up(record.history())
        if save:
            session.save_as(user_path(save))
        _introduce(session, typed=not window)
        again = [word for spec in others or [DEFAULT_OPPONENT] for word in ("--against", spec)]
        again += ["--seat", str(seat)] * bool(seat) + ["--name", name] * (name != DEFAULT_NAME)
        again += ["--window"] * window + (["--hints", hints] if hints else [])
        stack.callback(_take_leave, session, again)
        if screen:
            play_in_window(session, screen)
        else:
            play_in_terminal(session)


def _unfinished(path: Path, game: str | None, options: dict[str, Any], others: list[str]) -> Record:
    record = load_record(path)
    if options or (game or record.game.name).lower() != record.game.name:
        raise OptionError("--resume takes the game and its options from the record: leave them out")
    if record.result.status != "unfinished":
        raise OptionError(f"the game in {path} is over: watch it with zodiac replay")
    if not others:
        # A name in a file must never choose what is loaded and run.
        raise OptionError(f"--resume needs --against; the players were {', '.join(record.players)}")
    return record


def _specs(game: Game, seat: int, name: str, others: list[str]) -> list[str]:
    seats = game.players - 1
    if len(others) not in (0, 1, seats):
        raise OptionError(f"--against lists {len(others)} players, but {seats} other seats exist")
    specs = others[:] if len(others) == seats else (others or [DEFAULT_OPPONENT]) * seats
    specs.insert(whole_number("--seat", seat, 0, seats), f"person:{name}")
    return specs


def _introduce(session: Session, typed: bool) -> None:
    """State the goal, and the signs' powers in a game that is played with them."""
    opening = f"{session.game.title}. {session.game.goal}" + " Type rules for more." * typed
    print(textwrap.fill(opening, WIDTH))
    if session.game.powers:
        for name, index in zip(session.names, session.batch.signs[0], strict=True):
            power = session.game.powers[SIGNS[index]]
            said = f"{name} plays {SIGNS[index].title()}. {power.text} Typed as: {power.action}"
            print(textwrap.fill(said, WIDTH, subsequent_indent="  "))
    for seat, agent in enumerate(session.agents):
        if agent and (foreign := foreign_sign(agent, session.batch, seat)):
            typer.echo(f"warning: {agent.name} was not trained for {foreign.title()}", err=True)


def _take_leave(session: Session, again: list[str]) -> None:
    """`again` are the options that seat everyone as they are now."""
    if (path := session.saved_as) is None:
        return
    if session.done:
        words = ["zodiac", "replay", str(path)]
    else:
        words = ["zodiac", "play", "--resume", str(path), "--save", str(path), *again]
    print(f"\nSaved as {path}. To {'watch it' if session.done else 'go on'}: {shlex.join(words)}")
