"""Whom a learner plays in a round: most often those that it still loses to."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from zodiac_env.agents.base import Agent
from zodiac_env.agents.networked import NetworkAgent
from zodiac_env.agents.policies import Policies
from zodiac_env.agents.policy import Policy
from zodiac_env.training.checkpoint import Learner
from zodiac_env.training.folder import POOL
from zodiac_env.training.run import Run

RIVALS = 3  # from the pool in one round; each costs a network call for every step
FLOOR = 0.03  # keeps beaten opponents in the mix, so that they stay beaten
MEMORY = 0.5  # of an opponent's failure rate, from one round to the next


@dataclass(frozen=True)
class Draw:
    agents: list[Agent]
    weights: list[float]
    partner: Agent | None


def sign_of(member: str) -> str:
    """Pool members are named `leo@current` or, by the steps they had, `leo@1048576`."""
    return member.partition("@")[0]


class Pool:
    """The current policies of a stage's learners, and their snapshots."""

    def __init__(self, run: Run, learners: list[Learner]) -> None:
        self._run, self._game = run, run.model.game
        self._learners = {learner.sign: learner for learner in learners}
        self.members = [f"{one.sign}@{age}" for one in learners for age in ("current", *one.past)]
        self._current = [f"{sign}@current" for sign in self._learners]
        # Where no sign sits twice, so few cannot fill a table as themselves, and play every sign.
        self._any_sign = len(learners) < (self._game.players if self._game.distinct_signs else 2)
        self._policy = functools.cache(self._load)

    def draw(
        self, learner: Learner, others: list[Agent], self_play: float, rng: np.random.Generator
    ) -> Draw:
        """Without `others`, all games are against the pool."""

        def shares(names: list[str]) -> np.ndarray:
            priorities = np.array([learner.failures.get(name, 0.5) + FLOOR for name in names])
            return priorities / priorities.sum()

        game, share = self._game, self_play if others else 1
        excluded = learner.sign if game.distinct_signs and not self._any_sign else None
        members = [member for member in self.members if sign_of(member) != excluded]
        count = min(RIVALS, len(members)) if share else 0
        names = rng.choice(members, count, replace=False, p=shares(members)).tolist()
        rivals = []
        for name in names:
            # In a team game, or with fixed signs, other signs' policies take the other seats.
            team = [m for m in self._current if sign_of(m) not in (sign_of(name), excluded)]
            seats = len(team) if game.signs else (game.players - 2) * game.distinct_signs
            rivals.append(self._agent(name, [name, *rng.permutation(team).tolist()[:seats]]))
        others = others if share < 1 else []
        weights = [*shares([one.name for one in others]) * (1 - share), *shares(names) * share]
        partner = self._agent("partner", self._current) if game.distinct_signs else None
        return Draw([*others, *rivals], weights, partner)

    def successor(self, member: str) -> Agent | None:
        """To finish an earlier round's game. A snapshot that has left gives way to its learner."""
        if sign_of(member) not in self._learners or "@" not in member:
            return None
        own = member if member in self.members else f"{sign_of(member)}@current"
        return self._agent(
            own, [own, *self._current * bool(self._game.distinct_signs or self._game.signs)]
        )

    def _agent(self, name: str, members: list[str]) -> Agent:
        return NetworkAgent(Policies(name, list(map(self._policy, members))), temperature=1)

    def _load(self, member: str) -> Policy:
        sign = sign_of(member)
        if member in self._current:
            policy = self._run.model.policy(sign, self._learners[sign].weights)
        else:
            policy = self._run.stored_policy(POOL, member)
        return replace(policy, sign=None) if self._any_sign else policy


def with_snapshot(run: Run, learner: Learner, pool_size: int) -> Learner:
    """When the pool is full, the snapshot closest in age to the one before it leaves."""
    run.model.check_sound(learner)
    run.policy(learner).save(run.file(POOL, f"{learner.sign}@{learner.steps}"))
    past = [*learner.past, learner.steps]
    if len(past) > pool_size:
        gaps = {age: age - earlier for earlier, age in zip([0, *past], past[:-1], strict=False)}
        past.remove(min(gaps, key=gaps.__getitem__, default=past[0]))
    return replace(learner, past=past)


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
