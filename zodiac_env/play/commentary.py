"""What is said of agents: their names, and their opinions of a position."""

from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from zodiac_env.agents.base import Agent
from zodiac_env.core.batch import Batch
from zodiac_env.core.game import Game, legal_actions
from zodiac_env.core.signs import NO_SIGN, SIGNS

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
    name = name_on_turn(agent, batch)
    if (judged := agent.predict(batch)) is None:
        return Opinion(name, batch.action_to_string(agent.act_batch(batch)[0]), {}, None)
    chances, value = judged[0][0], float(judged[1][0])
    legal = sorted(legal_actions(batch.raw[0]), key=lambda action: -chances[action])
    probabilities = {batch.action_to_string(action): float(chances[action]) for action in legal}
    return Opinion(name, next(iter(probabilities)), probabilities, value)


def short_name(agent: Agent) -> str:
    """Without the folders of a path."""
    return PurePath(agent.name).name or agent.name


def name_on_turn(agent: Agent, batch: Batch) -> str:
    return name_in_seat(agent, batch.game, batch.raw[0], int(batch.seat[0]))


def name_in_seat(agent: Agent, game: Game, g: np.void, seat: int) -> str:
    """Which says so if the agent was not made to play that seat's sign."""
    index = g["signs"][seat]
    if index == NO_SIGN or SIGNS[index] in agent.signs(game):
        return short_name(agent)
    return f"{short_name(agent)} (not trained for {SIGNS[index].title()})"
