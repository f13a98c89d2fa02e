"""Warnings for a person on turn: what the next player threatens, and what the game itself adds."""

import numpy as np

from zodiac_env.core.batch import Batch
from zodiac_env.core.game import Game
from zodiac_env.play.session import Session


def cautions(session: Session) -> list[str]:
    game, found = session.game, session.game.cautions(session.g)
    if (passed := game.after_pass(session.g)) is None:
        return found
    seat = int(passed["seat"][0])
    if (line := winning_line(game, passed[0], seat)) is None:
        return found
    how = f"with {', then '.join(line)}" if line else "as soon as your turn ends"
    return [f"{session.names[seat]} threatens to win {how}.", *found]


def winning_line(game: Game, start: np.void, seat: int) -> tuple[str, ...] | None:
    """The fewest actions with which the seat wins in its turn."""
    batch = Batch.of(game, start)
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
