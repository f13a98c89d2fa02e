"""The policies that ship with the package: `pretrained` by PPO, and `champion:N` by search."""

import functools
from pathlib import Path

from zodiac_env.agents.networked import NetworkAgent
from zodiac_env.agents.policies import CHAMPION, Policies
from zodiac_env.agents.policy import load_policy
from zodiac_env.agents.searching import SearchAgent
from zodiac_env.search.settings import MAX_SIMULATIONS
from zodiac_env.support.checks import count

FILES = {"pretrained": "weights/*/[!.]*.npz", CHAMPION: "champions/[!.]*.npz"}
SIMULATIONS, DEALS = 256, 512  # when the name gives no N


@functools.cache
def shipped(name: str) -> Policies:
    return Policies(name, [load_policy(f) for f in sorted(Path(__file__).parent.glob(FILES[name]))])


def champion(level: str | None, seed: int | None) -> NetworkAgent:
    wanted = SIMULATIONS if level is None else level
    if not (simulations := count("the N of champion:N", wanted, 0, MAX_SIMULATIONS)):
        return NetworkAgent(shipped(CHAMPION), seed)
    agent = SearchAgent(shipped(CHAMPION), {"simulations": simulations}, seed)
    agent.name = "champion" if level is None else f"champion:{simulations}"
    agent.deals = DEALS if level is None else None
    return agent
