"""The types of a config's fields, which pydantic checks, and its refusals in our words."""

import functools
from collections.abc import Mapping
from typing import Annotated, Any, get_type_hints

from annotated_types import Interval
from pydantic import BeforeValidator, StrictStr, TypeAdapter, ValidationError

from zodiac_env.support import checks
from zodiac_env.support.errors import OptionError

UNBOUNDED = 10**30


def between(low: float, high: float) -> Interval:
    return Interval(ge=low, le=high)


def _widths(value: Any) -> list[int]:
    hidden = checks.items("hidden", value)
    checks.whole_number("the number of hidden layers", len(hidden), 1, 8)
    return [checks.count("a hidden layer's width", width, 1, 2048) for width in hidden]


Count = Annotated[
    int, BeforeValidator(lambda value, at: checks.count(at.context, value, -UNBOUNDED, UNBOUNDED))
]
Number = Annotated[float, BeforeValidator(lambda value: None if isinstance(value, bool) else value)]
Flag = Annotated[bool, BeforeValidator(lambda value, at: checks.flag(at.context, value))]
Name = StrictStr
Names = Annotated[list[Name], BeforeValidator(lambda value, at: checks.items(at.context, value))]
Widths = Annotated[list[int], BeforeValidator(_widths)]


@functools.cache
def _fields(kind: type) -> dict[str, tuple[Any, TypeAdapter[Any]]]:
    hints = get_type_hints(kind, include_extras=True)
    return {name: (hint, TypeAdapter(hint)) for name, hint in hints.items() if name != "_"}


def validate(config: Any, defaults: Mapping[str, Any]) -> None:
    """Clean each field of a dataclass. One that is None takes its default, if it has one."""
    kind: type = type(config)
    for name, (hint, adapter) in _fields(kind).items():
        value = defaults.get(name) if (given := getattr(config, name)) is None else given
        if value is None and getattr(kind, name, True) is None:
            continue
        try:
            setattr(config, name, adapter.validate_python(value, context=name))
        except ValidationError as refusal:
            error = refusal.errors()[0]
            if cause := error.get("ctx", {}).get("error"):
                raise cause from None
            wanted = "agents and the device go by name"
            if isinstance(span := hint.__metadata__[-1], Interval):
                form = "," if hint.__origin__ is int else "g"
                wanted = f"{name} must be from {span.ge:{form}} to {span.le:{form}}"
            raise OptionError(f"{wanted}, not {checks.shown(error['input'])}") from None
