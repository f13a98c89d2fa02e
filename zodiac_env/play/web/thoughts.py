"""What a worker process works out for a table."""

import functools
import time
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from zodiac_env.agents.base import Agent
from zodiac_env.agents.loading import load_agent
from zodiac_env.core.batch import Batch
from zodiac_env.core.game import Game
from zodiac_env.play.hints import Hint, hint_from
from zodiac_env.play.review_text import explained
from zodiac_env.play.seating import strongest_agent, usual_opponent
from zodiac_env.play.verdicts import Verdict, judged
from zodiac_env.records.record import clean_names
from zodiac_env.rendering.history import History

REVIEW_SECONDS = 1.0  # for one part of a review, so that a page can show it growing


class Question(NamedTuple):
    agent: str  # what `load_agent` takes
    seed: int
    history: History
    number: int  # of the actions that lead to the position in question


Thought = Callable[[Question], Any]
Exercise = tuple[Thought, Question]


def exercises(games: Iterable[Game]) -> list[Exercise]:
    """Between them they use the code of every level. What a first game needs comes first."""
    first: list[Exercise] = []
    later: list[Exercise] = []
    for game in games:
        start = Batch.create(game, 1, 0, "numpy").raw[0]
        history = History(game, clean_names(None, game.players), [start])
        first.append((action, Question(usual_opponent(game), 0, history, 0)))
        first.append((hint, Question(strongest_agent(game), 0, history, 0)))
        later += [(action, Question(spec, 0, history, 0)) for spec in game.strengths.values()]
    return first + later


def action(question: Question) -> int:
    batch = Batch.of(question.history.game, question.history.states[question.number], "numba")
    return int(_agent(question).act_batch(batch)[0])


def hint(question: Question) -> Hint:
    return hint_from(_agent(question), question.history.scene(question.number, None), by_level=True)


def verdicts(question: Question) -> tuple[list[Verdict], list[dict[str, Any]]]:
    """On as many of the actions as there is time for, and at least one; and the same, explained."""
    found, began = [], time.monotonic()
    for verdict in judged(_agent(question), question.history, question.number):
        found.append(verdict)
        if time.monotonic() - began > REVIEW_SECONDS:
            break
    return found, explained(question.history, found)


_loaded = functools.cache(load_agent)


def _agent(question: Question) -> Agent:
    agent = _loaded(question.agent)
    agent.reseed(question.seed + question.number)
    return agent
