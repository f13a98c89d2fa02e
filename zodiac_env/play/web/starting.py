"""New tables: from a start page's choices, from a point in another game, or to be reviewed."""

import secrets
from dataclasses import replace

import numpy as np

from zodiac_env.agents.base import Agent
from zodiac_env.core.batch import Batch
from zodiac_env.core.game import Game
from zodiac_env.core.signs import sign_name
from zodiac_env.play.seating import fill_signs, seat_names, start_at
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
        game = menu.chosen_game(setup.game, setup.settings, len(setup.seats))
    else:
        game = source.session.game
        whole_number("the number of seats", len(setup.seats), game.players, game.players)
    agents = [None if seat.agent is None else menu.agent(game, seat.agent) for seat in setup.seats]
    if source and setup.at is not None:
        history = _until(source, setup.at)
    else:
        game = game if source else _with_signs(menu, game, setup, agents, seed)
        history = History(game, (), [Batch.create(game, 1, seed, "numpy").raw[0]])
    people = [seat.name.strip() or "Player" for seat in setup.seats]
    history.names = seat_names(game, history.states[0], agents, people)
    session = Session(history, [seat.agent for seat in setup.seats], seed)
    return Table(session, setup.model_dump(), adviser=source.adviser if source else None)


def from_session(session: Session, adviser: str) -> Table:
    """Its rematch is a new start of the same game."""
    table = Table(session, None, adviser=adviser)
    seats = [Seat(agent=a, name=n) for a, n in zip(session.agents, session.names, strict=True)]
    table.setup = Setup(seats=seats, source=table.id, at=None).model_dump()
    return table


def from_record(menu: Menu, content: bytes) -> Table:
    text = decoded(content, "the record")
    if text.count("\n") > MAX_ACTIONS + HEADING_LINES:
        raise OptionError(f"a record may have {MAX_ACTIONS:,} actions here: use zodiac analyse")
    return _reviewed(menu, parse_record(text, reads_files=False).history())


def from_position(menu: Menu, name: str, text: str) -> Table:
    batch = start_at(name, {}, text)
    return _reviewed(menu, History(batch.game, clean_names(None, batch.players), [batch.raw[0]]))


def _reviewed(menu: Menu, history: History) -> Table:
    history.game = menu.with_pictures(history.game)
    return Table(Session(history, [None] * history.game.players, 0), None)


def _with_signs(
    menu: Menu, game: Game, setup: Setup, agents: list[Agent | None], seed: int
) -> Game:
    chosen = {at: sign_name(seat.sign) for at, seat in enumerate(setup.seats) if seat.sign}
    if not (chosen or game.needs_signs):
        return game
    signs = fill_signs(game, chosen, agents, np.random.default_rng(seed))
    return menu.game(game.name, game.options | {"signs": signs})


def _until(source: Table, at: int) -> History:
    source.require_open("playing on")
    history = source.session.history
    whole_number("the action to play on from", at, 0, len(history.actions))
    if history.states[at]["done"]:
        raise OptionError("the game is over there: step back first")
    return replace(history, states=history.states[: at + 1], actions=history.actions[:at])
