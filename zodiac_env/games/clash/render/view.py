"""A Clash scene in words and names, which the text and the picture share."""

from collections.abc import Iterable
from typing import cast

from zodiac_env.core.signs import SIGNS
from zodiac_env.games.clash.actions import ACTIONS_A_TURN
from zodiac_env.games.clash.board import FIRST_COLUMN, LINES, full_lines, neighbours
from zodiac_env.games.clash.game import Clash
from zodiac_env.games.clash.state import GEMINI, NO_RING
from zodiac_env.games.clash.text.primer import powerless
from zodiac_env.games.clash.text.spaces import RINGS
from zodiac_env.rendering.scene import Scene
from zodiac_env.rendering.words import counted


class View:
    """What stands where, by space name."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self.game = scene, cast(Clash, scene.game)
        self.g = g = scene.g
        self.cells = self.game.spaces.cells(g["rings"])
        self.seat, self.done = int(g["seat"]), scene.done
        self.signs = [SIGNS[sign] for sign in g["signs"][: self.game.players]]
        self.stars = {name: side for side in (0, 1) for name in self.on(g["stars"][side])}
        self.movers = [self.on(board) for board in g["movers"][: self.game.players]]
        self.protected, self.moved_twin = self.on(g["protected"]), self.on(g["moved_twin"])
        self.locked = None if g["locked"] == NO_RING or self.done else RINGS[g["locked"]]
        self.in_all = self.game.options["supplies"]
        self.supplies = [
            n - int(it).bit_count() for n, it in zip(self.in_all, g["stars"], strict=True)
        ]
        self.powerless = powerless(self.game.options)
        self.actions_left = ACTIONS_A_TURN - int(g["taken"])
        self.winner = next(iter(scene.winners), None)  # a side, and so its first seat
        won = self.winner is not None and g["done"] and self.winner == self.seat % 2
        filled = full_lines(int(g["stars"][self.winner])) if won else 0
        self.winning_spaces = self.on(filled * FIRST_COLUMN & LINES)

    def earlier(self) -> "View":
        """Before the last action, if there is one."""
        scene = self.scene
        return (
            self
            if scene.before is None
            else View(Scene(self.game, scene.before, names=scene.names))
        )

    def lines(self) -> list[list[str]]:
        """Each from the rim to the sun."""
        aligned = sorted(self.on(LINES), key=self.cells.__getitem__)
        return [aligned[column::6] for column in range(6)]

    def beside(self, *spaces: str) -> list[str]:
        return self.on(neighbours(sum(1 << self.cells[name] for name in spaces)))

    def stars_of(self, side: int, spaces: Iterable[str]) -> list[str]:
        return [name for name in spaces if self.stars.get(name) == side]

    def on(self, board: int) -> list[str]:
        return [name for name, cell in self.cells.items() if int(board) >> cell & 1]

    def twins_together(self, seat: int) -> bool:
        return self.g["signs"][seat] == GEMINI and len(self.movers[seat]) == 1

    def title(self, seat: int) -> str:
        """The sign, with the seat too when both players have the same one."""
        sign = self.signs[seat].title()
        return sign if len(set(self.signs)) > 1 else f"{sign} (seat {seat})"

    def role(self, seat: int) -> str:
        return self.signs[seat].title() + " without its power" * (seat in self.powerless)

    def variant(self) -> str:
        words = ["teams"] * (self.game.players == 4) + ["strategic"] * bool(self.g["strategic"])
        then = ", then most stars win" * bool(self.game.options["tiebreak"])
        return ", ".join([*words, f"{counted(int(self.g['turns_left']), 'turn')} left{then}"])

    def status(self) -> tuple[str, str]:
        """A headline and its detail."""
        if self.winner is not None:
            seats = range(self.winner, self.game.players, 2)
            verb = "wins" if len(seats) == 1 else "win"
            return f"{' and '.join(map(self.title, seats))} {verb}", self._how_won(self.winner)
        if self.done:
            return "No winner", "the turn limit is reached"
        detail = f"{counted(self.actions_left, 'action')} left"
        if self.g["strategic"]:
            detail = f"{detail}, then a place" if self.actions_left else "must place a star"
        return f"{self.title(self.seat)} to play", detail

    def _how_won(self, side: int) -> str:
        if self.scene.resigned is not None:
            return f"{self.scene.name(self.scene.resigned)} resigned"
        if self.winning_spaces:
            return "a line is filled"
        if self.g["turns_left"]:
            return "the other side cannot place"
        more, fewer = (len(self.stars_of(it, self.stars)) for it in (side, 1 - side))
        return f"{more} to {fewer} in stars, at the limit"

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
