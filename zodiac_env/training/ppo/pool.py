"""Whom a learner plays in a round: most often those that it still loses to."""

import functools
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from zodiac_env.agents.base import Agent
from zodiac_env.agents.identity import SELF_PLAY
from zodiac_env.agents.loading import load_agent
from zodiac_env.agents.policy import Policy, PolicyAgent
from zodiac_env.core.game import Game
from zodiac_env.training.config import ANY
from zodiac_env.training.learner import Learner
from zodiac_env.training.run import POOL, Run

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


class Pool:
    """The current and past policies of a stage's learners, as they were when this round began."""

    def __init__(self, run: Run, signs: list[str], rounds: int) -> None:
        state = run.state
        ahead = {sign: one for sign, one in state.before.items() if one.rounds == rounds}
        self._run, self._learners = run, state.learners | ahead
        trained = [self._learners[sign] for sign in signs if self._learners[sign].weights]
        self.members = [f"{one.sign}@{age}" for one in trained for age in ("current", *one.past)]
        self.load = functools.cache(self._load)

    def _load(self, member: str) -> Policy:
        if member.endswith("@current"):
            return self._run.model.policy(self._learners[sign_of(member)], {})
        return self._run.stored_policy(POOL, member)

    def rival(self, member: str) -> Agent:
        """To finish an earlier round's game. One that has left the pool gives way to its heir."""
        if sign_of(member) not in self._learners:  # an agent whose file has moved
            return load_agent("random")
        own = member if member in self.members else f"{sign_of(member)}@current"
        team = self._run.model.game.distinct_signs
        others = [m for m in self.members if team and m.endswith("@current")]
        return PolicyAgent(own, [self.load(m) for m in (own, *others)], sample=True)


def with_snapshot(run: Run, learner: Learner) -> Learner:
    """When the pool is full, the policy closest in age to its elder leaves it."""
    run.policy(learner).save(run.file(POOL, f"{learner.sign}@{learner.steps}"))
    past = [*learner.past, learner.steps]
    if len(past) > run.config.pool_size:
        gaps = {age: age - elder for elder, age in zip([0, *past], past[:-1], strict=False)}
        past.remove(min(gaps, key=gaps.__getitem__, default=past[0]))
    return replace(learner, past=past)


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
    met = [agent.name for agent in scripted] + [SELF_PLAY] * bool(rivals or partner)
    return Draw(scripted + rivals, weights, partner, met)


def noted_results(
    failures: Mapping[str, float], results: Mapping[str, np.ndarray]
) -> dict[str, float]:
    """`results` has, by opponent, the wins and then the other ends."""
    noted = dict(failures)
    for name, ends in results.items():
        if ends.any():
            rate = float(1 - ends[0] / ends.sum())
            noted[name] = MEMORY * failures.get(name, rate) + (1 - MEMORY) * rate
    return noted
