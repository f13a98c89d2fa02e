"""The game's drawing, as `zodiac_env.rendering` looks for it."""

from zodiac_env.games.clash.render.effects import effects
from zodiac_env.games.clash.render.lessons import lessons
from zodiac_env.games.clash.render.page import attempts, board, offer, summary
from zodiac_env.games.clash.render.pictures import motion, picture
from zodiac_env.games.clash.render.plain import text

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
