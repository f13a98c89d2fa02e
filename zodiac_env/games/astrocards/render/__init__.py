"""The game's drawing, as `zodiac_env.rendering` looks for it."""

from zodiac_env.games.astrocards.render.page import board, offer, summary
from zodiac_env.games.astrocards.render.pictures import motion, picture
from zodiac_env.games.astrocards.render.plain import text

__all__ = ["board", "motion", "offer", "picture", "summary", "text"]
