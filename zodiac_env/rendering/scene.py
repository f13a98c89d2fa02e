"""A moment of a game as someone sees it, and the ways to draw one."""

import importlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, cast

import numpy as np

from zodiac_env.core.batch import Batch
from zodiac_env.core.game import Game
from zodiac_env.support.checks import items, shown, whole_number
from zodiac_env.support.errors import OptionError

NOBODY = -1  # the "seat" that sees only what is public


class Box(NamedTuple):
    """Pixels from the top left corner of the picture."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def centre(self) -> tuple[int, int]:
        return (self.left + self.right) // 2, (self.top + self.bottom) // 2

    def contains(self, x: float, y: float) -> bool:
        return self.left <= x < self.right and self.top <= y < self.bottom

    def grown(self, margin: int) -> "Box":
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)


@dataclass(frozen=True, eq=False)
class Scene:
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


class Marks(NamedTuple):
    """What a front end adds to a picture. The words are keys of `targets`."""

    highlights: frozenset[str] = frozenset()
    selected: tuple[str, ...] = ()
    caption: str = ""


class Drawing(Protocol):
    def text(self, scene: Scene) -> str: ...

    def picture(self, scene: Scene, marks: Marks) -> np.ndarray: ...

    def motion(self, scene: Scene, marks: Marks) -> list[np.ndarray]:
        """The pictures between `scene.before` and the still."""

    def targets(self, scene: Scene) -> dict[str, Box]: ...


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
    return _drawing(scene).text(scene)


def picture(
    scene: Scene, caption: str = "", *, highlights: Iterable[str] = (), selected: Iterable[str] = ()
) -> np.ndarray:
    """(height, width, 3) uint8, of one size for each game. Marks are words from `targets`."""
    return _drawing(scene).picture(scene, Marks(frozenset(highlights), tuple(selected), caption))


def frames(scene: Scene, caption: str = "") -> list[np.ndarray]:
    """The last action in motion, `FRAME_MS` a picture. The last picture is the still."""
    drawing, marks = _drawing(scene), Marks(caption=caption)
    moving = [] if scene.before is None else drawing.motion(scene, marks)
    return [*moving, drawing.picture(scene, marks)]


def targets(scene: Scene) -> dict[str, Box]:
    """Where each thing that can be clicked is, by the word that actions call it. None overlap."""
    return _drawing(scene).targets(scene)


def target_at(scene: Scene, x: float, y: float) -> str | None:
    return next((word for word, box in targets(scene).items() if box.contains(x, y)), None)


def _drawing(scene: Scene) -> Drawing:
    if not isinstance(scene, Scene):
        raise OptionError(f"only a scene from scene_of can be drawn, not {shown(scene)}")
    return cast(Drawing, importlib.import_module(scene.game.drawing))
