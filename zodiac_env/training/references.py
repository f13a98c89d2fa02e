"""How a config refers to agents and code, so that a run means the same from any folder."""

import copy
import functools
import os
import re
from collections.abc import Iterable
from typing import Any

from zodiac_env.agents.base import Agent
from zodiac_env.agents.importing import REFERENCE
from zodiac_env.agents.loading import is_built_in, load_agent, names_code, split_settings
from zodiac_env.support.files import exists, user_path
from zodiac_env.support.identity import digest

CODE_SETTINGS = ("network", "opponents", "probes", "teacher")  # may name code, or hold it
NAMING_SETTINGS = (*CODE_SETTINGS, "start_from")
PLAIN = (int, float, str, tuple)


def written(value: Any) -> Any:
    """As a file holds it: an object becomes `module:name`, which only its owner may give again."""
    if isinstance(value, list):
        return [written(item) for item in value]
    if isinstance(value, str):
        return value
    named = value if hasattr(value, "__name__") else type(value)
    name = re.sub(r"\W", "", named.__name__)  # as of a <lambda>
    tag = f"__{digest([repr(traits).encode()])[:6]}" if (traits := _traits(value)) else ""
    return f"{getattr(named, '__module__', None) or '__main__'}:{name}{tag}"


def _traits(value: Any) -> list[Any]:
    """What tells it from others of its name: a lambda's code, a closure's numbers."""
    if isinstance(value, Agent):
        return [value.name]
    if isinstance(value, functools.partial):
        return [written(value.func), *_plain([*value.args, *value.keywords.items()])]
    if "<" not in getattr(code := getattr(value, "__code__", None), "co_qualname", ""):
        return []
    held = [cell.cell_contents for cell in value.__closure__ or ()] + [*(value.__defaults__ or ())]
    return [code.co_code, code.co_names, *_plain([*code.co_consts, *held])]  # type: ignore[union-attr]


def _plain(values: Iterable[Any]) -> list[Any]:
    return [_plain(v) if isinstance(v, tuple) else v for v in values if isinstance(v, PLAIN)]


def anchored(value: Any) -> Any:
    """With the paths in it made absolute."""
    if isinstance(value, list):
        return [anchored(item) for item in value]
    if not isinstance(value, str) or not value:
        return value
    text = split_settings(value)[0]
    settings = value.strip().removeprefix(text)
    if (code := REFERENCE.fullmatch(text)) and code["file"]:
        return f"{_absolute(code['file'])}:{code['name']}{settings}"
    if (exists(text) or exists(f"{text}.zip")) and not is_built_in(text):
        return _absolute(text) + settings
    return value


def comparable(value: Any) -> Any:
    """What a resumed run must keep. Code may come from another module, under the same name."""
    value = written(anchored(value))
    if isinstance(value, list):
        return [comparable(item) for item in value]
    return re.sub(r".*:|__[0-9a-f]{6}$", "", value) if names_code(value) else value


def load_agents(listed: Iterable[Any]) -> dict[str, Agent]:
    """By names that differ, since results are kept by name."""
    agents: dict[str, Agent] = {}
    for given in listed:
        agent = copy.copy(load_agent(given))
        if agent.name in agents and isinstance(given, str):
            continue
        name, number = agent.name, 1
        while name in agents:
            number += 1
            name = f"{agent.name} ({number})"
        agent.name = name
        agents[name] = agent
    return agents


def _absolute(path: str) -> str:
    return os.path.abspath(user_path(path))  # noqa: PTH100, since links stay as they are named
