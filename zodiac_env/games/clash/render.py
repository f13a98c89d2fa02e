"""The game's drawing, as `zodiac_env.rendering` looks for it."""

from zodiac_env.games.clash.render_picture import motion, picture, targets
from zodiac_env.games.clash.render_text import text

__all__ = ["motion", "picture", "targets", "text"]
