"""Knows an agent by its content, under any name, so that a run can record whom it met."""

import hashlib
from collections.abc import Iterable
from typing import Any

import numpy as np

SELF_PLAY = "self-play"  # among the names of those met
OPAQUE = "opaque"  # may hold any other agent, as a user's function may

# An id of the whole agent, and then those that it shares with relatives, such as its run's.
Identity = list[str]


def digest(parts: Iterable[Any]) -> str:
    """Of arrays or bytes, in any order."""
    plain: Any = (np.ascontiguousarray(p) if isinstance(p, np.ndarray) else p for p in parts)
    hashes = sorted(hashlib.sha256(part).digest() for part in plain)
    return hashlib.sha256(b"".join(hashes)).hexdigest()[:24]


def is_among(agent: Identity, met: list[Identity]) -> bool | None:
    """None if it cannot be told, as of another policy from the same run."""
    if any(agent[0] == other[0] != OPAQUE for other in met):
        return True
    known = {part for other in met for part in other}
    return None if OPAQUE in (*agent, *known) or known.intersection(agent) else False


def merged(*records: dict[str, Identity]) -> dict[str, Identity]:
    """Identities by name. A name that has stood for several agents keeps them all."""
    met: dict[str, Identity] = {}
    for record in records:
        met |= {name: [*dict.fromkeys(own + met.get(name, []))] for name, own in record.items()}
    return met
