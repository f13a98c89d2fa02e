"""A run's folder: reading it without torch, and keeping a second process out."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from zodiac_env.support.errors import ZodiacError, import_extra
from zodiac_env.support.files import PathLike, own_files
from zodiac_env.training.checkpoint import Checkpoint
from zodiac_env.training.config import TrainConfig
from zodiac_env.training.config_file import read_settings
from zodiac_env.training.references import CODE_SETTINGS

CONFIG, CHECKPOINT, LOCK = "config.toml", "checkpoint.npz", ".lock"
POOL, MILESTONES, BEST = "pool", "milestones", "best"


def read_config(folder: Path) -> TrainConfig:
    """To look at, and not to go on with: the code that it names is never loaded."""
    require_run(folder, "no run")
    return TrainConfig.from_settings(read_settings(folder / CONFIG, CODE_SETTINGS))


def read_run(folder: Path) -> tuple[TrainConfig, Checkpoint]:
    config = read_config(folder)
    if not (folder / CHECKPOINT).exists():
        return config, Checkpoint()
    return config, Checkpoint.load(folder / CHECKPOINT, config.make_game())


def require_run(folder: Path, problem: str) -> None:
    if not (folder / CONFIG).is_file():
        raise ZodiacError(f"there is {problem} in {folder}: it has no {CONFIG}")


def require_unused(folder: PathLike) -> None:
    place = Path(folder)
    if place.is_file() or own_files(place):
        raise ZodiacError(f"{folder} is not empty: choose another folder, or go on with --resume")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The system frees the lock when its holder dies, however that happens."""
    filelock = import_extra("filelock", "train")
    lock = filelock.FileLock(folder / LOCK)
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise ZodiacError(f"another process is training in {folder}") from None
    try:
        for leftover in folder.rglob(".*.partial"):
            leftover.unlink()
        yield
    finally:
        lock.release()
