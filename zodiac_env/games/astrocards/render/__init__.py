"""The game's drawing, as `zodiac_env.rendering` looks for it."""

from zodiac_env.games.astrocards.render.effects import effects
from zodiac_env.games.astrocards.render.lessons import lessons
from zodiac_env.games.astrocards.render.page import attempts, board, offer, summary
from zodiac_env.games.astrocards.render.pictures import motion, picture
from zodiac_env.games.astrocards.render.plain import text

__all__ = [
    "attempts",
    "board",
    "effects",
    "lessons",
    "motion",
    "offer",
    "picture",
    "summary",
    "text",
]
