"""A moment of a game as someone sees it, and the ways to draw one."""

import copy
import importlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol, cast

import numpy as np

from zodiac_env.core.batch import Batch
from zodiac_env.core.game import Game
from zodiac_env.rendering.board import Board, Note, Offer, Screen, Summary
from zodiac_env.rendering.canvas import Canvas
from zodiac_env.rendering.pixels import pillow, pixels
from zodiac_env.rendering.vectors import document
from zodiac_env.support.checks import items, shown, whole_number
from zodiac_env.support.errors import OptionError
from zodiac_env.support.files import PathLike
from zodiac_env.support.pickling import Pickled

NOBODY = -1  # the "seat" that sees only what is public


@dataclass(frozen=True, eq=False)
class Scene(Pickled):
    game: Game
    g: np.void  # a copy of the game's record
    seat: int | None = None  # whose hand shows: None for every hand, NOBODY for none
    before: np.void | None = None  # the record in which `action` was played
    action: int | None = None
    names: tuple[str, ...] = ()  # of the players by seat, if they have any
    resigned: int | None = None  # the seat that gave up here
    names_before: tuple[str, ...] = ()  # when `action` was played, if they are known

    @property
    def done(self) -> bool:
        return bool(self.g["done"]) or self.resigned is not None

    @property
    def winners(self) -> tuple[int, ...]:
        """Every seat after a tie. After a resignation, the best placed of the other sides."""
        game, state = self.game, np.array([self.g])
        if self.resigned is not None:
            given_up, scores = game.sides[self.resigned], game.scores(state)[0]
            others = [seat for seat, side in enumerate(game.sides) if side != given_up]
            return tuple(seat for seat in others if scores[seat] == scores[others].max())
        outcomes = game.outcomes(state)[0]
        if not self.g["done"] or (self.g["truncated"] and not outcomes.any()):
            return ()
        return tuple(np.flatnonzero(outcomes >= 0).tolist())

    def name(self, seat: int) -> str:
        return self.names[seat] if self.names else f"player_{seat}"

    @property
    def last_action(self) -> str:
        """The action's text, or "" if there is none."""
        if self.before is None or self.action is None:
            return ""
        return self.game.action_to_string(self.before, self.action)

    def _repr_svg_(self) -> str | None:
        return svg(self) if is_drawn(self.game) else None


class Drawing(Protocol):
    """The module that a game names as its `drawing`. With `text` alone it plays in a terminal."""

    def text(self, scene: Scene) -> str: ...

    def picture(self, scene: Scene, caption: str) -> Canvas: ...

    def motion(self, scene: Scene, caption: str) -> list[Canvas]:
        """The pictures between `scene.before` and the still."""

    def board(self, scene: Scene, screen: Screen) -> Board:
        """The picture's parts without its words, arranged for a page."""

    def summary(self, scene: Scene) -> Summary: ...

    def offer(self, scene: Scene, action: str) -> Offer: ...

    def attempts(self, scene: Scene) -> dict[str, list[str]]:
        """By target, the actions that someone who clicks it may have in mind, legal or not."""

    def effects(self, scene: Scene) -> list[Note]:
        """What the scene's last action achieved and gave away, as far as its player could know."""

    def lessons(self, scene: Scene) -> dict[str, Note]:
        """What a newcomer on turn is ready to learn here, in order. A key names one lesson."""


def scene_of(
    batch: Batch,
    index: int = 0,
    seat: int | None = None,
    before: Scene | np.void | None = None,
    action: int | None = None,
    names: Sequence[str] = (),
) -> Scene:
    """One game of a batch. `before` is the scene, or the record, in which `action` was played."""
    if not isinstance(batch, Batch):
        raise OptionError("scene_of takes a batch; an env's is env.unwrapped.batch")
    if seat is not None:
        seat = whole_number("seat", seat, NOBODY, batch.players - 1)
    if action is not None:
        action = whole_number("action", action, 0, batch.game.actions - 1)
    players = tuple(" ".join(str(name).split()) for name in items("names", names))
    if players and len(players) != batch.players:
        raise OptionError(f"names needs one for each of {batch.players} seats, not {len(players)}")
    earlier: Any = before.g if isinstance(before, Scene) else before
    if earlier is not None:
        if getattr(earlier, "dtype", None) != batch.game.dtype:
            raise OptionError(f"before must be an earlier scene of this {batch.game.name} game")
        earlier = earlier.copy()
    return Scene(batch.game, batch.raw_game(index).copy(), seat, earlier, action, players)


def text(scene: Scene) -> str:
    """Plain text, without escape codes."""
    return drawing_of(scene, pictures=False).text(scene)


def picture(scene: Scene, caption: str = "") -> np.ndarray:
    """(height, width, 3) uint8, of one size for each game."""
    pillow("Image")  # so that a missing extra is named before anything is drawn
    return pixels(drawing_of(scene).picture(scene, caption))


def svg(scene: Scene, caption: str = "") -> str:
    """The same picture as an SVG document, which needs no extra."""
    return document(drawing_of(scene).picture(scene, caption))


def frames(scene: Scene, caption: str = "") -> list[np.ndarray]:
    """The last action in motion, `FRAME_MS` a picture. The last picture is the still."""
    drawing = drawing_of(scene)
    moving = [] if scene.before is None else drawing.motion(scene, caption)
    return [pixels(canvas) for canvas in (*moving, drawing.picture(scene, caption))]


def pictured(game: Game, edition: PathLike) -> Game:
    """A recorded game, with an edition's pictures on the cards that the two have in common."""
    made = copy.copy(game)
    made.edition = game.edition.with_pictures_of(edition)
    return made


def is_drawn(game: Game | type[Game]) -> bool:
    return hasattr(importlib.import_module(game.drawing), "picture")


def check_drawn(game: Game | type[Game]) -> None:
    if not is_drawn(game):
        raise OptionError(f"{game.title} is drawn only as text, so it needs a terminal")


def drawing_of(scene: Scene, pictures: bool = True) -> Drawing:
    if not isinstance(scene, Scene):
        raise OptionError(f"only a scene from scene_of can be drawn, not {shown(scene)}")
    if pictures:
        check_drawn(scene.game)
    return cast(Drawing, importlib.import_module(scene.game.drawing))
