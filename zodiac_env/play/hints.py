"""An agent's advice for the seat on turn, with its reasons."""

from collections.abc import Sequence
from typing import NamedTuple

from zodiac_env.agents.analysis import Candidate
from zodiac_env.agents.base import Agent
from zodiac_env.core.batch import Batch
from zodiac_env.play.reasons import reasons
from zodiac_env.play.seating import name_in_seat
from zodiac_env.rendering.board import Note
from zodiac_env.rendering.scene import Scene

LINE_SHOWN = 4  # actions of the expected line


class Hint(NamedTuple):
    agent: str
    notes: list[Note]  # in the game's words
    figures: str  # what the agent makes of it
    candidates: Sequence[Candidate]

    @property
    def best(self) -> str:
        return self.candidates[0].text

    def line(self) -> str:
        said = (note.text for note in self.notes)
        return " ".join(
            filter(None, [f"{self.agent} would play {self.best}.", *said, self.figures])
        )


def hint_from(agent: Agent, scene: Scene, by_level: bool = False) -> Hint:
    """Of an unfinished game."""
    best, *others = candidates = agent.analyse(Batch.of(scene.game, scene.g, "numba"))
    proof = _proof(best, others)
    notes = [*[Note(proof, warns=best.proved == "loss")] * bool(proof), *reasons(scene, best.line)]
    name = name_in_seat(agent, scene.game, scene.g, int(scene.g["seat"]), by_level)
    return Hint(name, notes, _figures(best, others) if others else "", candidates)


def _proof(best: Candidate, others: Sequence[Candidate]) -> str:
    if not others:
        return "It is the only legal action."
    if best.proved == "win":
        return "It forces a win."
    if best.proved == "loss":
        return "Every action loses against the best play."
    return "Every other action loses by force." * all(it.proved == "loss" for it in others)


def _figures(best: Candidate, others: Sequence[Candidate]) -> str:
    if best.value is not None:
        rival = next((other for other in others if other.value is not None), None)
        against = f", against {rival.value:+.2f} for {rival.text}" if rival else ""
        said = f"Its value is {best.value:+.2f} (+1 is a sure win){against}."
    elif best.probability is not None:
        against = f"against {others[0].probability or 0:.0%} for {others[0].text}"
        said = f"The agent gives it {best.probability:.0%}, {against}."
    else:
        said = "This agent chooses without giving values."
    if 0 < (losing := sum(other.proved == "loss" for other in others)) < len(others):
        said += f" {losing} of the {len(others) + 1} actions lose{'s' * (losing == 1)} by force."
    expected = ", ".join(best.line[1 : 1 + LINE_SHOWN])
    return said + f" Expected next: {expected}." * bool(expected)
