"""The one place that knows which games exist."""

import os
import pkgutil
import re
from typing import Any

from zodiac_env.core.batch import Batch
from zodiac_env.core.game import Game
from zodiac_env.core.starts import Starts, read_starts
from zodiac_env.support.checks import one_of, shown
from zodiac_env.support.errors import OptionError

BUILT_IN = ("clash", "astrocards")
DEFAULT_GAME = BUILT_IN[0]
REGISTERED = "ZODIAC_GAMES"  # `name=module:Class` words, in the environment for workers' sake
GAMES = {name: f"zodiac_env.games.{name}.game:{name.title()}" for name in BUILT_IN}
GAMES |= re.findall(r"(\w+)=(\S+)", os.environ.get(REGISTERED, ""))


def register_game(name: str, entry_point: str) -> None:
    """Make the `Game` at `module:Class` known here, and in processes started from now on."""
    if name in BUILT_IN or pkgutil.resolve_name(entry_point).name != name:
        raise OptionError(f"{shown(name)} must be a new name, and the `name` of {entry_point}")
    GAMES[name] = entry_point
    os.environ[REGISTERED] = f"{os.environ.get(REGISTERED, '')} {name}={entry_point}"


def game_class(name: str) -> type[Game]:
    return pkgutil.resolve_name(GAMES[one_of("game", name, GAMES)])


def make_game(name: str, options: dict[str, Any], *callers_options: str) -> Game:
    return game_class(name).from_options(options, *callers_options)


def typed_options(options: dict[str, Any]) -> dict[str, Any]:
    """Options from a file, in which keys may be in any letter case and a count may be `1e3`."""
    read = {}
    for key, value in options.items():
        if key.lower() in read:
            raise OptionError(f"the option {shown(key)} is given twice, in different letter case")
        read[key.lower()] = int(value) if isinstance(value, float) and value.is_integer() else value
    return read


def changed_options(game: Game) -> dict[str, Any]:
    """Those that differ from the defaults."""
    defaults = type(game)().options
    return {key: value for key, value in game.options.items() if value != defaults[key]}


def make_batch(
    game: str,
    n: int,
    seed: int | None = None,
    backend: str = "numba",
    threads: int = 1,
    starts: Starts | None = None,
    **options: Any,
) -> Batch:
    """`n` games, such as of "clash", ready to play. The options are the environment's."""
    made = make_game(game, options, "seed", "backend", "threads", "starts")
    return Batch.create(made, n, seed, backend, threads, read_starts(made, starts))
