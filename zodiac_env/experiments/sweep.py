"""Trains a grid of settings, each with several seeds. Run again, it goes on where it was."""

import hashlib
import itertools
import json
import re
import tempfile
import uuid
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from zodiac_env.agents.blame import BLAME
from zodiac_env.executors import checked_choice, open_executor
from zodiac_env.support.checks import count, flag, items, shown
from zodiac_env.support.errors import OptionError, WorkerError
from zodiac_env.support.files import PathLike, atomic_writer, own_files, real_path, write_text
from zodiac_env.support.progress import progress_bar
from zodiac_env.training import TrainConfig, launching, resume, train
from zodiac_env.training.config import read_settings, settings_of
from zodiac_env.training.references import CODE_SETTINGS
from zodiac_env.training.run import CONFIG, read_run

MAX_RUNS = 10_000
MARKER = ".sweep"  # by whose content a worker knows that it sees the driver's own folder


class Trial(NamedTuple):
    folder: Path
    settings: dict[str, Any]  # those that vary, and the seed
    status: str  # "trained", "skipped" as already done, or "failed"
    error: str | None = None


class _Task(NamedTuple):
    config: TrainConfig
    folder: Path
    marker: tuple[Path, str]


def sweep(
    config: TrainConfig | Mapping[str, Any] | PathLike,
    out: PathLike,
    vary: Mapping[str, Sequence[Any]] | None = None,
    seeds: int = 3,
    *,
    progress: bool = False,
    workers: int | None = None,
    executor: str = "local",
    address: str | None = None,
) -> list[Trial]:
    """Train every combination into `out/SETTING/seed-N`, each run on one core.

    Args:
        config: A config, its settings as a dict, or its file. Seeds count up from its `seed`.
        vary: Values by config key. `options.max_turns` is one of the game's options.
        workers: Runs at once. The rest is as in `evaluate`.
    """
    root, (executor, workers) = real_path(out), checked_choice(executor, workers, address)
    if root.is_file() or (root / CONFIG).exists():
        raise OptionError(f"a sweep needs a folder of its own, unlike {out}")
    planned = list(_planned(_settings(config, vary or {}), root, vary or {}, seeds))
    trials = {folder: Trial(folder, settings, "skipped") for folder, settings, _ in planned}
    marker = root / MARKER, uuid.uuid4().hex
    tasks = [_Task(one, folder, marker) for folder, _, one in planned if not _is_done(one, folder)]

    write_text(*marker)
    with progress_bar(len(planned), flag("progress", progress), "runs") as advance:
        advance(len(planned) - len(tasks))
        for task, (error, files) in _outcomes(tasks, executor, workers, address):
            for name in sorted(files, key=lambda name: name == CONFIG):  # which makes it a run
                with atomic_writer(task.folder / name) as file:
                    file.write(files[name])
            status = "failed" if error else "trained"
            trials[task.folder] = trials[task.folder]._replace(status=status, error=error)
            advance(1)
    return list(trials.values())


def _settings(config: Any, vary: Mapping[str, Any]) -> dict[str, Any]:
    if isinstance(config, TrainConfig):
        return {name: getattr(config, name) for name in settings_of(config.method)}
    return dict(config) if isinstance(config, Mapping) else read_settings(config, vary)


def _planned(
    base: dict[str, Any], root: Path, vary: Mapping[str, Sequence[Any]], seeds: int
) -> Iterator[tuple[Path, dict[str, Any], TrainConfig]]:
    """Refuses any setting that could not be trained, before one is."""
    if fixed := {"seed", "workers"}.intersection(vary):
        raise OptionError(f"a sweep sets {min(fixed)} itself: use --seeds and --workers")
    axes = [items(f"the values of {key}", values) for key, values in vary.items()]
    grid = list(itertools.islice(itertools.product(*axes), MAX_RUNS + 1))
    seeds = count("seeds", seeds, 1, MAX_RUNS)
    if not 1 <= len(grid) * seeds <= MAX_RUNS:
        raise OptionError(f"a sweep has from 1 to {MAX_RUNS:,} runs, so each key needs a value")
    seen: list[TrainConfig] = []
    for values in grid:
        chosen = dict(zip(vary, values, strict=True))
        settings: dict[str, Any] = {**base, "workers": 1}
        for key, value in chosen.items():
            if key.startswith("options."):
                value = {**settings.get("options", {}), key.removeprefix("options."): value}
            settings["options" if key.startswith("options.") else key] = value
        first = launching.new_league(TrainConfig.from_settings(settings), root).config
        if first in seen:
            raise OptionError(f"the setting {shown(chosen)} is in the sweep twice")
        seen.append(first)
        for seed in range(first.seed, first.seed + seeds):
            own = TrainConfig.from_settings(_settings(first, {}) | {"seed": seed})
            yield root / _folder_name(chosen) / f"seed-{seed}", chosen | {"seed": seed}, own


def _folder_name(chosen: dict[str, Any]) -> str:
    words = (
        v if isinstance(v, str) else json.dumps(v, default=lambda it: it.__name__)
        for v in chosen.values()
    )
    name = "_".join(f"{key}={word}" for key, word in zip(chosen, words, strict=True)) or "default"
    if re.fullmatch(r"[\w=.+-]{1,100}", name):
        return name
    plain = re.sub(r"[^\w=.+-]+", "-", name)[:80].strip("-")
    return f"{plain}-{hashlib.sha256(name.encode()).hexdigest()[:6]}"


def _is_done(config: TrainConfig, folder: Path) -> bool:
    """Refuses a folder that holds anything but this very run."""
    if not own_files(folder):
        return False
    try:
        saved, state = read_run(folder)
    except ValueError:
        return False  # its own task will say why, and hold up no other
    launching.require_same(folder, saved, config, launching.CHANGEABLE)
    return state.finished and (saved.steps, saved.minutes) == (config.steps, config.minutes)


def _outcomes(
    tasks: list[_Task], kind: str, workers: int | None, address: str | None
) -> Iterator[tuple[_Task, tuple[str | None, dict[str, bytes]]]]:
    left = dict(enumerate(tasks))
    if not left:
        return
    with open_executor(kind, workers, address) as executor:
        try:
            for index, outcome in executor.map(_train, tasks):
                yield left.pop(index), outcome
        except WorkerError:  # one of those left kills its worker, so now each goes alone
            for task in left.values():
                try:
                    yield task, dict(executor.map(_train, [task]))[0]
                except WorkerError as error:
                    yield task, (str(error), {})


def _train(task: _Task) -> tuple[str | None, dict[str, bytes]]:
    """Any error, and the run's files if this worker cannot write them where they belong."""
    config, folder, (marker, token) = task
    try:
        if not (marker.is_file() and marker.read_text() == token):
            with tempfile.TemporaryDirectory() as name:
                train(config, name, quiet=True)
                files = (file for file in Path(name).rglob("[!.]*") if file.is_file())
                return None, {f.relative_to(name).as_posix(): f.read_bytes() for f in files}
        if (folder / CONFIG).exists():
            keys = {*launching.CHANGEABLE, *CODE_SETTINGS}.intersection(settings_of(config.method))
            resume(folder, quiet=True, **{key: getattr(config, key) for key in keys})
        else:
            train(config, folder, quiet=True)
    except Exception as error:
        return getattr(error, BLAME, str(error) or repr(error)), {}
    return None, {}
