"""Warnings for a person on turn: what the next player threatens, and what the game itself adds."""

from typing import NamedTuple

import numpy as np

from zodiac_env.core.batch import Batch
from zodiac_env.core.game import Game
from zodiac_env.play.session import Session


class Caution(NamedTuple):
    text: str
    line: tuple[str, ...] = ()  # the actions that are threatened


def cautions(session: Session) -> list[Caution]:
    game, found = session.game, [Caution(text) for text in session.game.cautions(session.g)]
    if (passed := game.after_pass(session.g)) is None:
        return found
    seat = int(passed["seat"][0])
    line = winning_line(game, passed, seat)
    if line is None:
        return found
    how = f"with {', then '.join(line)}" if line else "as soon as your turn ends"
    return [Caution(f"{session.names[seat]} threatens to win {how}.", line), *found]


def winning_line(game: Game, start: np.ndarray, seat: int) -> tuple[str, ...] | None:
    """The fewest actions with which the seat wins in its turn, from a state array of one."""
    batch = Batch(game, start.copy(), "numpy", 1)
    levels = []  # for each action of the turn: the states, and each child's parent and action
    while not (won := batch.outcomes[:, seat] > 0).any():
        parents, actions = np.nonzero(batch.action_mask() & (batch.seat == seat)[:, None])
        if not len(parents):
            return None
        levels.append((batch.raw, parents, actions))
        batch = batch.take(parents)
        batch.step(actions)
    line, row = [], int(won.argmax())
    for states, parents, actions in reversed(levels):
        line.append(game.action_to_string(states[parents[row]], int(actions[row])))
        row = parents[row]
    return tuple(reversed(line))
