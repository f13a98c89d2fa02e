"""Opens what earlier releases stored. No other package knows what they looked like.

Each area's module has three tables, and imports nothing heavy until it is called:

- `KINDS`: for each name that a pickle holds, today's class, as "module:name".
- `UPGRADES`: for a kind, the functions that each take its data one version on. Version 0 is the
  `__dict__` that the releases up to 566e0da pickled. A kind without any is at version 1.
- `MOVED`: for each class path in those releases' pickles that is gone, what to use in its place.
"""

import pkgutil
from collections.abc import Callable
from typing import Any

from zodiac_env.migrations import agents, envs, records, reports, runs
from zodiac_env.migrations.finder import MovedNames
from zodiac_env.support.errors import ParseError

Data = dict[str, Any]

AREAS: tuple[Any, ...] = agents, envs, records, reports, runs
KINDS: dict[str, str] = {kind: path for area in AREAS for kind, path in area.KINDS.items()}
KIND_OF = {path: kind for kind, path in KINDS.items()}
UPGRADES: dict[str, list[Callable[[Data], Data]]] = {
    kind: area.UPGRADES.get(kind, [dict]) for area in AREAS for kind in area.KINDS
}
FINDER = MovedNames({old: new for area in AREAS for old, new in area.MOVED.items()})


def load(kind: str | type) -> Any:
    """An empty object of a kind, or of a user's subclass. Every pickle names this function."""
    if isinstance(kind, str) and kind not in KINDS:
        raise ParseError(f"this pickle holds a {kind}, from a later release: upgrade zodiac_env")
    cls: Any = pkgutil.resolve_name(KINDS[kind]) if isinstance(kind, str) else kind
    return cls.__new__(cls)


def upgraded(kind: str, state: tuple[int, Data] | Data) -> Data:
    """Today's data, from a version and its data or from a bare `__dict__`."""
    (version, data), steps = state if isinstance(state, tuple) else (0, state), UPGRADES[kind]
    if version > len(steps):
        raise ParseError(
            f"this pickle holds version {version} of {kind}, but this release reads up to version "
            f"{len(steps)}: upgrade zodiac_env"
        )
    for step in steps[version:]:
        data = step(data)
    return data
