"""Runs rules on symbols. Each runs as a copy in which the primitives' names mean traced ones."""

import builtins
from collections.abc import Callable
from types import CellType, FunctionType, ModuleType, SimpleNamespace
from typing import Any

import numpy as np

from zodiac_env.core import rule
from zodiac_env.core.traced import loops
from zodiac_env.core.traced.primitives import PRIMITIVES, Table
from zodiac_env.core.traced.record import Record
from zodiac_env.core.traced.words import Word, boolean, choose, truth
from zodiac_env.support.errors import ZodiacError

MOST_TESTS = 5000  # by `anywhere`; more come only from a loop that will never end


class Tracer:
    """Follows rules over one game's state."""

    def __init__(self, g: Record) -> None:
        self._slots, self._tests = g._slots, 0
        self._reached = truth(1)  # whether the conditions of the enclosing `when`s all hold
        self._versions: dict[Any, Any] = PRIMITIVES | {
            rule.when: self.when,
            rule.value_when: self._value_when,
            rule.anywhere: self._anywhere,
        }
        self._versions[rule.nth_bit] = self.traced(rule.nth_bit_by_halving)

    def traced(self, value: Any) -> Any:
        """What a rule sees in place of a function, a table, a module or the setup."""
        if isinstance(value, np.ndarray):
            return value.view(Table)
        if isinstance(value, ModuleType | SimpleNamespace):
            return _Attributes(value, self.traced)
        if type(value) is tuple:
            return tuple(map(self.traced, value))
        if not isinstance(value, FunctionType | type | np.ufunc):
            return value
        if value not in self._versions and value in rule.compiled_bodies:
            self._copy(value, rule.compiled_bodies[value])
        return self._versions.get(value, value)

    def _copy(self, function: Any, body: Any) -> None:
        code, names = (
            loops.with_loops_rewritten(body.__code__),
            _Names(body.__globals__, self.traced),
        )
        cells = tuple(CellType() for _ in code.co_freevars)
        copy = self._versions[function] = FunctionType(code, names, None, body.__defaults__, cells)
        copy.__kwdefaults__ = body.__kwdefaults__
        names.update({loops.LOOP: self._while, "__builtins__": builtins})
        for k, name in enumerate(body.__code__.co_freevars):
            value = self.traced(body.__closure__[k].cell_contents)
            if cells:
                cells[k].cell_contents = value
            else:
                names[name] = value

    def when(self, condition: Any, effect: Callable[..., Any], *arguments: Any) -> Any:
        """Every game runs the effect, and keeps its state as it was unless the condition holds."""
        condition, slots = boolean(condition), self._slots
        if condition.most == 0:
            return 0
        before, reached = dict(slots), self._reached
        self._reached = reached & condition
        value = effect(*arguments)
        self._reached = reached
        slots.update({key: choose(condition, slots[key], old) for key, old in before.items()})
        return value

    def _value_when(self, condition: Any, function: Callable[..., Any], *arguments: Any) -> Any:
        return choose(condition, self.when(condition, function, *arguments), 0)

    def _anywhere(self, condition: Any) -> bool:
        self._tests += 1
        if self._tests > MOST_TESTS:
            raise ZodiacError(
                "under JAX, a loop on a game's data must be `while anywhere(...)` with no break, "
                "continue or return, in a rule whose source is in a file"
            )
        return boolean(condition).most > 0

    def _while(
        self, test: Any, body: Any, names: list[str], variables: dict[str, Any]
    ) -> list[Any]:
        slots, reached = self._slots, self._reached
        given = {name: variables[name] for name in names if variables.get(name) is not None}

        def once(going: Word, values: loops.Values) -> tuple[Word, loops.Values]:
            self._reached = going
            slots.update({key: values[key] for key in slots})
            assigned = body(**{name: values[name] for name in given})
            assigned = {name: assigned[name] for name in given}
            return boolean(test(**assigned)), slots | assigned

        # A game that does not reach the loop must not enter it, since it might never leave.
        going = reached & boolean(test(**given))
        values = loops.repeated(going, slots | given, once) if going.most else slots | given
        self._reached = reached
        slots.update({key: values[key] for key in slots})
        return [values.get(name) for name in names]


class _Names(dict[str, Any]):
    """A rule's globals."""

    def __init__(self, plain: dict[str, Any], traced: Callable[[Any], Any]) -> None:
        self._plain, self._traced = plain, traced

    def __missing__(self, name: str) -> Any:
        return self._traced(self._plain[name])


class _Attributes:
    def __init__(self, plain: Any, traced: Callable[[Any], Any]) -> None:
        self._plain, self._traced = plain, traced

    def __getattr__(self, name: str) -> Any:
        return self._traced(getattr(self._plain, name))
