"""`zodiac play`: a person against agents or other people, in the terminal or in a browser."""

import shlex
import textwrap
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from zodiac_env.agents.base import Agent
from zodiac_env.agents.loading import load_agent
from zodiac_env.cli.game_flags import with_game_flags
from zodiac_env.cli.options import Force, comma_separated, read_seed
from zodiac_env.cli.output import check_outputs
from zodiac_env.core.batch import Batch
from zodiac_env.core.birthdays import sign_of_birthday
from zodiac_env.core.chance import MAX_SEED
from zodiac_env.core.game import Game
from zodiac_env.core.signs import sign_name
from zodiac_env.play.seating import evened, fill_signs, seat_names, strongest_agent
from zodiac_env.play.session import Session
from zodiac_env.play.terminal import WIDTH, play_in_terminal
from zodiac_env.records import Record, load_record
from zodiac_env.registry import DEFAULT_GAME, GAMES, game_class, make_game
from zodiac_env.rendering.history import History
from zodiac_env.rendering.scene import check_drawn
from zodiac_env.support.checks import one_of, whole_number
from zodiac_env.support.errors import OptionError
from zodiac_env.support.files import real_path, user_path

DEFAULT_OPPONENT, DEFAULT_NAME = "greedy", "person"
PEOPLE = ("person", "human")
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
    window: Annotated[bool, typer.Option("--window", help="Click in a browser instead.")] = False,
    sign: Annotated[str | None, typer.Option(help="Your sign. Default: drawn.")] = None,
    birthday: Annotated[
        str | None, typer.Option(metavar="DATE", help="Play the sign of, say, 1990-08-05.")
    ] = None,
    matchup: Annotated[
        str | None, typer.Option(metavar="NAME", help="Signs as `zodiac signs` suggests them.")
    ] = None,
    even: Annotated[
        bool, typer.Option("--even", help="Clash: with the handicap that evens the two signs.")
    ] = False,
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
    if even and (position is not None or resume is not None):
        raise OptionError(f"--even sets up a new game, so it cannot go with {given[0]}")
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
    specs, people = _seats(made, seat, name, others)
    agents = [None if spec is None else _loaded(spec, made, chance) for spec in specs]
    adviser = _loaded(advisers_spec := hints or strongest_agent(made), made, chance)

    chosen = {} if sign is None else {seat: sign_name(sign)}
    chosen |= {} if birthday is None else {seat: sign_of_birthday(birthday)}
    if chosen or (made.needs_signs and not given):
        options["signs"] = fill_signs(made, chosen, agents, chance)
        made = make_game(made.name, options)
    made, handicap = evened(made) if even else (made, "")

    dealer = Batch.create(made, 1, deals := _draw_seed(chance), "numpy")
    if position is not None:
        dealer.reset(options={"position": position})
    history = record.history() if record else History(made, (), [dealer.raw[0]])
    names = seat_names(made, history.states[0], agents, people, by_level=window)
    session = Session(history.taken_over(names), specs, deals)
    if window:
        from zodiac_env.play.web import menu, server, starting
    if save:
        session.save_as(user_path(save))
    again = [word for spec in others or [DEFAULT_OPPONENT] for word in ("--against", spec)]
    again += ["--seat", str(seat)] * bool(seat) + ["--name", name] * (name != DEFAULT_NAME)
    again += ["--window"] * window + (["--hints", hints] if hints else [])
    if handicap:
        print(textwrap.fill(handicap, WIDTH))
    try:
        if window:
            own = {spec: agent for spec, agent in zip(specs, agents, strict=True) if spec and agent}
            offered = menu.Menu(own | {advisers_spec: adviser})
            server.Server().open_game(
                offered, starting.from_session(session, advisers_spec, handicap)
            )
        else:
            play_in_terminal(session, agents, adviser)
    finally:
        _take_leave(session, again)


def _draw_seed(chance: np.random.Generator) -> int:
    return int(chance.integers(MAX_SEED, dtype=np.uint64))


def _loaded(spec: str, game: Game, chance: np.random.Generator) -> Agent:
    agent = load_agent(spec, _draw_seed(chance))
    agent.check(game)
    return agent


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


def _seats(
    game: Game, seat: int, name: str, others: list[str]
) -> tuple[list[str | None], list[str]]:
    """By seat: an agent's spec or None, and a person's name."""
    seats = game.players - 1
    if len(others) not in (0, 1, seats):
        raise OptionError(f"--against lists {len(others)} players, but {seats} other seats exist")
    specs = others[:] if len(others) == seats else (others or [DEFAULT_OPPONENT]) * seats
    specs.insert(whole_number("--seat", seat, 0, seats), f"person:{name}")
    parts = [spec.partition(":") for spec in specs]
    agents = [None if part[0].strip().lower() in PEOPLE else "".join(part) for part in parts]
    return agents, [part[2].strip() or DEFAULT_NAME for part in parts]


def _take_leave(session: Session, again: list[str]) -> None:
    """`again` are the options that seat everyone as they are now."""
    if (path := session.saved_as) is None:
        return
    if session.done:
        words = ["zodiac", "replay", str(path)]
    else:
        words = ["zodiac", "play", "--resume", str(path), "--save", str(path), *again]
    print(f"\nSaved as {path}. To {'watch it' if session.done else 'go on'}: {shlex.join(words)}")
