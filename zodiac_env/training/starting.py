"""`start_from`: the trained policy whose weights a run begins with."""

import contextlib

from zodiac_env.agents.loading import load_agent, names_code
from zodiac_env.agents.policy import Policy, PolicyAgent
from zodiac_env.support.errors import OptionError, ZodiacError


def starting_policy(start_from: str, game: str, sign: str) -> Policy:
    """That of the sign, or else the one for any sign, or else the first."""
    agent = None if names_code(start_from) else load_agent(start_from)
    agent = getattr(agent, "guide", agent)
    if not isinstance(agent, PolicyAgent):
        raise OptionError(
            f"start_from takes a policy of this trainer, and {start_from} is another kind of "
            f"agent: to learn from it with PPO, set teacher={start_from} and playouts=0"
        )
    own = [policy for policy in agent.policies if policy.game == game]
    if not own:
        raise OptionError(f"{start_from} plays {agent.policies[0].game}, not {game}")
    return max(own, key=lambda policy: (policy.sign == sign, policy.sign is None))


def widths_of(policy: Policy) -> list[int]:
    weights = policy.weights
    return [len(weights[f"layers.{i}.bias"]) for i in range(8) if f"layers.{i}.bias" in weights]


def hidden_of(start_from: str, game: str) -> list[int]:
    """Empty if it cannot be loaded yet: training will say why."""
    with contextlib.suppress(ZodiacError):
        return widths_of(starting_policy(start_from, game, ""))
    return []
