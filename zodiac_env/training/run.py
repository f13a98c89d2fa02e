"""A run's folder: its config, checkpoint and policies, always left fit to resume."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from zodiac_env.agents.policy import Policy
from zodiac_env.agents.stored import POLICIES_FOLDER, load_policy_agent
from zodiac_env.support.errors import ZodiacError, import_extra
from zodiac_env.support.files import PathLike, own_files
from zodiac_env.training.checkpoint import Checkpoint
from zodiac_env.training.config import ANY, TrainConfig, plain_settings, read_settings
from zodiac_env.training.learner import Learner
from zodiac_env.training.references import CODE_SETTINGS

if TYPE_CHECKING:
    from zodiac_env.training.model import Model

CONFIG, CHECKPOINT, LOCK = "config.toml", "checkpoint.npz", ".lock"
POOL, MILESTONES = "pool", "milestones"


@dataclass
class Run:
    folder: Path
    model: "Model"
    state: Checkpoint = field(default_factory=Checkpoint)

    @property
    def config(self) -> TrainConfig:
        return self.model.config

    def policy(self, learner: Learner) -> Policy:
        config, state = self.config, self.state
        shared = state.learners.get(ANY, learner)
        last = learner.history[-1] if learner.history else {}
        notes = {
            "method": config.method,
            "steps": learner.steps,
            "shared_steps": 0 if learner.sign == shared.sign else shared.steps,
            "seed": config.seed,
            "trained_against": learner.met,
            "met": {name: known for name in learner.met if (known := state.fingerprints.get(name))},
            "lineage": state.lineage,
            "evaluation": {
                key.removeprefix("score/"): {"games": config.probe_games, "score": score}
                for key, score in last.items()
                if key.startswith("score/")
            },
            "config": plain_settings(config),
        }
        return self.model.policy(learner, notes)

    def file(self, subfolder: str, name: str) -> Path:
        return self.folder / subfolder / f"{name}.{'onnx' if self.config.network else 'npz'}"

    def stored_policy(self, subfolder: str, name: str) -> Policy:
        return load_policy_agent(self.file(subfolder, name)).policies[0]

    def save(self) -> None:
        """The checkpoint is one file, written after the pool files it names and before all else."""
        state = self.state
        state.save(self.folder / CHECKPOINT, self.model.game)
        everyone = [*state.learners.values(), *state.before.values()]
        needed = {f"{learner.sign}@{age}" for learner in everyone for age in learner.past}
        for file in (self.folder / POOL).glob(self.file(POOL, "[!.]*@*").name):
            if file.stem not in needed:
                file.unlink()
        for learner in state.learners.values():
            if learner.weights:
                self.policy(learner).save(self.file(POLICIES_FOLDER, learner.sign))


def read_run(folder: Path) -> tuple[TrainConfig, Checkpoint]:
    """To look at, and not to go on with: the code that its config names is never loaded."""
    require_run(folder, "no run")
    config = TrainConfig.from_settings(read_settings(folder / CONFIG, CODE_SETTINGS))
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
