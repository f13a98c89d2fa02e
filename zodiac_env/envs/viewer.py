"""Renders the first game of a batch in an environment's render mode."""

import time
import warnings
from typing import Any

import numpy as np

from zodiac_env import rendering
from zodiac_env.core.batch import Batch
from zodiac_env.core.game import legal_actions
from zodiac_env.rendering.window import Window
from zodiac_env.support.checks import unknown
from zodiac_env.support.errors import OptionError, import_extra
from zodiac_env.support.pickling import Pickled

RENDER_METADATA: dict[str, Any] = {"render_modes": ["human", "rgb_array", "ansi"], "render_fps": 4}


class Viewer(Pickled):
    """Remembers the last action. `seat` is whose view to show; None is the spectator's."""

    def __init__(self, mode: str | None = None) -> None:
        modes = RENDER_METADATA["render_modes"]
        if not isinstance(mode, str | None) or mode not in (None, *modes):
            raise OptionError(unknown("render_mode", mode, modes))
        if mode not in (None, "ansi"):
            import_extra("PIL", "render")
        self.mode = mode
        self._before: np.void | None = None
        self._action: int | None = None
        self._after: np.void | None = None
        self._window: Window | None = None
        self._shown_at = 0.0

    def _data(self) -> dict[str, Any]:
        return vars(self) | {"_window": None, "_shown_at": 0.0}  # a copy opens its own window

    def after_reset(self, batch: Batch, seat: int | None) -> None:
        self._before, self._action, self._after = None, None, batch.raw[0].copy()
        if self.mode == "human":
            self._show(self.scene(batch, seat), animate=False)

    def after_step(self, batch: Batch, action: int, seat: int | None) -> None:
        self._before, self._action, self._after = self._after, action, batch.raw[0].copy()
        if self.mode == "human":
            self._show(self.scene(batch, seat), animate=True)

    def scene(self, batch: Batch, seat: int | None) -> rendering.Scene:
        """With the last action, unless the batch has been changed behind the environment."""
        before, action = self._before, self._action
        if before is None or action is None or not _leads_to(batch, before, action):
            return rendering.scene_of(batch, 0, seat)
        return rendering.scene_of(batch, 0, seat, before, action)

    def render(self, batch: Batch, seat: int | None) -> Any:
        if not self.mode:
            return warnings.warn("render() needs a render_mode, such as 'ansi'", stacklevel=3)
        scene = self.scene(batch, seat)
        if self.mode == "human":
            return self._show(scene, animate=False)
        return rendering.text(scene) if self.mode == "ansi" else rendering.picture(scene)

    def close(self) -> None:
        if self._window is not None:
            self._window.close()
            self._window = None

    def _show(self, scene: rendering.Scene, animate: bool) -> None:
        window = self._window = self._window or Window(scene.game.title)
        window.poll()
        if window.closed:
            return
        if animate and window.visible:
            pictures = rendering.frames(scene)
            rested = time.monotonic() - self._shown_at
            time.sleep(max(0, 1 / RENDER_METADATA["render_fps"] - rested))
            window.play(pictures)
        else:
            window.show(rendering.picture(scene))
        self._shown_at = time.monotonic()


def _leads_to(batch: Batch, before: np.void, action: int) -> bool:
    if action not in legal_actions(before):
        return False
    trial = batch.take([0])
    trial.raw[0] = before
    trial.step([action])
    return trial.position() == batch.position()
