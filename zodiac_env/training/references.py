"""How a config refers to agents and code, so that a run means the same from any folder."""

import copy
import os
import re
from collections.abc import Iterable
from typing import Any

from zodiac_env.agents.base import Agent
from zodiac_env.agents.importing import REFERENCE
from zodiac_env.agents.loading import GUIDED, load_agent, names_code
from zodiac_env.support.files import exists, user_path

CODE_SETTINGS = ("network", "opponents", "probes", "teacher")  # may name code, or hold it


def written(value: Any) -> Any:
    """As a file holds it: an object becomes `module:name`, which only its owner may give again."""
    if isinstance(value, list):
        return [written(item) for item in value]
    if isinstance(value, str):
        return value
    named = value if hasattr(value, "__name__") else type(value)
    name = re.sub(r"\W", "", named.__name__)  # as of a <lambda>
    return f"{getattr(named, '__module__', None) or '__main__'}:{name}"


def anchored(value: Any) -> Any:
    """With the paths in it made absolute."""
    if isinstance(value, list):
        return [anchored(item) for item in value]
    if not isinstance(value, str) or not value:
        return value
    text = value.strip()
    if (guided := GUIDED.fullmatch(text)) and not exists(text):
        return anchored(guided["guide"]) + text[guided.end("guide") :]
    if (code := REFERENCE.fullmatch(text)) and code["file"]:
        return f"{_absolute(code['file'])}:{code['name']}"
    if (exists(text) or exists(f"{text}.zip")) and not _is_built_in(text):
        return _absolute(text)
    return value


def comparable(value: Any) -> Any:
    """What a resumed run must keep. Code may come from another module, under the same name."""
    value = written(anchored(value))
    if isinstance(value, list):
        return [comparable(item) for item in value]
    return value.rpartition(":")[2] if names_code(value) else value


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


def _is_built_in(text: str) -> bool:
    """Such a name comes before a file that has it."""
    return not re.search(r"[./\\]", text) and not names_code(f"{text.partition(':')[0]}:name")
