"""Turns what users write for an agent into an agent."""

from typing import Any

from zodiac_env.agents.base import Agent
from zodiac_env.agents.scripted import ScriptedAgent


def load_agent(agent: Any, seed: int | None = 0) -> Agent:
    return agent if isinstance(agent, Agent) else ScriptedAgent(agent, seed)
