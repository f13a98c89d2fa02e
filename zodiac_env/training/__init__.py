"""Self-play training. It needs the `[train]` extra."""

from zodiac_env.training.config import TrainConfig
from zodiac_env.training.history import load_history
from zodiac_env.training.launching import resume, train

__all__ = ["TrainConfig", "load_history", "resume", "train"]
