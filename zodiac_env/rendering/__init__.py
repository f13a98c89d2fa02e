"""Text, pictures and animations of any game. Pictures load Pillow when first used."""

from zodiac_env.rendering.animation import FRAME_MS, save_gif
from zodiac_env.rendering.scene import Scene, frames, picture, scene_of, text

__all__ = ["FRAME_MS", "Scene", "frames", "picture", "save_gif", "scene_of", "text"]
