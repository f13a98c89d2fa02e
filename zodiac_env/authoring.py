"""All that a game's author needs. docs/new-games.md describes it."""

from zodiac_env.cli.main import main
from zodiac_env.core import positions
from zodiac_env.core.chance import below
from zodiac_env.core.episode import any_legal_action
from zodiac_env.core.game import Baseline, Game, Rules, state_dtype
from zodiac_env.core.layout import Layout, Part
from zodiac_env.core.rule import (
    Int,
    Output,
    Setup,
    State,
    anywhere,
    lookup,
    rule,
    when,
    where,
    write_bits,
    write_bytes,
)
from zodiac_env.core.signs import NO_SIGN
from zodiac_env.core.vectorised.columns import Columns, constants
from zodiac_env.registry import register_game
from zodiac_env.rendering import Scene
from zodiac_env.search.uct import uct_baseline

__all__ = [
    "NO_SIGN", "Baseline", "Columns", "Game", "Int", "Layout", "Output", "Part", "Rules", "Scene",
    "Setup", "State", "any_legal_action", "anywhere", "below", "constants", "lookup", "main",
    "positions", "register_game", "rule", "state_dtype", "uct_baseline", "when", "where",
    "write_bits", "write_bytes",
]  # fmt: skip
