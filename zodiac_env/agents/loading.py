"""Turns what users write for an agent into an agent."""

import os
import re
from pathlib import Path
from typing import Any

from zodiac_env.agents import importing
from zodiac_env.agents.base import Agent
from zodiac_env.agents.functions import FunctionAgent
from zodiac_env.agents.modules import FunctionNetwork, is_network
from zodiac_env.agents.networked import NetworkAgent
from zodiac_env.agents.scripted import ScriptedAgent, baselines_of, level_of
from zodiac_env.core.game import Baseline
from zodiac_env.registry import GAMES, game_class
from zodiac_env.search.settings import Settings, checked_settings, spelt
from zodiac_env.support.checks import shown, unknown
from zodiac_env.support.errors import OptionError, ParseError
from zodiac_env.support.files import exists, user_path

SETTING = re.compile(
    r"(?P<agent>.*\S)\s*\+\s*(?:mcts(?::(?P<level>[^/\\]*))?|(?P<key>[a-z_]+)\s*=(?P<value>[^/\\]*))",
    re.IGNORECASE,
)
MAX_SPEC_LENGTH = 4096


def load_agent(
    agent: Any, seed: int | None = 0, *, simulations: int | None = None, **settings: Any
) -> Agent:
    """A player with `act(env)` and `act_batch(batch)`.

    Args:
        agent: A built-in name (random, greedy, heuristic, search:N, mcts:N, champion:N,
            pretrained); the path of a run, a policy's `.npz` or `.onnx`, or an SB3 `.zip`;
            `module:name`; any of these that has a network followed by `+mcts:N`; an SB3 model; a
            torch module or function from observations to `(logits, values)`; a function of
            `(observations, masks)`, and of `info` if it has that parameter; or an agent, which is
            returned as it is.
        seed: Repeats the agent's random choices. None draws a fresh one.
        simulations: As `+mcts:N` does for a name, makes the agent search with its network.
        settings: Of that search, as `+c_puct=1` does for a name: `c_puct`, `root_noise`, `root`
            ("puct" or "gumbel") and `temperature`, at which a network alone samples too.
    """
    given = {k: v for k, v in {"simulations": simulations, **settings}.items() if v is not None}
    loaded: Agent
    if isinstance(agent, os.PathLike):
        loaded = _from_path(Path(os.fsdecode(agent)), seed)
    elif isinstance(agent, str):
        if not 0 < len(agent.strip()) <= MAX_SPEC_LENGTH:
            raise OptionError(f"an agent must be a name or a path, not {shown(agent.strip())}")
        text, typed = split_settings(agent)
        loaded, given = _from_text(text, seed), typed | given
    else:
        loaded = _from_object(agent, seed)
    return _with_settings(loaded, checked_settings(given), seed) if given else loaded


def split_settings(text: str) -> tuple[str, dict[str, Any]]:
    """`runs/leo+mcts:8+c_puct=1` as the agent and its settings, unless a file has that name."""
    text, given = text.strip(), dict[str, Any]()
    built_in = is_built_in(text.partition("+")[0])
    while (found := SETTING.fullmatch(text)) and (built_in or not exists(text)):
        key, level = (found["key"] or "simulations").lower(), found["level"]
        if key in given:
            raise OptionError(f"{shown(text)} has +{found['key'] or 'mcts'} more than once")
        usual = Settings.simulations if level is None else level
        text, given = found["agent"], {key: found["value"] if found["key"] else usual, **given}
    return text, given


def is_built_in(text: str) -> bool:
    """Such a name comes before a file or a module that has it, which `./name` still reaches."""
    name = text.strip().lower()
    return name == "pretrained" or name.partition(":")[0] in ("champion", *_baselines())


def names_code(text: str) -> bool:
    """Whether loading this agent could import a module."""
    while found := SETTING.fullmatch(text := text.strip()):
        text = found["agent"]
    return not is_built_in(text) and bool(importing.REFERENCE.fullmatch(text))


def _from_object(thing: Any, seed: int | None, reference: str | None = None) -> Agent:
    if isinstance(thing, Agent):
        return thing
    name = reference or getattr(thing, "__name__", type(thing).__name__)
    if isinstance(thing, type):
        raise OptionError(f"agent {name} is a class: give an instance of it")
    if hasattr(thing, "policy") and hasattr(thing, "get_vec_normalize_env"):
        from zodiac_env.agents.sb3 import SB3Network

        return NetworkAgent(SB3Network.of(name, thing), seed)
    if callable(thing):
        function = importing.ImportedFunction(reference, thing) if reference else thing
        if is_network(thing):
            return NetworkAgent(FunctionNetwork(name, function), seed)
        return FunctionAgent(name, function, seed)
    raise OptionError(
        f"{reference or 'an agent'} must be a name, a path, an SB3 model or a function of "
        f"(observations, masks), not {shown(thing)}"
    )


def _with_settings(agent: Agent, given: dict[str, Any], seed: int | None) -> Agent:
    from zodiac_env.agents.searching import SearchAgent

    if not isinstance(agent, NetworkAgent):
        raise OptionError(
            f"{agent.name} has no network to search or sample with: use pretrained, a run, "
            "a policy file, an SB3 model or a network of your own"
        )
    name, shown_settings = agent.name, given
    if isinstance(agent, SearchAgent):
        given = agent.given | given
    elif agent.temperature:
        given = {"temperature": agent.temperature} | given
    made: NetworkAgent
    if "simulations" in given:
        made = SearchAgent(agent.network, given, seed)
        if "simulations" in shown_settings:
            name, shown_settings = f"{agent.network.name}+mcts:{given['simulations']}", given
        elif isinstance(agent, SearchAgent):
            made.deals = agent.deals
    elif others := given.keys() - {"temperature"}:
        raise OptionError(f"{min(others)} is a setting of the search: also give +mcts:N")
    else:
        made = NetworkAgent(agent.network, seed, given["temperature"])
    words = (spelt(*each) for each in sorted(shown_settings.items()) if each[0] != "simulations")
    made.name = "+".join([name, *words])
    return made


def _baselines() -> dict[str, Baseline]:
    """For each name, the baseline of the game that allows it the highest level."""
    pairs = [pair for game in GAMES for pair in baselines_of(game_class(game)).items()]
    return dict(sorted(pairs, key=lambda pair: pair[1].max_level))


def _from_text(text: str, seed: int | None) -> Agent:
    baselines = _baselines()
    kind, colon, number = text.lower().partition(":")
    if kind in baselines:
        level = level_of(text.lower(), baselines[kind])
        return ScriptedAgent(f"{kind}:{level}" if colon else kind, seed)
    if is_built_in(text):
        from zodiac_env.agents.shipped import champion, shipped

        if kind == "champion":
            return champion(number if colon else None, seed)
        return NetworkAgent(shipped(kind), seed)
    if exists(text):
        return _from_path(text, seed)
    if exists(f"{text}.zip"):  # SB3's `save` adds the suffix
        return _from_path(f"{text}.zip", seed)
    if importing.REFERENCE.fullmatch(text):
        return _from_object(importing.find(text), seed, text)
    if re.search(r"[/\\]|\.(npz|onnx|zip|py)$", text, re.IGNORECASE):
        return _from_path(text, seed)
    names = [f"{name}:N" if found.max_level else name for name, found in baselines.items()]
    problem = unknown("agent", text, [*names, "champion:N", "pretrained", "pretrained+mcts:N"])
    raise OptionError(f"{problem}, a path, or module:name")


def _from_path(path: str | Path, seed: int | None) -> Agent:
    suffix = Path(path).suffix.lower()
    if suffix == ".py":
        raise OptionError(f"name the function in {path}, as in {path}:act")
    if not exists(path):
        raise ParseError(f"cannot load agent {path}: there is no such file or folder")
    if suffix == ".zip" and not user_path(path).is_dir():
        from zodiac_env.agents.sb3_zip import load_zip

        return NetworkAgent(load_zip(path), seed)
    from zodiac_env.agents.stored import load_policies

    return NetworkAgent(load_policies(path), seed)
