"""Gives each copy of a never-seeded batch or environment games of its own."""

import secrets
from typing import Any


class OwnSeed:
    """While no seed has been given, a reset that comes before any step draws a fresh one.

    That starts anew in each copy. So copies that are reset first, as vectorisers do, play different
    games, and copies that play on stay alike. A subclass clears `_seed_due` at every step.
    """

    _never_seeded = _seed_due = _copied = False  # as the first release's pickles must play on

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _copied=True)
        self._seed_due = self._never_seeded

    def _start_unseeded(self) -> None:
        self._never_seeded = self._seed_due = True

    def _seed_for_reset(self, given: Any) -> Any:
        return secrets.randbits(64) if given is None and self._seed_due else given

    def _was_reset(self, given: Any) -> None:
        self._never_seeded &= given is None
        self._seed_due = False
