"""Turns what users write for an agent into an agent."""

import os
import re
from pathlib import Path
from typing import Any

from zodiac_env.agents import importing
from zodiac_env.agents.base import Agent
from zodiac_env.agents.functions import FunctionAgent
from zodiac_env.agents.modules import NetworkFunctionAgent, is_network
from zodiac_env.agents.scripted import ScriptedAgent, baselines_of, level_of
from zodiac_env.core.game import Baseline
from zodiac_env.registry import GAMES, game_class
from zodiac_env.support.checks import shown, unknown
from zodiac_env.support.errors import OptionError, ParseError
from zodiac_env.support.files import exists, user_path

GUIDED = re.compile(r"(?P<guide>.*\S)\s*\+\s*mcts(?::(?P<level>[^/\\]*))?", re.IGNORECASE)
MAX_SPEC_LENGTH = 4096


def load_agent(agent: Any, seed: int | None = 0, *, simulations: int | None = None) -> Agent:
    """A player with `act(env)` and `act_batch(batch)`.

    Args:
        agent: A built-in name (random, greedy, heuristic, search:N, mcts:N, champion:N,
            pretrained); the path of a run, a policy's `.npz` or `.onnx`, or an SB3 `.zip`;
            `module:name`; any of these that has a network followed by `+mcts:N`; an SB3 model; a
            torch module or function from observations to `(logits, values)`; a function of
            `(observations, masks)`, and of `info` if it has that parameter; or an agent, which is
            returned as it is.
        seed: Repeats the agent's random choices. None draws a fresh one.
        simulations: As `+mcts:N` does for a name, makes the agent's network guide a search.
    """
    if simulations is not None:
        return _guided(load_agent(agent, seed), simulations, seed)
    if isinstance(agent, os.PathLike):
        return _from_path(Path(os.fsdecode(agent)), seed)
    if isinstance(agent, str):
        return _from_text(agent.strip(), seed)
    return _from_object(agent, seed)


def names_code(text: str) -> bool:
    """Whether loading this agent could import a module."""
    text = guided["guide"] if (guided := GUIDED.fullmatch(text.strip())) else text.strip()
    built_in = text.lower().partition(":")[0] in _built_in()
    return not built_in and bool(importing.REFERENCE.fullmatch(text))


def _from_object(thing: Any, seed: int | None, reference: str | None = None) -> Agent:
    if isinstance(thing, Agent):
        return thing
    name = reference or getattr(thing, "__name__", type(thing).__name__)
    if isinstance(thing, type):
        raise OptionError(f"agent {name} is a class: give an instance of it")
    if hasattr(thing, "policy") and hasattr(thing, "get_vec_normalize_env"):
        from zodiac_env.agents.sb3 import ModelAgent

        return ModelAgent(name, thing, seed)
    if callable(thing):
        function = importing.ImportedFunction(reference, thing) if reference else thing
        kind = NetworkFunctionAgent if is_network(thing) else FunctionAgent
        return kind(name, function, seed)
    raise OptionError(
        f"{reference or 'an agent'} must be a name, a path, an SB3 model or a function of "
        f"(observations, masks), not {shown(thing)}"
    )


def _guided(guide: Agent, simulations: int | str | None, seed: int | None) -> Agent:
    from zodiac_env.agents.guided import GuidedAgent

    return GuidedAgent(getattr(guide, "guide", guide), simulations, seed)


def _built_in() -> dict[str, Baseline]:
    """For each name, the baseline of the game that allows it the highest level."""
    pairs = [pair for game in GAMES for pair in baselines_of(game_class(game)).items()]
    return dict(sorted(pairs, key=lambda pair: pair[1].max_level))


def _is_champion(text: str) -> bool:
    """The first release had no such agent, so a run or a module of that name keeps its meaning."""
    named = text.lower().partition(":")[0] == "champion"
    return named and not importing.REFERENCE.fullmatch(text) and not _is_stored_agent(text)


def _is_stored_agent(text: str) -> bool:
    from zodiac_env.agents.stored import policy_files

    return exists(f"{text}.zip") or (exists(text) and bool(policy_files(user_path(text))))


def _from_text(text: str, seed: int | None) -> Agent:
    """A built-in name comes before a file of that name, which `./name` still reaches."""
    if not 0 < len(text) <= MAX_SPEC_LENGTH:
        raise OptionError(f"an agent must be a name or a path, not {shown(text)}")
    if (guided := GUIDED.fullmatch(text)) and not exists(text):
        if GUIDED.fullmatch(guided["guide"]):
            raise OptionError(f"{shown(text)} has +mcts more than once")
        return _guided(_from_text(guided["guide"], seed), guided["level"], seed)

    built_in = _built_in()
    kind, colon, number = text.lower().partition(":")
    if _is_champion(text):
        from zodiac_env.agents.champion import champion_agent

        return champion_agent(number if colon else None, seed)
    if kind in built_in:
        level = level_of(text.lower(), built_in[kind])
        return ScriptedAgent(f"{kind}:{level}" if colon else kind, seed)
    if text.lower() == "pretrained":
        from zodiac_env.agents.pretrained import pretrained_agent

        return pretrained_agent(seed)
    if exists(text):
        return _from_path(text, seed)
    if exists(f"{text}.zip"):  # SB3's `save` adds the suffix
        return _from_path(f"{text}.zip", seed)
    if importing.REFERENCE.fullmatch(text):
        return _from_object(importing.find(text), seed, text)
    if re.search(r"[/\\]|\.(npz|onnx|zip|py)$", text, re.IGNORECASE):
        return _from_path(text, seed)
    names = [f"{name}:N" if found.max_level else name for name, found in built_in.items()]
    problem = unknown("agent", text, [*names, "champion:N", "pretrained", "pretrained+mcts:N"])
    raise OptionError(f"{problem}, a path, or module:name")


def _from_path(path: str | Path, seed: int | None) -> Agent:
    suffix = Path(path).suffix.lower()
    if suffix == ".py":
        raise OptionError(f"name the function in {path}, as in {path}:act")
    if not exists(path):
        raise ParseError(f"cannot load agent {path}: there is no such file or folder")
    if suffix == ".zip" and not user_path(path).is_dir():
        from zodiac_env.agents.sb3 import ZipAgent

        return ZipAgent(path, seed)
    from zodiac_env.agents.stored import load_policy_agent

    return load_policy_agent(path, seed)
