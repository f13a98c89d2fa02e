"""An agent's advice for the seat on turn, with its reason."""

from collections.abc import Sequence
from typing import NamedTuple

from zodiac_env.agents.analysis import Candidate
from zodiac_env.agents.base import Agent
from zodiac_env.core.batch import Batch
from zodiac_env.play.seating import name_on_turn

LINE_SHOWN = 4  # actions of the expected line


class Hint(NamedTuple):
    agent: str
    reason: str
    candidates: Sequence[Candidate]

    @property
    def best(self) -> str:
        return self.candidates[0].text

    def line(self) -> str:
        return f"{self.agent} would play {self.best}. {self.reason}"


def hint_from(agent: Agent, batch: Batch) -> Hint:
    """Of a batch of one unfinished game."""
    candidates = agent.analyse(batch)
    return Hint(name_on_turn(agent, batch), _reason(batch, candidates), candidates)


def _reason(batch: Batch, candidates: Sequence[Candidate]) -> str:
    best, *others = candidates
    if _wins_at_once(batch, best.action):
        return "It wins at once."
    if not others:
        return "It is the only legal action."
    expected = ", ".join(best.line[1 : 1 + LINE_SHOWN])
    return _verdict(best, others) + f" Expected next: {expected}." * bool(expected)


def _verdict(best: Candidate, others: Sequence[Candidate]) -> str:
    losing = sum(other.proved == "loss" for other in others)
    if best.proved == "win":
        return "It forces a win."
    if best.proved == "loss":
        return "Every action loses against the best play."
    if losing == len(others):
        return "Every other action loses by force."
    danger = (
        f" {losing} of the {len(others) + 1} actions lose{'s' * (losing == 1)} by force."
        * bool(losing)
    )
    if best.value is not None:
        rival = next((other for other in others if other.value is not None), None)
        against = f", against {rival.value:+.2f} for {rival.text}" if rival else ""
        return f"Its value is {best.value:+.2f} (+1 is a sure win){against}.{danger}"
    if best.probability is not None:
        rival = others[0]
        against = f"against {rival.probability or 0:.0%} for {rival.text}"
        return f"The agent gives it {best.probability:.0%}, {against}.{danger}"
    return f"This agent chooses without giving values.{danger}"


def _wins_at_once(batch: Batch, action: int) -> bool:
    if batch.game.hides_information:  # the result could tell of other hands
        return False
    after = Batch.of(batch.game, batch.raw[0])
    after.step([action])
    return bool(after.outcomes[0, batch.seat[0]] > 0)
