"""A moment of a game as someone sees it, and the ways to draw one."""

import importlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol, cast

import numpy as np

from zodiac_env.core.batch import Batch
from zodiac_env.core.game import Game
from zodiac_env.rendering.board import Board, Offer, Summary
from zodiac_env.rendering.canvas import Canvas
from zodiac_env.rendering.pixels import pillow, pixels
from zodiac_env.rendering.vectors import document
from zodiac_env.support.checks import items, shown, whole_number
from zodiac_env.support.errors import OptionError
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

    def board(self, scene: Scene, narrow: bool) -> Board:
        """The picture's parts without its words, arranged for a page or for a phone."""

    def summary(self, scene: Scene) -> Summary: ...

    def offer(self, scene: Scene, action: str) -> Offer: ...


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
