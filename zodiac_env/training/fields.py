"""The types of a config's fields, which pydantic checks, and its refusals in our words."""

import os
from typing import Annotated, Any

from annotated_types import Interval
from pydantic import BaseModel, BeforeValidator, StrictStr, ValidationError, ValidationInfo

from zodiac_env.agents.base import Agent
from zodiac_env.core.starts import start_positions
from zodiac_env.support import checks
from zodiac_env.support.errors import OptionError
from zodiac_env.support.files import split_at_commas

ENDLESS = 10**10  # steps, for a run that only its minutes end


def between(low: float, high: float) -> Interval:
    return Interval(ge=low, le=high)


def counting(low: int, high: int) -> BeforeValidator:
    return BeforeValidator(lambda value, at: checks.count(str(at.field_name), value, low, high))


def _listed(value: Any, at: ValidationInfo) -> list[Any]:
    name = str(at.field_name)
    return split_at_commas(value) if isinstance(value, str) else checks.items(name, value)


def _widths(value: Any, at: ValidationInfo) -> list[int]:
    hidden = [value] if isinstance(value, checks.INTEGERS) else _listed(value, at)
    checks.whole_number("the number of hidden layers", len(hidden), 1, 8)
    return [checks.count("a hidden layer's width", width, 1, 2048) for width in hidden]


def _text(value: Any) -> Any:
    return os.fspath(value) if isinstance(value, os.PathLike) else value


def _name_or_code(value: Any, at: ValidationInfo) -> Any:
    value = _text(value)
    if not (isinstance(value, str | Agent) or callable(value) or hasattr(value, "policy")):
        raise OptionError(f"{at.field_name} goes by name or as code, not {checks.shown(value)}")
    return value


def _positions(value: Any) -> list[str]:
    """A config holds them itself, so that a resumed run and other machines need no file."""
    return [] if isinstance(value, list) and not value else [*start_positions(value).values()]


Number = Annotated[float, BeforeValidator(lambda value: None if isinstance(value, bool) else value)]
Flag = Annotated[bool, BeforeValidator(lambda value, at: checks.flag(str(at.field_name), value))]
Name = Annotated[StrictStr, BeforeValidator(_text)]
NameOrCode = Annotated[Any, BeforeValidator(_name_or_code)]
Agents = Annotated[list[NameOrCode], BeforeValidator(_listed)]
Positions = Annotated[list[str], BeforeValidator(_positions)]
Widths = Annotated[list[int], BeforeValidator(_widths)]


def refusal(kind: type[BaseModel], errors: ValidationError) -> OptionError:
    error = errors.errors()[0]
    if isinstance(cause := error.get("ctx", {}).get("error"), OptionError):
        return cause
    name = str(error["loc"][0])
    wanted = f"{name}: {error['msg'].lower()}"
    for span in kind.model_fields[name].metadata:
        if isinstance(span, Interval):
            wanted = f"{name} must be from {span.ge:g} to {span.le:g}"
    return OptionError(f"{wanted}, not {checks.shown(error['input'])}")
