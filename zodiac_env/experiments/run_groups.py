"""Finds runs, and groups those that differ only by their seed."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from zodiac_env.experiments.comparison import Setting
from zodiac_env.support.errors import OptionError
from zodiac_env.support.files import PathLike, own_files, real_path, user_path
from zodiac_env.training.config import TrainConfig
from zodiac_env.training.folder import CONFIG, read_run
from zodiac_env.training.history import history_rows

DEPTH = 4  # of folders searched for runs
# These change how a run is watched or where it runs, and not what it learns.
INCIDENTAL = ("seed", "workers", "probes", "probe_games", "probe_steps", "milestone_steps")


class Found(NamedTuple):
    folder: Path
    config: TrainConfig
    history: list[dict[str, Any]]
    finished: bool
    rescheduled: bool


def find_runs(places: Sequence[PathLike]) -> tuple[list[Found], list[Path]]:
    """Also the folders of runs that have no policy yet, such as those that failed."""
    folders: dict[Path, Path] = {}
    for place in places:
        if not (found := _under(user_path(place), DEPTH)):
            raise OptionError(f"there is no run in {place}: none has a {CONFIG}")
        folders |= {real_path(folder): folder for folder in found}
    runs, empty = [], []
    for folder in folders.values():
        config, state = read_run(folder)
        if state.has_trained:
            history = history_rows(state, config.make_game())
            runs.append(Found(folder, config, history, state.finished, state.rescheduled))
        else:
            empty.append(folder)
    if not runs:
        raise OptionError("no run has a policy yet")
    if len(games := {run.config.game for run in runs}) > 1:
        raise OptionError(f"the runs are of different games: {', '.join(sorted(games))}")
    return runs, empty


def grouped(runs: Sequence[Found]) -> list[Setting]:
    by_settings: dict[str, list[Found]] = {}
    for run in sorted(runs, key=lambda run: run.config.seed):
        own = by_settings.setdefault(json.dumps(_settings(run), sort_keys=True), [])
        if own and own[-1].config.seed == run.config.seed:
            raise OptionError(
                f"{own[-1].folder} and {run.folder} have the same settings and seed, so they are "
                "not independent: leave one out"
            )
        own.append(run)
    each = [_settings(own[0]) for own in by_settings.values()]
    keys = dict.fromkeys(key for settings in each for key in settings)
    varied = [key for key in keys if len({json.dumps(s[key]) for s in each if key in s}) > 1]
    groups = []
    for settings, own in zip(each, by_settings.values(), strict=True):
        differing = {key: settings[key] for key in varied if key in settings}
        words = (f"{k}={v if isinstance(v, str) else json.dumps(v)}" for k, v in differing.items())
        runs_by_seed = {run.config.seed: str(run.folder) for run in own}
        histories = [run.history for run in own]
        groups.append(Setting(" ".join(words) or "all runs", differing, runs_by_seed, histories))
    return groups


def _under(folder: Path, depth: int) -> list[Path]:
    if (folder / CONFIG).is_file():
        return [folder]
    entries = own_files(folder) if depth else ()
    return [run for inner in entries for run in _under(inner, depth - 1)]


def _settings(run: Found) -> dict[str, Any]:
    settings = run.config.dotted() | {"options": None, "rescheduled": run.rescheduled}
    return {key: value for key, value in settings.items() if key not in INCIDENTAL}
