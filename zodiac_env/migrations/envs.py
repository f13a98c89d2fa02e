"""Games, batches, editions and environments.

Released pickles call `from_options` on each game's class, and `Batch` with its four arguments.
"""

import functools
import pkgutil
from typing import Any

import numpy as np

Data = dict[str, Any]


def _new(kind: str, *arguments: Any) -> Any:
    return pkgutil.resolve_name(KINDS[kind])(*arguments)


def _env(data: Data) -> Data:
    """Copies of 22fdb26's environments play the same games, with or without a seed."""
    return {"_never_seeded": False} | data


def _aec_env(data: Data) -> Data:
    return _env(data) | {"_viewer": data["_viewer"] or _new("viewer")}


def _vector_env(data: Data) -> Data:
    """22fdb26 counted no steps."""
    return {"_steps": np.zeros(data["num_envs"], np.int64), "max_episode_steps": None} | _env(data)


def _seats(data: Data) -> Data:
    """Where the signs left the learner one seat, it keeps that one."""
    seats = data["_open_seats"].tolist()
    fixed = seats[0] if len(seats) == 1 else None
    return data | {"_fixed_seat": fixed, "viewer": data["viewer"] or _new("viewer")}


def _openspiel_state(text: str) -> Data:
    pkgutil.resolve_name("zodiac_env.openspiel")  # which registers the games
    game, state = pkgutil.resolve_name("pyspiel:deserialize_game_and_state")(text)
    return {"game": game, "history": state.history()}


ClashGame = functools.partial(_new, "openspiel_game", "clash")
AstrocardsGame = functools.partial(_new, "openspiel_game", "astrocards")

KINDS = {
    "game": "zodiac_env.core.game:Game",
    "clash": "zodiac_env.games.clash.game:Clash",
    "astrocards": "zodiac_env.games.astrocards.game:Astrocards",
    "edition": "zodiac_env.games.astrocards.edition:Edition",
    "card": "zodiac_env.games.astrocards.edition.cards:Card",
    "batch": "zodiac_env.core.batch:Batch",
    "aec_env": "zodiac_env.envs.aec:TurnEnv",
    "gym_env": "zodiac_env.envs.gym:SeatEnv",
    "vector_env": "zodiac_env.envs.gym_vector:SeatVectorEnv",
    "sb3_env": "zodiac_env.envs.sb3:SB3Env",
    "seats": "zodiac_env.envs.seats:Seats",
    "viewer": "zodiac_env.envs.viewer:Viewer",
    "openspiel_game": "zodiac_env.envs.openspiel:SpielGame",
    "openspiel_state": "zodiac_env.envs.openspiel:SpielState",
    "pgx_env": "zodiac_env.envs.pgx:Env",
    "pgx_state": "zodiac_env.envs.pgx:State",
}
UPGRADES: dict[str, Any] = {
    "edition": [lambda data: {"pictures": None} | data],
    "batch": [dict, lambda data: {"starts": None} | data],
    "aec_env": [_aec_env],
    "vector_env": [_vector_env],
    "sb3_env": [_env],
    "seats": [_seats],
    "openspiel_state": [_openspiel_state],
}
MOVED = {
    "zodiac_env.games.astrocards.cards:Card": KINDS["card"],
    "zodiac_env.envs.sb3:SeatVecEnv": KINDS["sb3_env"],
    "zodiac_env.envs.openspiel:ClashGame": f"{__name__}:ClashGame",
    "zodiac_env.envs.openspiel:AstrocardsGame": f"{__name__}:AstrocardsGame",
}
