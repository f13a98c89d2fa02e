"""Finds runs, and groups those that differ only by their seed."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from zodiac_env.evaluation.reports.plots import Curve
from zodiac_env.experiments.seed_statistics import band
from zodiac_env.support.errors import OptionError
from zodiac_env.support.files import PathLike, own_files, real_path, user_path
from zodiac_env.training.config import ANY, TrainConfig, plain_settings
from zodiac_env.training.history import history_rows
from zodiac_env.training.run import CONFIG, read_run

DEPTH, POINTS = 4, 40  # of folders searched for runs; on a curve, at most
# These change how a run is watched or where it runs, and not what it learns.
INCIDENTAL = ("seed", "workers", "probes", "probe_games", "probe_steps", "milestone_steps")


class FoundRun(NamedTuple):
    folder: Path
    config: TrainConfig
    history: list[dict[str, Any]]
    finished: bool


class Group(NamedTuple):
    name: str
    settings: dict[str, Any]  # those in which the groups differ
    runs: list[FoundRun]

    def curve(self, probe: str, against: str) -> Curve | None:
        """The score against a probe by "steps" or "seconds", over the span that all seeds cover."""
        lines = [_line(run.history, f"score/{probe}", against) for run in self.runs]
        if not all(len(x) for x, _ in lines):
            return None
        start, stop = max(x[0] for x, _ in lines), min(x[-1] for x, _ in lines)
        at = np.linspace(start, max(start, stop), min(POINTS, max(len(x) for x, _ in lines)))
        curves = np.array([np.interp(at, *line) for line in lines])
        return Curve(self.name, at, curves.mean(axis=0), *band(curves))


def find_runs(places: Sequence[PathLike]) -> tuple[list[FoundRun], list[Path]]:
    """Also the folders of runs that have no policy yet, such as those that failed."""
    folders: dict[Path, Path] = {}
    for place in places:
        if not isinstance(place, str | os.PathLike) or not (
            found := _under(user_path(place), DEPTH)
        ):
            raise OptionError(f"there is no run in {place}: none has a {CONFIG}")
        folders |= {real_path(folder): folder for folder in found}
    runs, empty = [], []
    for folder in folders.values():
        config, state = read_run(folder)
        if any(learner.weights for learner in state.learners.values()):
            history = history_rows(state, config.make_game())
            runs.append(FoundRun(folder, config, history, state.finished))
        else:
            empty.append(folder)
    if not runs:
        raise OptionError("no run has a policy yet")
    if len(games := {run.config.game for run in runs}) > 1:
        raise OptionError(f"the runs are of different games: {', '.join(sorted(games))}")
    return runs, empty


def grouped(runs: Sequence[FoundRun]) -> list[Group]:
    by_settings: dict[str, list[FoundRun]] = {}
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
        groups.append(Group(" ".join(words) or "all runs", differing, own))
    return groups


def _under(folder: Path, depth: int) -> list[Path]:
    if (folder / CONFIG).is_file():
        return [folder]
    return [
        run for inner in (own_files(folder) if depth else ()) for run in _under(inner, depth - 1)
    ]


def _settings(run: FoundRun) -> dict[str, Any]:
    settings = plain_settings(run.config) | {"options": None}
    settings |= {f"options.{key}": value for key, value in run.config.make_game().options.items()}
    return {key: value for key, value in settings.items() if key not in INCIDENTAL}


def _line(rows: list[dict[str, Any]], key: str, against: str) -> tuple[np.ndarray, np.ndarray]:
    """Of a league, its shared policy's if it has one, and otherwise the mean over its signs."""
    rows = [row for row in rows if row.get(key) is not None]
    rows = [row for row in rows if row["sign"] == ANY] or rows
    _, at, sizes = np.unique(
        [row["steps"] for row in rows], return_inverse=True, return_counts=True
    )
    x, y = (np.bincount(at, [row[name] for row in rows]) / sizes for name in (against, key))
    return x, y
