"""What an agent thinks of each legal action."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from zodiac_env.core.batch import Batch
from zodiac_env.core.game import APPRAISAL, legal_actions

PROOFS = {1: "win", -1: "loss"}


@dataclass(frozen=True)
class Candidate:
    """A legal action. What the agent does not know of it is None."""

    action: int
    text: str
    value: float | None  # from -1 to 1, for the seat on turn
    probability: float | None  # that the agent's network gives it
    visits: int | None  # the simulations or deals that tried it
    proved: str | None  # "win" or "loss", if that follows against any play
    line: tuple[str, ...]  # the actions that it expects, beginning with this one


@dataclass(frozen=True)
class Opinion:
    """An agent's part of an analysis."""

    choice: int
    appraisals: np.ndarray  # (actions,) APPRAISAL
    replies: Mapping[int, Sequence[int]]  # by action, those expected to follow it
    ranked_by: tuple[str, ...] = ("value", "probability")


def blank_appraisals(actions: int) -> np.ndarray:
    return np.full(actions, np.nan, APPRAISAL)


def candidates(batch: Batch, opinion: Opinion) -> list[Candidate]:
    """Of a batch of one game. The agent's choice comes first, and proved losses last."""

    def rank(action: int) -> tuple[float, ...]:
        known = opinion.appraisals[action]
        measures = np.nan_to_num([known[name] for name in opinion.ranked_by], nan=-np.inf)
        return (action == opinion.choice, np.nan_to_num(known["proof"]), *measures)

    found = []
    for action in sorted(legal_actions(batch.raw[0]), key=rank, reverse=True):
        value, probability, visits, proof = (
            None if math.isnan(number) else number for number in opinion.appraisals[action].item()
        )
        line = _texts(batch, [action, *opinion.replies.get(action, ())])
        visits, proved = None if visits is None else round(visits), PROOFS.get(proof or 0)
        value = float(proof) if proof else value
        found.append(Candidate(action, line[0], value, probability, visits, proved, line))
    return found


def _texts(batch: Batch, actions: Sequence[int]) -> tuple[str, ...]:
    texts = [batch.action_to_string(actions[0])]
    if actions[1:]:
        batch = Batch(batch.game, batch.raw.copy(), "numba", 1)
        for played, action in itertools.pairwise(actions):
            batch.step([played])
            texts.append(batch.action_to_string(action))
    return tuple(texts)
