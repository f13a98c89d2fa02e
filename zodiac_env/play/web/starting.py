"""New tables: from a start page's choices, from a point in another game, or to be reviewed."""

import secrets

import numpy as np

from zodiac_env.agents.base import Agent
from zodiac_env.core.batch import Batch
from zodiac_env.core.game import Game
from zodiac_env.core.signs import sign_name
from zodiac_env.play.seating import evened, fill_signs, seat_names, start_at
from zodiac_env.play.session import Session
from zodiac_env.play.web.menu import Menu
from zodiac_env.play.web.requests import MAX_ACTIONS, Seat, Setup
from zodiac_env.play.web.table import Table
from zodiac_env.records.reading import parse_record
from zodiac_env.records.record import clean_names
from zodiac_env.rendering.history import History
from zodiac_env.support.checks import whole_number
from zodiac_env.support.errors import OptionError
from zodiac_env.support.files import decoded

HEADING_LINES = 100  # at most, among a record's lines that are not actions


def new_game(menu: Menu, setup: Setup, source: Table | None) -> Table:
    seed = secrets.randbits(48) if setup.seed is None else setup.seed
    if source is None:
        game, handicap = chosen_game(menu, setup, seed)
    else:
        game, handicap = source.session.game, source.handicap
        whole_number("the number of seats", len(setup.seats), game.players, game.players)
    if source and setup.at is not None:
        history = _until(source, setup.at)
    else:
        history = History(game, (), [Batch.create(game, 1, seed, "numpy").raw[0]])
    history = history.taken_over(_names(menu, history, setup.seats))
    session = Session(history, [seat.agent for seat in setup.seats], seed)
    return Table(session, setup, adviser=source.adviser if source else None, handicap=handicap)


def chosen_game(menu: Menu, setup: Setup, seed: int) -> tuple[Game, str]:
    """With its signs, and the words of any handicap."""
    game = menu.chosen_game(setup.game, setup.settings, len(setup.seats))
    chosen = {at: sign_name(seat.sign) for at, seat in enumerate(setup.seats) if seat.sign}
    if chosen or game.needs_signs:
        agents, chance = _agents(menu, game, setup.seats), np.random.default_rng(seed)
        game = menu.game(
            game.name, game.options | {"signs": fill_signs(game, chosen, agents, chance)}
        )
    return evened(game) if setup.even else (game, "")


def rematch(menu: Menu, table: Table, stand_in: str | None) -> Table:
    """A table holds all that it began with, so the one that it came from may be gone."""
    if table.setup is None:
        raise OptionError("this game was not played here: play on from it instead")
    setup = table.setup.model_copy(update={"seed": None, "seats": _seats(menu, table, stand_in)})
    return new_game(menu, setup, table if setup.source else None)


def reseat(menu: Menu, table: Table, stand_in: str | None) -> None:
    """In place of the agents that this server lacks."""
    assert table.setup is not None
    session, seats = table.session, _seats(menu, table, stand_in)
    session.history = session.history.taken_over(_names(menu, session.history, seats))
    session.agents, table.setup.seats = [seat.agent for seat in seats], seats


def absent_agents(menu: Menu, table: Table) -> list[str]:
    specs = dict.fromkeys(table.session.agents)
    return [spec for spec in specs if spec is not None and spec not in menu.agents]


def from_session(session: Session, adviser: str, handicap: str) -> Table:
    """Its rematch is a new start of the same game."""
    table = Table(session, None, adviser=adviser, handicap=handicap)
    seats = [Seat(agent=a, name=n) for a, n in zip(session.agents, session.names, strict=True)]
    table.setup = Setup(seats=seats, source=table.id, at=None)
    return table


def from_record(menu: Menu, content: bytes) -> Table:
    text = decoded(content, "the record")
    if text.count("\n") > MAX_ACTIONS + HEADING_LINES:
        raise OptionError(f"a record may have {MAX_ACTIONS:,} actions here: use zodiac analyse")
    return _reviewed(menu, parse_record(text, reads_files=False).history())


def from_position(menu: Menu, name: str, text: str) -> Table:
    batch = start_at(name, menu.options(name), text)
    return _reviewed(menu, History(batch.game, clean_names(None, batch.players), [batch.raw[0]]))


def _reviewed(menu: Menu, history: History) -> Table:
    history.game = menu.with_pictures(history.game)
    return Table(Session(history, [None] * history.game.players, 0), None)


def _seats(menu: Menu, table: Table, stand_in: str | None) -> list[Seat]:
    assert table.setup is not None
    absent, change = absent_agents(menu, table) if stand_in else [], {"agent": stand_in}
    return [it.model_copy(update=change) if it.agent in absent else it for it in table.setup.seats]


def _agents(menu: Menu, game: Game, seats: list[Seat]) -> list[Agent | None]:
    return [None if seat.agent is None else menu.agent(game, seat.agent) for seat in seats]


def _names(menu: Menu, history: History, seats: list[Seat]) -> tuple[str, ...]:
    game, people = history.game, [seat.name.strip() or "Player" for seat in seats]
    return seat_names(game, history.states[0], _agents(menu, game, seats), people, by_level=True)


def _until(source: Table, at: int) -> History:
    source.require_open("playing on")
    history = source.session.history
    whole_number("the action to play on from", at, 0, len(history.actions))
    if history.states[at]["done"]:
        raise OptionError("the game is over there: step back first")
    return history.until(at)
