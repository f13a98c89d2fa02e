"""What a worker process works out for a table."""

import functools
import time
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from zodiac_env.agents.base import Agent
from zodiac_env.agents.loading import load_agent
from zodiac_env.core.batch import Batch
from zodiac_env.core.game import Game
from zodiac_env.play.hints import Hint, hint_from
from zodiac_env.play.verdicts import Verdict, judged

REVIEW_SECONDS = 1.0  # for one part of a review, so that a page can show it growing


class Question(NamedTuple):
    agent: str  # what `load_agent` takes
    game: Game
    seed: int
    number: int  # of actions before the first state
    states: np.ndarray
    actions: Sequence[int] = ()  # played in them


def action(question: Question) -> int:
    return int(_agent(question).act_batch(_batch(question))[0])


def hint(question: Question) -> Hint:
    return hint_from(_agent(question), _batch(question))


def verdicts(question: Question) -> list[Verdict]:
    """On as many of the actions as there is time for, and at least one."""
    found, began = [], time.monotonic()
    _, game, _, number, states, actions = question
    for verdict in judged(_agent(question), game, states, actions, number):
        found.append(verdict)
        if time.monotonic() - began > REVIEW_SECONDS:
            break
    return found


_loaded = functools.cache(load_agent)


def _agent(question: Question) -> Agent:
    agent = _loaded(question.agent)
    agent.reseed(question.seed + question.number)
    return agent


def _batch(question: Question) -> Batch:
    return Batch.of(question.game, question.states[0], "numba")
