"""Knows an agent by what it is and not by its name, to say whether a policy met it in training."""

import hashlib
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

SELF_PLAY = "self-play"  # among the names of those met
OPAQUE = "opaque"  # a mark of what may hold any other agent, as a user's function may
UNNAMED_RUN = "unnamed run"  # the first release gave its runs no id

# The first is of an agent's whole content. The others it shares with its parts and relatives.
Marks = list[str]


def digest(parts: Iterable[Any]) -> str:
    """Of arrays or bytes, in any order."""
    plain: Any = (np.ascontiguousarray(p) if isinstance(p, np.ndarray) else p for p in parts)
    hashes = sorted(hashlib.sha256(part).digest() for part in plain)
    return hashlib.sha256(b"".join(hashes)).hexdigest()[:24]


def is_among(marks: Marks, met: Iterable[Marks]) -> bool | None:
    """None if it cannot be told, as of another policy from the same run."""
    met = list(met)
    if any(marks[0] == other[0] != OPAQUE for other in met):
        return True
    known = {mark for other in met for mark in other}
    return None if OPAQUE in (*marks, *known) or known.intersection(marks) else False


def lineage_of(notes: Mapping[str, Any]) -> Marks:
    """The ids of a policy's run and of those that it started from."""
    return _marks(notes.get("lineage")) or [UNNAMED_RUN]


def recorded_marks(notes: Mapping[str, Any], name: str) -> Marks | None:
    """Of an agent that a policy met under this name."""
    if name == SELF_PLAY:
        return [SELF_PLAY, *lineage_of(notes)]
    return _marks(met.get(name)) if isinstance(met := notes.get("met"), dict) else None


def _marks(stored: Any) -> Marks | None:
    return [str(mark) for mark in stored] if isinstance(stored, list) and stored else None
