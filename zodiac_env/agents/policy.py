"""A trained policy, and its file."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np

from zodiac_env.core.batch import Batch
from zodiac_env.core.signs import SIGNS
from zodiac_env.migrations.agents import policy_notes
from zodiac_env.registry import GAMES, game_class
from zodiac_env.search.forward import Compiled
from zodiac_env.search.settings import checked_settings
from zodiac_env.search.shapes import is_network_for
from zodiac_env.support.archive import Arrays, load_archive, save_archive
from zodiac_env.support.checks import shown
from zodiac_env.support.errors import ParseError
from zodiac_env.support.files import PathLike
from zodiac_env.support.identity import OPAQUE, Identity, digest
from zodiac_env.support.pickling import Pickled

FORMAT_VERSION = 3


@dataclass(frozen=True)
class Policy(Pickled):
    """A network for one game, and for one sign or (None) any."""

    game: str
    sign: str | None
    weights: Arrays  # float32
    notes: dict[str, Any]  # how it was made, as docs/formats.md lists

    def _data(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @property
    def squashed(self) -> bool:
        """Whether its value goes through tanh."""
        return self.notes.get("method") == "search"

    @cached_property
    def forward(self) -> Callable[[Batch], tuple[np.ndarray, np.ndarray]]:
        by_sign = np.zeros(len(SIGNS) + 1, int)
        return Compiled(game_class(self.game), [self.weights], [self.squashed], by_sign)

    @cached_property
    def identity(self) -> Identity:
        """One from another framework may be any of ours in disguise."""
        whole = digest(array.astype(np.float16) for array in self.weights.values())
        return [whole, *self.notes.get("lineage", [OPAQUE])]

    def metadata(self) -> dict[str, Any]:
        version = game_class(self.game).version
        met = {"trained_against": [*self.notes["met"]]} if "met" in self.notes else {}
        return {"game": self.game, "env_version": version, "sign": self.sign} | self.notes | met

    def save(self, path: PathLike) -> None:
        """Weights are stored in half precision."""
        halved = {name: array.astype(np.float16) for name, array in self.weights.items()}
        save_archive(path, "policy", FORMAT_VERSION, self.metadata(), halved)


def load_policy(path: PathLike) -> Policy:
    metadata, arrays = load_archive(path, "policy", FORMAT_VERSION)
    game, sign, notes = read_metadata(path, metadata)
    with np.errstate(all="ignore"):
        finite = all(np.isfinite(array.astype(np.float16)).all() for array in arrays.values())
    if not (finite and is_network_for(game_class(game), arrays)):
        raise ParseError(f"{path} is damaged: its weights are not a network for {game}")
    return Policy(
        game, sign, {key: array.astype(np.float32) for key, array in arrays.items()}, notes
    )


def read_metadata(path: PathLike, stored: dict[str, Any]) -> tuple[str, str | None, dict[str, Any]]:
    """The game, the sign and the notes."""
    notes, head = dict(stored), ("format", "format_version", "game", "env_version", "sign")
    _, version, game, coding, sign = (notes.pop(key, None) for key in head)
    if game not in list(GAMES) or sign not in (None, *SIGNS):
        raise ParseError(f"{path} is for an unknown game or sign: {shown(game)}, {shown(sign)}")
    if coding != (wanted := game_class(game).version):
        raise ParseError(f"{path} is for {game}_v{shown(coding)}, not {game}_v{wanted}")
    try:
        notes = policy_notes(notes, game, version)
        notes["search"] = checked_settings(notes.get("search", {}))
        lists = [notes.get("lineage", [OPAQUE]), *notes.get("met", {}).values()]
        sound = all(isinstance(one, list) and {*map(type, one)} == {str} for one in lists)
        sound &= all(each in SIGNS for each in notes.get("signs", SIGNS) or [None])
    except (ValueError, TypeError, AttributeError):
        sound = False
    if not sound:
        raise ParseError(f"{path} is damaged: its notes are not a policy's")
    return game, sign, notes
