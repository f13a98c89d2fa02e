"""New tables: from a start page's choices, from a point in another game, or to be reviewed."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from zodiac_env.core.batch import Batch
from zodiac_env.core.game import Game
from zodiac_env.core.signs import sign_name
from zodiac_env.play.seating import fill_signs, start_at, strongest_agent
from zodiac_env.play.session import Session
from zodiac_env.play.web.menu import Menu
from zodiac_env.play.web.requests import MAX_ACTIONS, Seat, Setup
from zodiac_env.play.web.table import Table
from zodiac_env.records.entries import clean_names
from zodiac_env.records.reading import parse_record
from zodiac_env.rendering.history import History
from zodiac_env.rendering.words import told_apart
from zodiac_env.support.checks import whole_number
from zodiac_env.support.errors import OptionError
from zodiac_env.support.files import decoded

HEADING_LINES = 100  # at most, among a record's lines that are not actions


def new_game(menu: Menu, setup: Setup) -> Table:
    game, seed = menu.chosen_game(setup.game, setup.settings, len(setup.seats)), _seed(setup)
    chosen = {at: sign_name(seat.sign) for at, seat in enumerate(setup.seats) if seat.sign}
    agents = [menu.agent(game, seat.agent) if seat.agent else None for seat in setup.seats]
    if chosen or game.needs_signs:
        signs = fill_signs(game, chosen, agents, np.random.default_rng(seed))
        game = menu.game(game.name, game.options | {"signs": signs})
    start = Batch.create(game, 1, seed, "numpy").raw[0]
    return _played(menu, History(game, (), [start]), setup, seed)


def played_on(menu: Menu, setup: Setup, source: Table) -> Table:
    source.require_open("playing on")
    history = source.session.history
    at = whole_number("the action to play on from", setup.at, 0, len(history.actions))
    if history.states[at]["done"]:
        raise OptionError("the game is over there: step back first")
    taken = replace(history, states=history.states[: at + 1], actions=history.actions[:at])
    return _played(menu, taken, setup, _seed(setup))


def from_record(menu: Menu, content: bytes) -> Table:
    text = decoded(content, "the record")
    if text.count("\n") > MAX_ACTIONS + HEADING_LINES:
        raise OptionError(f"a record may have {MAX_ACTIONS:,} actions here: use zodiac analyse")
    return _reviewed(menu, parse_record(text, reads_files=False).history())


def from_position(menu: Menu, name: str, text: str) -> Table:
    batch = start_at(name, {}, text)
    return _reviewed(menu, History(batch.game, clean_names(None, batch.players), [batch.raw[0]]))


def seated(menu: Menu, history: History, agents: Sequence[str | None], seed: int) -> Session:
    """Its batch is NumPy's, since the server itself must never wait for the compiler."""
    game = history.game
    players = [menu.agent(game, name) if name else None for name in agents]
    adviser = menu.agent(game, strongest_agent(game))
    session = Session(Batch.create(game, 1, seed, "numpy"), players, history.names, adviser)
    session.take_up(history)
    return session


def _played(menu: Menu, history: History, setup: Setup, seed: int) -> Table:
    history = replace(history, names=_names(history.game, setup.seats))
    return _table(menu, history, [seat.agent for seat in setup.seats], seed, setup.model_dump())


def _reviewed(menu: Menu, history: History) -> Table:
    history = replace(history, game=menu.with_pictures(history.game))
    return _table(menu, history, [None] * history.game.players, 0, None)


def _table(
    menu: Menu, history: History, agents: list[str | None], seed: int, setup: dict[str, Any] | None
) -> Table:
    return Table(secrets.token_hex(8), seated(menu, history, agents, seed), agents, seed, setup)


def _names(game: Game, seats: Sequence[Seat]) -> tuple[str, ...]:
    given = [seat.agent or seat.name.strip() or "Player" for seat in seats]
    return tuple(told_apart(clean_names(given, game.players)))


def _seed(setup: Setup) -> int:
    return secrets.randbits(48) if setup.seed is None else setup.seed
