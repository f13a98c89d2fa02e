"""Self-play training. It needs the `[train]` extra."""

from zodiac_env.training.config import TrainConfig
from zodiac_env.training.league import resume, train

__all__ = ["TrainConfig", "resume", "train"]
