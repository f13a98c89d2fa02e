"""`champion:N`: the search-trained policies that ship with the package."""

import functools
from pathlib import Path

from zodiac_env.agents.base import Agent
from zodiac_env.agents.guided import MAX_SIMULATIONS, GuidedAgent
from zodiac_env.agents.policy import Policy, PolicyAgent, load_policy
from zodiac_env.core.game import Game
from zodiac_env.support.checks import count

WEIGHTS = Path(__file__).parent / "champions"
SIMULATIONS, DEALS = 256, 128  # when the name gives no N


@functools.cache
def _policies() -> list[Policy]:
    return [load_policy(file) for file in sorted(WEIGHTS.glob("[!.]*.npz"))]


class Champion(GuidedAgent):
    """At the usual level for each game."""

    def level(self, game: Game) -> int:
        return DEALS if game.oracle_features else SIMULATIONS


def champion_agent(level: str | None, seed: int | None = 0) -> Agent:
    network = PolicyAgent("champion:0", _policies(), seed)
    number = (
        SIMULATIONS if level is None else count("the N of champion:N", level, 0, MAX_SIMULATIONS)
    )
    if not number:
        return network
    agent = (Champion if level is None else GuidedAgent)(network, number, seed)
    agent.name = "champion" if level is None else f"champion:{number}"
    return agent
