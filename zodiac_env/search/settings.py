"""How to search. docs/agents.md explains each setting."""

import dataclasses
from collections.abc import Mapping
from typing import Any

from zodiac_env.support import checks

MAX_SIMULATIONS, MAX_NUMBER = 100_000, 1000
MIN_DISCOUNT = 0.8
ROOTS = ("puct", "gumbel", "lookahead")
ALWAYS_SHOWN = ("simulations", "c_puct", "root_noise", "temperature", "root")


@dataclasses.dataclass(frozen=True)
class Settings:
    simulations: int = 64  # or deals, in a look-ahead
    c_puct: float = 0.5  # for values from -1 to 1
    root_noise: float = 0.5  # without a little, two steady players go round in circles
    temperature: float = 0
    root: str = "puct"
    prior_temperature: float = 1
    discount: float = 0.995  # an action, so that a sooner win is better
    graph: bool = True  # merge transpositions, and keep the search for the next action
    prove_leaves: bool = False  # look for a win in this turn and the next at every leaf
    logit_range: float = 30  # how far below the best a logit may lie
    foreign_logit_range: float = 30  # the same, for a sign that the network never played


# Policy gradients leave a network too sure of itself and blind to tactics, so ours carry these.
POLICY_GRADIENT = {"c_puct": 1.5, "root_noise": 0, "prior_temperature": 2, "prove_leaves": True}
POLICY_GRADIENT |= {"logit_range": 5, "foreign_logit_range": 1.5}
# Gumbel's targets are sharp and discounted values lie close, so what learned them carries these.
SELF_TAUGHT = {"c_puct": 0.2, "root_noise": 0.2, "prior_temperature": 1.4}


def described(agent: str, settings: Mapping[str, Any]) -> str:
    """A sentence for a report. It leaves out the rarer settings that have their defaults."""
    told = {
        k: v for k, v in settings.items() if k in ALWAYS_SHOWN or v != getattr(Settings, k, None)
    }
    return f"{agent} plays with {', '.join(spelt(*each) for each in told.items())}."


def spelt(key: str, value: Any) -> str:
    return f"{key}={value:g}" if isinstance(value, float) else f"{key}={value}"


def checked_settings(given: Mapping[str, Any]) -> dict[str, Any]:
    """Some fields of `Settings`, from values or from text."""
    checks.known_keys("search setting", given, vars(Settings()))
    return {key: _checked(key, value) for key, value in given.items()}


def _checked(key: str, value: Any) -> Any:
    if key == "simulations":
        return checks.count("the N of +mcts:N", value, 1, MAX_SIMULATIONS)
    if key == "root":
        return checks.one_of(key, value, ROOTS)
    if key in ("prove_leaves", "graph"):
        return checks.one_of(key, str(value), ("true", "false")) == "true"
    if key == "discount":
        return checks.number(key, value, MIN_DISCOUNT, 1)
    low = 1 / MAX_NUMBER if key == "prior_temperature" else 0
    high = Settings.logit_range if key.endswith("range") else MAX_NUMBER
    return checks.number(key, value, low, high)
