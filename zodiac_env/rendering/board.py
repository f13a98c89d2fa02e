"""What a game's drawing gives a web page: the board, what can be clicked, and words beside it."""

from typing import Literal, NamedTuple

from zodiac_env.rendering.canvas import Canvas
from zodiac_env.rendering.geometry import Box, Colour

Screen = Literal["phone", "tablet", "desktop"]  # by the room that it leaves the board


class Target(NamedTuple):
    box: Box
    label: str  # what is there, for a menu's heading and for a screen reader
    round: bool = False


class Board(NamedTuple):
    canvas: Canvas
    targets: dict[str, Target]  # by the word that actions call it
    scrolls: bool = False  # rather than shrinking to the screen's height


class Offer(NamedTuple):
    """A legal action, as it is put to someone who has clicked a thing. It tells no secret."""

    label: str
    targets: tuple[str, ...]  # each of which offers it; a hint points at the first
    arrows: tuple[tuple[str, str], ...] = ()  # from and to, for all that it moves
    preview: bool = False  # whether it changes so much that the result is shown beforehand


class Note(NamedTuple):
    """A sentence or two about the game, and the things on the board that it speaks of."""

    text: str
    targets: tuple[str, ...] = ()
    warns: bool = False


class Player(NamedTuple):
    colour: Colour
    role: str  # such as a sign, or ""
    stock: str  # what they have left to play
    emblem: Canvas | None = None


class Summary(NamedTuple):
    headline: str
    detail: str
    notes: list[str]
    players: list[Player]  # by seat
    task: str = ""  # of the seat on turn, if the headline names one: "open a set"
