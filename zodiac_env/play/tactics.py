"""Wins within one turn: those that are threatened, and those that an action would allow."""

import numpy as np

from zodiac_env.core.batch import Batch
from zodiac_env.core.game import legal_actions
from zodiac_env.rendering.board import Note
from zodiac_env.rendering.scene import Scene

Line = tuple[str, ...]


def winning_lines(batch: Batch) -> dict[int, Line]:
    """By row: the fewest actions with which the seat on turn wins in its turn, if it can."""
    game, seats, origins = batch.game, batch.seat, np.arange(len(batch))
    levels: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []  # states, parents and actions
    found: dict[int, Line] = {}
    while True:
        won = np.flatnonzero(batch.outcomes[np.arange(len(batch)), seats[origins]] > 0)
        for origin, first in zip(*np.unique(origins[won], return_index=True), strict=True):
            line, row = [], won[first]
            for states, parents, actions in reversed(levels):
                line.append(game.action_to_string(states[parents[row]], int(actions[row])))
                row = parents[row]
            found[int(origin)] = tuple(reversed(line))
        going = (batch.seat == seats[origins]) & ~np.isin(origins, list(found))
        parents, actions = np.nonzero(batch.action_mask() & going[:, None])
        if not len(parents):
            return found
        levels.append((batch.raw, parents, actions))
        batch, origins = batch.take(parents), origins[parents]
        batch.step(actions)


def has_tactics(scene: Scene) -> bool:
    """Whether looking ahead tells no secret, and a turn is short enough to be searched whole."""
    return not scene.g["done"] and scene.game.after_pass(scene.g) is not None


def threat(scene: Scene) -> tuple[int, Line] | None:
    """The next seat, and how it would win if the turn ended now."""
    if scene.g["done"] or (state := scene.game.after_pass(scene.g)) is None:
        return None
    passed = Batch.of(scene.game, state[0])
    line = winning_lines(passed).get(0)
    return None if line is None else (int(passed.seat[0]), line)


def cautions(scene: Scene) -> list[Note]:
    """For a person on turn: what the next player threatens, and what the game itself adds."""
    found = [Note(text, warns=True) for text in scene.game.cautions(scene.g)]
    if threatened := threat(scene):
        seat, line = threatened
        found.insert(0, win_note(f"{scene.name(seat)} threatens to win", line, warns=True))
    return found


def fatal_actions(scene: Scene) -> dict[str, Note]:
    """Those that lose at once, or that end the turn with a win left to the next player."""
    if not has_tactics(scene):
        return {}
    game, seat, legal = scene.game, int(scene.g["seat"]), legal_actions(scene.g)
    texts = [game.action_to_string(scene.g, action) for action in legal]
    after = Batch.of(game, scene.g).take(np.zeros(len(legal), np.int64))
    after.step(legal)
    lost = np.flatnonzero(after.outcomes[:, seat] < 0)
    found = {texts[row]: Note("It loses at once.", warns=True) for row in lost}
    if len(passed := np.flatnonzero((after.seat != seat) & ~after.done)):
        for row, line in winning_lines(after.take(passed)).items():
            winner = scene.name(int(after.seat[passed[row]]))
            found[texts[passed[row]]] = win_note(f"It lets {winner} win", line, warns=True)
    return found


def win_note(lead: str, line: Line, warns: bool = False) -> Note:
    how = f"with {', then '.join(line)}" if line else "as soon as the turn ends"
    return Note(f"{lead} {how}.", tuple(word for it in line for word in it.split()[1:]), warns)
