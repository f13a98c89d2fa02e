"""What is said about a game: each action as it happens, and an agent's opinion of a position."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from zodiac_env.agents.base import Agent
from zodiac_env.core.batch import Batch
from zodiac_env.core.game import legal_actions
from zodiac_env.core.signs import NO_SIGN, SIGNS
from zodiac_env.rendering import Scene
from zodiac_env.rendering.words import points

LISTED = 5  # of an agent's likeliest actions


class Opinion(NamedTuple):
    agent: str
    best: str
    probabilities: dict[str, float]  # of the legal actions, likeliest first; only from a network
    value: float | None  # for the seat on turn

    def line(self, listed: int = LISTED) -> str:
        if self.value is None:
            return f"{self.agent} would play {self.best}"
        likeliest = list(self.probabilities.items())[:listed]
        choices = ", ".join(f"{text} {probability:.0%}" for text, probability in likeliest)
        return f"{self.agent}: value {self.value:+.2f}; {choices}"


def opinion_of(agent: Agent, batch: Batch) -> Opinion:
    """Of a batch of one unfinished game."""
    name = short_name(agent)
    if sign := foreign_sign(agent, batch, int(batch.seat[0])):
        name += f" (not trained for {sign.title()})"
    if (judged := agent.judge(batch)) is None:
        return Opinion(name, batch.action_to_string(agent.act_batch(batch)[0]), {}, None)
    chances, value = judged[0][0], float(judged[1][0])
    legal = sorted(legal_actions(batch.raw[0]), key=lambda action: -chances[action])
    probabilities = {batch.action_to_string(action): float(chances[action]) for action in legal}
    return Opinion(name, next(iter(probabilities)), probabilities, value)


def short_name(agent: Agent) -> str:
    """Without the folders of a path."""
    return PurePath(agent.name).name or agent.name


def told_apart(names: Sequence[str]) -> list[str]:
    """Players who share a name get their seat's number too."""
    return [f"{name} #{seat}" if names.count(name) > 1 else name for seat, name in enumerate(names)]


def foreign_sign(agent: Agent, batch: Batch, seat: int) -> str | None:
    """The seat's sign, if the agent was not made to play it."""
    index = batch.signs[0, seat]
    return None if index == NO_SIGN or SIGNS[index] in agent.signs(batch.game) else SIGNS[index]


def narration(scene: Scene) -> str:
    """The scene's last action, with the points that it moved: "Ada: add Tau2 (Ada +10)"."""
    assert scene.before is not None
    before, after = scene.game.scores(np.array([scene.before, scene.g]))
    gains = [
        f"{scene.name(seat)} {'+' * (gain > 0)}{points(gain)}"
        for seat, gain in enumerate((after - before).tolist())
        if gain
    ]
    said = f"{scene.name(int(scene.before['seat']))}: {scene.last_action}"
    return f"{said} ({', '.join(gains)})" if gains else said
