"""Gives each copy of a never-seeded environment games of its own."""

import secrets
from typing import Any

from zodiac_env.support.pickling import Pickled


class OwnSeed(Pickled):
    """While no seed has been given, a reset that comes before any step draws a fresh one.

    That starts anew in each copy. So copies that are reset first, as vectorisers do, play different
    games, and copies that play on stay alike. A subclass clears `_seed_due` at every step.
    """

    def _restore(self, data: dict[str, Any]) -> None:
        vars(self).update(data, _copied=True)
        self._seed_due = self._never_seeded

    def _start_unseeded(self) -> None:
        self._never_seeded = self._seed_due = True
        self._copied = False

    def _seed_for_reset(self, given: Any) -> Any:
        return secrets.randbits(64) if given is None and self._seed_due else given

    def _was_reset(self, given: Any) -> None:
        self._never_seeded &= given is None
        self._seed_due = False
