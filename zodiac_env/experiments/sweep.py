"""Trains a grid of settings, each with several seeds. Run again, it goes on where it was."""

import contextlib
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
from zodiac_env.training.config_file import nested, read_settings
from zodiac_env.training.folder import CONFIG, locked, read_config, read_run
from zodiac_env.training.references import CODE_SETTINGS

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
    vary = {key: items(f"the values of {key}", values) for key, values in (vary or {}).items()}
    with launching.using_torch():
        planned = list(_planned(_settings(config, vary), root, vary, seeds))
    root.mkdir(parents=True, exist_ok=True)
    with locked(root), progress_bar(len(planned), flag("progress", progress), "runs") as advance:
        trials, tasks, marker = {}, [], (root / MARKER, uuid.uuid4().hex)
        existing = _existing(root, vary)
        for folder, settings, one in planned:
            folder = existing.get(_resolved(one, vary), folder)
            trials[folder] = Trial(folder, settings, "skipped")
            tasks += [] if _is_done(one, folder, vary) else [_Task(one, folder, marker)]
        write_text(*marker)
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
        return config.given()
    return nested(config) if isinstance(config, Mapping) else read_settings(config, vary)


def _planned(
    base: dict[str, Any], root: Path, vary: Mapping[str, Sequence[Any]], seeds: int
) -> Iterator[tuple[Path, dict[str, Any], TrainConfig]]:
    """Refuses any setting that could not be trained, before one is."""
    if fixed := {"seed", "workers"}.intersection(vary):
        raise OptionError(f"a sweep sets {min(fixed)} itself: use --seeds and --workers")
    grid = list(itertools.islice(itertools.product(*vary.values()), MAX_RUNS + 1))
    seeds = count("seeds", seeds, 1, MAX_RUNS)
    if not 1 <= len(grid) * seeds <= MAX_RUNS:
        raise OptionError(f"a sweep has from 1 to {MAX_RUNS:,} runs, so each key needs a value")
    seen = set()
    for values in grid:
        chosen = dict(zip(vary, values, strict=True))
        wanted = TrainConfig.from_settings(base | chosen | {"workers": 1})
        first = launching.make_trainer(wanted, root).run.config
        if (resolved := _resolved(first, vary)) in seen:
            raise OptionError(
                f"the setting {shown(chosen)} is in the sweep twice, as far as a config can tell"
            )
        seen.add(resolved)
        name = _folder_name(wanted, chosen)
        for seed in range(first.seed, first.seed + seeds):
            own = first.model_copy(update={"seed": seed})
            yield root / name / f"seed-{seed}", chosen | {"seed": seed}, own


def _resolved(config: TrainConfig, vary: Mapping[str, Any]) -> str:
    """What a trial is known by, however it was typed."""
    kept = {k: v for k, v in config.plain().items() if k in vary or k not in launching.MACHINE}
    return json.dumps(kept | {"options": config.make_game().options}, sort_keys=True)


def _existing(root: Path, vary: Mapping[str, Any]) -> dict[str, Path]:
    found = {}
    for file in sorted(root.glob(f"*/seed-*/{CONFIG}"), reverse=True):
        with contextlib.suppress(ValueError):  # its own task will say why, and hold up no other
            found[_resolved(read_config(file.parent), vary)] = file.parent
    return found


def _folder_name(config: TrainConfig, chosen: dict[str, Any]) -> str:
    settings = config.dotted()
    values = {key: settings.get(key) for key in sorted(chosen)}
    words = (f"{k}={v if isinstance(v, str) else json.dumps(v)}" for k, v in values.items())
    name = "_".join(words) or "default"
    if re.fullmatch(r"[\w=.+-]{1,100}", name):
        return name
    plain = re.sub(r"[^\w=.+-]+", "-", name)[:80].strip("-")
    return f"{plain}-{hashlib.sha256(name.encode()).hexdigest()[:6]}"


def _is_done(config: TrainConfig, folder: Path, vary: Mapping[str, Any]) -> bool:
    """Refuses a folder that holds anything but this very run."""
    if not own_files(folder):
        return False
    try:
        saved, state = read_run(folder)
    except ValueError:
        return False
    if _resolved(saved, vary) != _resolved(config, vary):
        launching.require_same(folder, saved, config, launching.MACHINE)
    if state.rescheduled:
        raise OptionError(
            f"the run in {folder} had its length changed on the way, so it did not follow this "
            "schedule: move it out of the sweep"
        )
    return state.finished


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
            keys = (*launching.MACHINE, *CODE_SETTINGS)
            resume(folder, quiet=True, **{key: value for key, value in config if key in keys})
        else:
            train(config, folder, quiet=True)
    except Exception as error:
        return getattr(error, BLAME, str(error) or repr(error)), {}
    return None, {}
