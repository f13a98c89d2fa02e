"""The trained policies that ship with the package."""

import functools
from pathlib import Path

from zodiac_env.agents.policy import Policy, PolicyAgent, load_policy

WEIGHTS = Path(__file__).parent / "weights"


@functools.cache
def _policies() -> list[Policy]:
    return [load_policy(file) for file in sorted(WEIGHTS.glob("*/[!.]*.npz"))]


def pretrained_agent(seed: int | None = 0) -> PolicyAgent:
    return PolicyAgent("pretrained", _policies(), seed)
