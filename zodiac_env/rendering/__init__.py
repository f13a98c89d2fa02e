"""Text, pictures and animations of any game. Pixels load Pillow when first used."""

from zodiac_env.rendering.animation import FRAME_MS, save_gif
from zodiac_env.rendering.scene import Scene, frames, picture, scene_of, svg, text

__all__ = ["FRAME_MS", "Scene", "frames", "picture", "save_gif", "scene_of", "svg", "text"]
