"""An agent's verdict on one action of a game."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from zodiac_env.agents.analysis import PROOFS, Candidate
from zodiac_env.agents.base import Agent
from zodiac_env.core.batch import Batch
from zodiac_env.core.game import Game
from zodiac_env.rendering.history import History

JUDGEMENTS = {"blunder": 0.4, "mistake": 0.2, "inaccuracy": 0.08}  # by the least value given away
LUCKY_SCALE = 0.25  # of those, where hidden hands leave one action little to decide


class Verdict(NamedTuple):
    """Values are from −1 to 1 for the seat that acted, and None where the agent has none."""

    number: int  # of the action, from 1
    seat: int
    action: str
    value: float | None  # after it
    proved: str | None  # "win" or "loss", after it
    best: str
    best_value: float | None
    line: tuple[str, ...]  # expected after the best action
    cost: float | None  # the best action's value less this one's
    judgement: str | None  # one of JUDGEMENTS
    player: str = ""  # who played it


class _Standing(NamedTuple):
    value: float | None
    proof: int  # 1 for a proved win, -1 for a proved loss, or 0


def judged(agent: Agent, history: History, first: int = 0) -> Iterator[Verdict]:
    """Of the actions from the index `first` on."""
    known: Sequence[Candidate] = ()
    for index, action in enumerate(history.actions[first:], first):
        batch = Batch.of(history.game, history.states[index])
        verdict, known = _judge(agent, batch, known or agent.analyse(batch), action, index + 1)
        yield verdict._replace(player=history.mover(index))


def _judge(
    agent: Agent, batch: Batch, candidates: Sequence[Candidate], action: int, number: int
) -> tuple[Verdict, Sequence[Candidate]]:
    """Also returns the analysis of the next position, if it made one."""
    best, played = candidates[0], next(it for it in candidates if it.action == action)
    standing, following = _standing_after(agent, batch, played)
    top = standing
    if played is not best:
        top = _standing(best)
        if (_cost(top, standing) or 0) >= min(JUDGEMENTS.values()):
            # The action played was searched once more, so to accuse it the other must be too.
            top = _standing_after(agent, batch, best)[0]
    cost = 0.0 if played is best else _cost(top, standing)
    weight = (cost or 0) / (LUCKY_SCALE if batch.game.hides_information else 1)
    judgement = next((name for name, least in JUDGEMENTS.items() if weight >= least), None)
    verdict = Verdict(
        number,
        int(batch.seat[0]),
        played.text,
        standing.value,
        PROOFS.get(standing.proof),
        best.text,
        top.value,
        best.line[1:],
        cost,
        judgement,
    )
    return verdict, following


def _standing(candidate: Candidate) -> _Standing:
    proof = {"win": 1, "loss": -1}.get(candidate.proved or "", 0)
    value = proof or candidate.value
    return _Standing(None if value is None else round(float(value), 4), proof)


def _standing_after(
    agent: Agent, batch: Batch, candidate: Candidate
) -> tuple[_Standing, Sequence[Candidate]]:
    """A search spends little on an action that it dislikes, so the next position is searched too.

    Not where that would see what the seat could not, or is of no one opponent.
    """
    game, seat = batch.game, int(batch.seat[0])
    if not is_duel(game) or candidate.proved:
        return _standing(candidate), ()
    after = batch.take(0)
    after.step([candidate.action])
    if after.done[0]:
        outcome = float(after.outcomes[0, seat])
        return _Standing(outcome, int(np.sign(outcome))), ()
    following = agent.analyse(after)
    value, proof = _standing(following[0])
    sign = 1 if game.sides[after.seat[0]] == game.sides[seat] else -1
    return _Standing(None if value is None else sign * value + 0.0, sign * proof), following


def is_duel(game: Game) -> bool:
    """Whether one side's value is always the other's, negated."""
    return len(set(game.sides)) == 2 and not game.hides_information


def _cost(best: _Standing, played: _Standing) -> float | None:
    if best.value is None or played.value is None:
        return None
    return round(max(0.0, best.value - played.value), 4)
