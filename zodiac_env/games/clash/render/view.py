"""A Clash scene in words and names, which the text and the picture share."""

from typing import cast

import numpy as np

from zodiac_env.core.signs import SIGNS
from zodiac_env.games.clash.actions import ACTIONS_A_TURN
from zodiac_env.games.clash.board import FIRST_COLUMN, LINES, full_lines
from zodiac_env.games.clash.game import Clash
from zodiac_env.games.clash.state import GEMINI, NO_RING, SUPPLY
from zodiac_env.games.clash.text.spaces import RINGS
from zodiac_env.rendering.scene import Scene
from zodiac_env.rendering.words import counted


class View:
    """What stands where, by space name, in the scene's record or in another one."""

    def __init__(self, scene: Scene, g: np.void | None = None) -> None:
        self.scene, self.game = scene, cast(Clash, scene.game)
        self.g = g = scene.g if g is None else g
        self.cells = self.game.spaces.cells(g["rings"])
        self.seat, self.done = int(g["seat"]), bool(g["done"])
        self.signs = [SIGNS[sign] for sign in g["signs"][: self.game.players]]
        self.stars = {name: side for side in (0, 1) for name in self.on(g["stars"][side])}
        self.movers = [self.on(board) for board in g["movers"][: self.game.players]]
        self.protected, self.moved_twin = self.on(g["protected"]), self.on(g["moved_twin"])
        self.locked = None if g["locked"] == NO_RING or self.done else RINGS[g["locked"]]
        self.supplies = [SUPPLY - int(board).bit_count() for board in g["stars"]]
        self.actions_left = ACTIONS_A_TURN - int(g["taken"])
        outcome = self.game.outcomes(np.array([g]))[0, 0]
        self.winner = int(outcome < 0) if outcome else None  # a side
        filled = 0 if self.winner is None else full_lines(int(g["stars"][self.winner]))
        self.winning_spaces = self.on(filled * FIRST_COLUMN & LINES)

    def on(self, board: int) -> list[str]:
        return [name for name, cell in self.cells.items() if int(board) >> cell & 1]

    def twins_together(self, seat: int) -> bool:
        return self.g["signs"][seat] == GEMINI and len(self.movers[seat]) == 1

    def title(self, seat: int) -> str:
        """The sign, with the seat too when both players have the same one."""
        sign = self.signs[seat].title()
        return sign if len(set(self.signs)) > 1 else f"{sign} (seat {seat})"

    def variant(self) -> str:
        words = ["teams"] * (self.game.players == 4) + ["strategic"] * bool(self.g["strategic"])
        return ", ".join([*words, f"{counted(int(self.g['turns_left']), 'turn')} left"])

    def status(self) -> tuple[str, str]:
        """A headline and its detail."""
        if self.winner is not None:
            seats = range(self.winner, self.game.players, 2)
            verb = "wins" if len(seats) == 1 else "win"
            how = "a line is filled" if self.winning_spaces else "the other side cannot place"
            return f"{' and '.join(map(self.title, seats))} {verb}", how
        if self.done:
            return "No winner", "the turn limit is reached"
        detail = f"{counted(self.actions_left, 'action')} left"
        if self.g["strategic"]:
            detail = f"{detail}, then a place" if self.actions_left else "must place a star"
        return f"{self.title(self.seat)} to play", detail

    def notes(self) -> list[str]:
        """What limits the player on turn."""
        if self.done:
            return []
        return [
            *([f"{self.locked} ring is locked"] if self.locked else []),
            *(f"star on {name} is protected" for name in self.protected),
            *(f"twin on {name} has moved" for name in self.moved_twin),
            *(["place is used"] if self.g["placed"] else []),
            *(["remove is used"] if self.g["removed"] else []),
        ]

    def last_action(self) -> str:
        before, words = self.scene.before, self.scene.last_action
        return f"{self.title(int(before['seat']))}: {words}" if before is not None and words else ""
