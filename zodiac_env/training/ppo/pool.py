"""Whom a learner plays in a round: most often those that it still loses to."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from zodiac_env.agents.base import Agent
from zodiac_env.agents.loading import load_agent
from zodiac_env.agents.policy import Policy, PolicyAgent
from zodiac_env.core.game import Game
from zodiac_env.training.config import ANY

RIVALS = 3  # from the pool in one round; each costs a network call for every step
FLOOR = 0.03  # keeps beaten opponents in the mix, so that they stay beaten
MEMORY = 0.5  # of an opponent's failure rate, from one round to the next


@dataclass(frozen=True)
class Draw:
    agents: list[Agent]
    weights: list[float]
    partner: Agent | None
    met: list[str]  # for reports: the scripted agents' names, and "self-play" for the pool


def sign_of(member: str) -> str:
    """Pool members are named `leo@current` or, by the steps they had, `leo@1048576`."""
    return member.partition("@")[0]


def draw_opponents(
    game: Game,
    sign: str,
    scripted: list[Agent],
    members: list[str],
    load: Callable[[str], Policy],
    failures: Mapping[str, float],
    self_play: float,
    rng: np.random.Generator,
) -> Draw:
    """`failures` has, by opponent, the share of games that the learner did not win."""

    def shares(names: list[str]) -> np.ndarray:
        priorities = np.array([failures.get(name, 0.5) + FLOOR for name in names])
        return priorities / priorities.sum()

    # A team game has no sign twice, so a rival needs other signs' policies for the other seats.
    shared = [member for member in members if sign_of(member) == ANY]
    if game.distinct_signs:
        members = [member for member in members if sign_of(member) != sign or sign == ANY]
        if len({sign_of(member) for member in members}) < game.players - 1:
            members = shared
    current = [m for m in members if m.endswith("@current") and game.distinct_signs]

    rivals: list[Agent] = []
    if members and (self_play or not scripted):
        count = min(RIVALS, len(members))
        for name in rng.choice(members, count, replace=False, p=shares(members)).tolist():
            others = [m for m in rng.permutation(current) if sign_of(m) != sign_of(name)]
            policies = [load(member) for member in (name, *others[: game.players - 2])]
            rivals.append(PolicyAgent(name, policies, sample=True))
    if not scripted and not rivals:  # a new learner has no past to play yet
        scripted = [load_agent("random")]
    partner = PolicyAgent("partner", [load(m) for m in current], sample=True) if current else None

    pool_share = self_play if scripted and rivals else float(bool(rivals))
    weights = [
        *(shares([agent.name for agent in scripted]) * (1 - pool_share)).tolist(),
        *(shares([agent.name for agent in rivals]) * pool_share).tolist(),
    ]
    met = [agent.name for agent in scripted] + ["self-play"] * bool(rivals)
    return Draw(scripted + rivals, weights, partner, met)


def note_results(failures: dict[str, float], names: list[str], results: np.ndarray) -> None:
    for name, (wins, *others) in zip(names, results.tolist(), strict=True):
        if games := wins + sum(others):
            rate = 1 - wins / games
            failures[name] = MEMORY * failures.get(name, rate) + (1 - MEMORY) * rate
