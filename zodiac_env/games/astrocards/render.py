"""The game's drawing, as `zodiac_env.rendering` looks for it."""

from zodiac_env.games.astrocards.render_picture import motion, picture, targets
from zodiac_env.games.astrocards.render_text import text

__all__ = ["motion", "picture", "targets", "text"]
