"""The types of a config's fields, which pydantic checks, and its refusals in our words."""

import functools
import os
from collections.abc import Mapping
from typing import Annotated, Any, get_type_hints

from annotated_types import Interval
from pydantic import BeforeValidator, StrictStr, TypeAdapter, ValidationError, ValidationInfo

from zodiac_env.agents.base import Agent
from zodiac_env.support import checks
from zodiac_env.support.errors import OptionError
from zodiac_env.support.files import split_at_commas

DEFAULT: Any = None  # stands for the value in the method's `defaults.toml`
UNBOUNDED = 10**30
ENDLESS = 10**10  # steps, for a run that only its minutes end


def between(low: float, high: float) -> Interval:
    return Interval(ge=low, le=high)


def _listed(name: Any, value: Any) -> list[Any]:
    return split_at_commas(value) if isinstance(value, str) else checks.items(name, value)


def _widths(value: Any) -> list[int]:
    hidden = [value] if isinstance(value, int) else _listed("hidden", value)
    checks.whole_number("the number of hidden layers", len(hidden), 1, 8)
    return [checks.count("a hidden layer's width", width, 1, 2048) for width in hidden]


def _text(value: Any) -> Any:
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _name_or_code(value: Any, at: ValidationInfo) -> Any:
    value = _text(value)
    if not (isinstance(value, str | Agent) or callable(value) or hasattr(value, "policy")):
        raise OptionError(f"{at.context} goes by name or as code, not {checks.shown(value)}")
    return value


Count = Annotated[
    int, BeforeValidator(lambda value, at: checks.count(at.context, value, -UNBOUNDED, UNBOUNDED))
]
Number = Annotated[float, BeforeValidator(lambda value: None if isinstance(value, bool) else value)]
Flag = Annotated[bool, BeforeValidator(lambda value, at: checks.flag(at.context, value))]
Name = Annotated[StrictStr, BeforeValidator(_text)]
NameOrCode = Annotated[Any, BeforeValidator(_name_or_code)]
Agents = Annotated[list[NameOrCode], BeforeValidator(lambda value, at: _listed(at.context, value))]
Widths = Annotated[list[int], BeforeValidator(_widths)]


@functools.cache
def _fields(kind: type) -> dict[str, tuple[Any, TypeAdapter[Any]]]:
    hints = get_type_hints(kind, include_extras=True)
    return {name: (hint, TypeAdapter(hint)) for name, hint in hints.items() if name != "_"}


def validate(config: Any, defaults: Mapping[str, Any]) -> None:
    """Clean each field of a dataclass. One that is `DEFAULT` takes its default, if it has one."""
    kind: type = type(config)
    for name, (hint, adapter) in _fields(kind).items():
        value = defaults.get(name) if (given := getattr(config, name)) is DEFAULT else given
        if value is DEFAULT and getattr(kind, name, True) is DEFAULT:
            continue
        try:
            setattr(config, name, adapter.validate_python(value, context=name))
        except ValidationError as refusal:
            error = refusal.errors()[0]
            if isinstance(cause := error.get("ctx", {}).get("error"), OptionError):
                raise cause from None
            wanted = f"{name}: {error['msg'].lower()}"
            if isinstance(span := getattr(hint, "__metadata__", [None])[-1], Interval):
                form = "," if hint.__origin__ is int else "g"
                wanted = f"{name} must be from {span.ge:{form}} to {span.le:{form}}"
            raise OptionError(f"{wanted}, not {checks.shown(error['input'])}") from None
