"""Text, pictures and animations of any game, and a window to show them in.

Text needs no extra. Pictures load Pillow, and the window pygame, when first used.
"""

from zodiac_env.rendering.animation import FRAME_MS, png_bytes, save_gif
from zodiac_env.rendering.scene import (
    NOBODY,
    Box,
    Scene,
    frames,
    picture,
    scene_of,
    target_at,
    targets,
    text,
)
from zodiac_env.rendering.window import Event, Window

__all__ = [
    "FRAME_MS",
    "NOBODY",
    "Box",
    "Event",
    "Scene",
    "Window",
    "frames",
    "picture",
    "png_bytes",
    "save_gif",
    "scene_of",
    "target_at",
    "targets",
    "text",
]
