"""What a worker process works out for a table."""

import functools
import time
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from zodiac_env.agents.analysis import Candidate
from zodiac_env.agents.base import Agent
from zodiac_env.agents.loading import load_agent
from zodiac_env.core.batch import Batch
from zodiac_env.core.game import Game
from zodiac_env.play.hints import Hint, hint_from
from zodiac_env.play.verdicts import Verdict, judge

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
    agent, began = _agent(question), time.monotonic()
    found: list[Verdict] = []
    known: Sequence[Candidate] = ()
    for before, played in zip(question.states, question.actions, strict=False):
        number = question.number + len(found) + 1
        verdict, known = judge(agent, question.game, before, played, number, known)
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
    return Batch(question.game, question.states[:1].copy(), "numba", 1)
