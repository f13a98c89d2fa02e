"""What the environments share: their seeds, their copies, and the rule that reset comes first."""

import secrets
from typing import Any

from gymnasium.spaces import Discrete

from zodiac_env.envs.spaces import MaskedDiscrete
from zodiac_env.support.errors import ZodiacError
from zodiac_env.support.pickling import Pickled


class BaseEnv(Pickled):
    """While no seed has been given, a reset that comes before any step draws a fresh one.

    That starts anew in each copy. So copies that are reset first, as vectorisers do, play different
    games, and copies that play on stay alike. A subclass clears `_seed_due` at every step.
    """

    _never_seeded = _seed_due = True
    _started = _copied = False

    def _restore(self, data: dict[str, Any]) -> None:
        vars(self).update(data, _copied=True)
        self._seed_due = self._never_seeded
        for space in (*data.values(), *data.get("action_spaces", {}).values()):
            if type(space) is Discrete:  # as it was pickled; it must sample as the original does
                space.__class__ = MaskedDiscrete

    def _seed_for_reset(self, given: Any) -> Any:
        return secrets.randbits(64) if given is None and self._seed_due else given

    def _was_reset(self, given: Any) -> None:
        self._never_seeded &= given is None
        self._seed_due, self._started = False, True

    def _require_reset(self, call: str) -> None:
        if not self._started:
            raise ZodiacError(f"call reset() before {call}()")
