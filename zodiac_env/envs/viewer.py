"""Renders the first game of a batch in an environment's render mode."""

from typing import Any

from zodiac_env.core.batch import Batch

RENDER_METADATA: dict[str, Any] = {"render_modes": ["ansi"], "render_fps": 4}


class Viewer:
    def __init__(self, mode: str) -> None:
        self.mode = mode

    def after_reset(self, batch: Batch, seat: int | None) -> None:
        """`seat` is whose view the environment shows; None is the spectator's."""

    def after_step(self, batch: Batch, action: int, seat: int | None) -> None:
        pass

    def render(self, batch: Batch, seat: int | None) -> Any:
        return batch.position()

    def close(self) -> None:
        pass


def make_viewer(render_mode: str | None) -> Viewer | None:
    return None if render_mode is None else Viewer(render_mode)
