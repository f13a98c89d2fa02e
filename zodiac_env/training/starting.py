"""`start_from`: the trained policy whose weights a run begins with."""

import contextlib

from zodiac_env.agents.loading import load_agent, names_code
from zodiac_env.agents.policies import Policies
from zodiac_env.agents.policy import Policy
from zodiac_env.registry import make_game
from zodiac_env.search.shapes import hidden_widths
from zodiac_env.support.errors import OptionError, ZodiacError


def starting_policies(start_from: str, game: str) -> dict[str | None, Policy]:
    """By sign."""
    network = None if names_code(start_from) else getattr(load_agent(start_from), "network", None)
    if not isinstance(network, Policies):
        raise OptionError(
            f"start_from takes a policy of this trainer, and {start_from} is another kind of "
            f'agent: to learn from it, set method="ppo" and teacher={start_from}'
        )
    return {policy.sign: policy for policy in network.of(make_game(game, {}))}


def starting_policy(start_from: str, game: str, sign: str) -> Policy:
    """That of the sign, or else the one for any sign, or else the only one.

    A learner for any sign may start from any sign's.
    """
    policies = starting_policies(start_from, game)
    if found := policies.get(sign) or policies.get(None):
        return found
    if len(policies) > 1 and sign != "any":
        own = ", ".join(map(str, policies))
        raise OptionError(f"{start_from} has policies for {own}, and none for {sign}: name a file")
    return next(iter(policies.values()))


def hidden_of(start_from: str, game: str) -> list[int]:
    """Empty if it cannot be loaded yet: training will say why."""
    with contextlib.suppress(ZodiacError):
        return hidden_widths(starting_policy(start_from, game, "any").weights)
    return []


def starts_apart(start_from: str, game: str) -> bool:
    """Whether it has different networks for different signs."""
    with contextlib.suppress(ZodiacError):
        return len({one.identity[0] for one in starting_policies(start_from, game).values()}) > 1
    return False
