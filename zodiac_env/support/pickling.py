"""Objects pickle as a kind, a version and plain data, so that no class path gets frozen."""

import functools
from typing import Any

from zodiac_env import migrations


class Pickled:
    """For a class in `migrations.KINDS`. Its data is its attributes, unless it says otherwise.

    They may be built-in values, arrays, other `Pickled` objects, and other libraries' objects.
    """

    def _data(self) -> dict[str, Any]:
        return dict(vars(self))

    def _restore(self, data: dict[str, Any]) -> None:
        vars(self).update(data)

    def __reduce_ex__(self, protocol: Any) -> tuple[Any, ...]:
        cls: type = type(self)
        kind, is_ours = _kind(cls)
        state = len(migrations.UPGRADES[kind]), self._data()
        return migrations.load, (kind if is_ours else cls,), state

    def __setstate__(self, state: Any) -> None:
        cls: type = type(self)
        self._restore(migrations.upgraded(_kind(cls)[0], state))


@functools.cache
def _kind(cls: type) -> tuple[str, bool]:
    """That of its nearest listed base, and whether it is that very class."""
    for base in cls.__mro__:
        if kind := migrations.KIND_OF.get(f"{base.__module__}:{base.__qualname__}"):
            return kind, base is cls
    raise TypeError(f"{cls.__qualname__} is not in migrations.KINDS")
