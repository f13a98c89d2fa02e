"""A run's folder: its config, checkpoint, pool and policies, always left fit to resume."""

import dataclasses
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from zodiac_env.agents.policy import POLICIES_FOLDER, Policy, load_policy
from zodiac_env.support.archive import Arrays, load_archive, save_archive
from zodiac_env.support.checks import shown
from zodiac_env.support.errors import OptionError, ParseError, ZodiacError, import_extra
from zodiac_env.support.files import write_text
from zodiac_env.training.config import ANY, TrainConfig, read_settings
from zodiac_env.training.learner import ARRAY_FIELDS, Learner

FORMAT_VERSION = 1
CHANGEABLE = ("steps", "minutes", "workers", "device", "bfloat16")
CONFIG, CHECKPOINT, POOL, LOCK = "config.toml", "checkpoint.npz", "pool", ".lock"


@dataclass
class Run:
    folder: Path
    config: TrainConfig
    learners: dict[str, Learner] = field(default_factory=dict)
    seconds: float = 0

    def policy(self, learner: Learner) -> Policy:
        config, last = self.config, learner.history[-1] if learner.history else {}
        shared = self.learners.get(ANY, learner)
        notes = {
            "steps": learner.steps,
            "shared_steps": 0 if shared is learner else shared.steps,
            "seed": config.seed,
            "trained_against": learner.met,
            "evaluation": {"greedy": {"games": config.probe_games, "score": last.get("score")}},
            "config": dataclasses.asdict(config),
        }
        return Policy(
            config.game, None if learner.sign == ANY else learner.sign, learner.weights, notes
        )

    def pool_members(self, signs: list[str]) -> list[str]:
        trained = [self.learners[sign] for sign in signs if self.learners[sign].weights]
        return [f"{one.sign}@{age}" for one in trained for age in ("current", *one.past)]

    def pool_member(self, name: str) -> Policy:
        sign, _, age = name.partition("@")
        if age == "current":
            return dataclasses.replace(self.policy(self.learners[sign]), notes={})
        return load_policy(self.folder / POOL / f"{name}.npz")

    def add_to_pool(self, learner: Learner) -> None:
        """When the pool is full, the policy closest in age to its elder leaves it."""
        self.policy(learner).save(self.folder / POOL / f"{learner.sign}@{learner.steps}.npz")
        past = learner.past
        past.append(learner.steps)
        if len(past) > self.config.pool_size:
            gaps = {age: age - elder for elder, age in zip([0, *past], past[:-1], strict=False)}
            past.remove(min(gaps, key=gaps.__getitem__, default=past[0]))

    def save(self) -> None:
        """The checkpoint is one file, written after the pool files it names and before all else."""
        arrays: Arrays = {}
        records = []
        for sign, learner in self.learners.items():
            records.append({k: v for k, v in vars(learner).items() if k not in ARRAY_FIELDS})
            for part in ARRAY_FIELDS:
                arrays |= {f"{sign}/{part}/{k}": v for k, v in getattr(learner, part).items()}
        game = self.config.make_game()
        metadata = {"env": f"{game.name}_v{game.version}", "seconds": self.seconds}
        path = self.folder / CHECKPOINT
        save_archive(path, "checkpoint", FORMAT_VERSION, metadata | {"learners": records}, arrays)
        needed = set(self.pool_members(list(self.learners)))
        for file in (self.folder / POOL).glob("*.npz"):
            if file.stem not in needed:
                file.unlink()
        self.export()

    def export(self) -> None:
        for learner in self.learners.values():
            if learner.weights:
                self.policy(learner).save(self.folder / POLICIES_FOLDER / f"{learner.sign}.npz")

    def load_checkpoint(self) -> None:
        path, game = self.folder / CHECKPOINT, self.config.make_game()
        metadata, arrays = load_archive(path, "checkpoint", FORMAT_VERSION)
        if metadata.get("env") != f"{game.name}_v{game.version}":
            raise ParseError(
                f"{path} is for {metadata.get('env')}, not {game.name}_v{game.version}"
            )
        try:
            self.seconds = float(metadata["seconds"])
            self.learners = {record["sign"]: Learner(**record) for record in metadata["learners"]}
            for key, array in arrays.items():
                sign, part, name = key.split("/", 2)
                getattr(self.learners[sign], part)[name] = array
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise ParseError(f"{path} is damaged: {error!r}") from None


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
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


def _require_unused(folder: Path) -> None:
    if any(not file.name.startswith(".") for file in folder.iterdir()):
        raise ZodiacError(f"{folder} is not empty: choose another folder, or go on with --resume")


@contextmanager
def new_run(folder: Path, config: TrainConfig) -> Iterator[Run]:
    folder.mkdir(parents=True, exist_ok=True)
    _require_unused(folder)
    with _locked(folder):
        _require_unused(folder)
        write_text(folder / CONFIG, config.to_toml())
        yield Run(folder, config)


@contextmanager
def old_run(folder: Path, changes: dict[str, Any]) -> Iterator[Run]:
    if not (folder / CONFIG).is_file():
        raise ZodiacError(f"there is no run to resume in {folder}: it has no {CONFIG}")
    with _locked(folder):
        saved = read_settings(folder / CONFIG, changes)
        run = Run(folder, TrainConfig.from_settings(saved | changes))
        for key, value in vars(TrainConfig.from_settings(saved)).items():
            if key not in CHANGEABLE and (wanted := getattr(run.config, key)) != value:
                raise OptionError(
                    f"the run in {folder} has {key} = {shown(value)}, not {shown(wanted)}; "
                    f"a resumed run can change only {', '.join(CHANGEABLE)}"
                )
        if (folder / CHECKPOINT).exists():
            run.load_checkpoint()
        elif (folder / POLICIES_FOLDER).exists():
            raise ZodiacError(f"{folder} has policies but no {CHECKPOINT}, so it cannot be resumed")
        yield run
