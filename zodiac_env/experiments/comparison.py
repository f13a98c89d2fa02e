"""What `compare` found, and its tables."""

import functools
import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from zodiac_env.core.game import Game
from zodiac_env.evaluation import plots
from zodiac_env.evaluation.intervals import percent, signed
from zodiac_env.evaluation.report import Report, Sheet
from zodiac_env.evaluation.seating import side_count
from zodiac_env.experiments import seed_statistics as statistics
from zodiac_env.support.pickling import Pickled
from zodiac_env.training.config import ANY

ONE_SEED = (
    "With one seed, a setting cannot be told from the luck of its run: {} no interval and no "
    "probability. Train at least three seeds."
)
AXES = {"steps": "steps", "seconds": "seconds of training"}
POINTS = 40  # on a curve, at most


@dataclass(frozen=True)
class Setting(Pickled):
    """Runs that differ only by their seed."""

    name: str
    settings: dict[str, Any]  # those in which it differs from the others
    runs: dict[int, str]  # folders by seed
    histories: list[list[dict[str, Any]]]

    def curve(self, probe: str, against: str) -> plots.Curve | None:
        """The score against a probe by "steps" or "seconds", over the span that all seeds cover."""
        lines = [_line(history, f"score/{probe}", against) for history in self.histories]
        if not all(len(x) for x, _ in lines):
            return None
        start, stop = max(x[0] for x, _ in lines), min(x[-1] for x, _ in lines)
        at = np.linspace(start, max(start, stop), min(POINTS, max(len(x) for x, _ in lines)))
        curves = np.array([np.interp(at, *line) for line in lines])
        return plots.Curve(self.name, at, curves.mean(axis=0), *statistics.band(curves))


@dataclass(frozen=True)
class Comparison(Report):
    game: Game = field(repr=False)
    seed: int
    against: Sequence[str]
    ranked: Sequence[tuple[Setting, np.ndarray]] = field(repr=False)  # (seeds, opponents, starts)
    remarks: Sequence[str] = field(repr=False)
    partial: bool = False
    search_settings: Mapping[str, Mapping[str, Any]] = field(default_factory=dict, repr=False)
    # By two settings' names, the first one's scores against the other: (seeds, starts).
    duels: Mapping[tuple[str, str], np.ndarray] = field(default_factory=dict, repr=False)

    @property
    def games(self) -> int:
        """For each run against each opponent."""
        return self.ranked[0][1].shape[2] * side_count(self.game)

    @property
    def settings(self) -> list[dict[str, Any]]:
        """Best first. `interval` covers seeds and games, and `games_interval` only the games."""
        return [
            {
                "name": group.name,
                "settings": group.settings,
                "runs": list(group.runs.values()),
                "seeds": list(group.runs),
                **_summary(scores.mean(axis=1)),
                "by_opponent": {
                    name: _summary(scores[:, at]) for at, name in enumerate(self.against)
                },
            }
            for group, scores in self.ranked
        ]

    @property
    def differences(self) -> list[dict[str, Any]]:
        """For each two settings, over the whole panel."""
        return [
            {"setting": one.name, "other": other.name}
            | statistics.difference(ours.mean(axis=1), theirs.mean(axis=1))._asdict()
            for (one, ours), (other, theirs) in itertools.combinations(self.ranked, 2)
        ]

    @property
    def head_to_head(self) -> list[dict[str, Any]]:
        """Each setting's runs against each other setting's. Best first, as in `settings`."""
        names = [group.name for group, _ in self.ranked]
        return [
            {"setting": one, "other": other, "games": own.size * side_count(self.game)}
            | _summary(own)
            for one, other in itertools.permutations(names, 2)
            if (own := self.duels.get((one, other))) is not None
        ]

    @property
    def warnings(self) -> list[str]:
        lone = [group.name for group, _ in self.ranked if len(group.runs) == 1]
        whose = f"{', '.join(lone)} {'gets' if len(lone) == 1 else 'get'}"
        return [ONE_SEED.format(whose)] * bool(lone) + list(self.remarks)

    @property
    def rows(self) -> list[dict[str, Any]]:
        """A dict for each run against each opponent, ready for `pandas.DataFrame`."""
        return [
            {"setting": group.name, "run": run, "seed": seed}
            | {"opponent": name, "games": self.games, "score": float(own.mean())}
            for group, scores in self.ranked
            for (seed, run), by_opponent in zip(group.runs.items(), scores, strict=True)
            for name, own in zip(self.against, by_opponent, strict=True)
        ]

    def _findings(self) -> dict[str, Any]:
        curves = [
            {"setting": curve.label, "probe": probe, "by": axis}
            | {key: getattr(curve, key).tolist() for key in ("x", "mean", "low", "high")}
            for probe, axis, drawn in self._curves()
            for curve in drawn
        ]
        keys = "against", "games", "warnings", "settings", "differences", "head_to_head", "rows"
        return {key: getattr(self, key) for key in keys} | {"curves": curves}

    def _curves(self) -> Iterator[tuple[str, str, list[plots.Curve]]]:
        """Against each probe that all the runs had."""
        keys = next(iter(self.ranked[0][0].histories[0]), {})
        names = (key.removeprefix("score/") for key in keys if key.startswith("score/"))
        for name, axis in itertools.product(names, AXES):
            drawn = [curve for group, _ in self.ranked if (curve := group.curve(name, axis))]
            if len(drawn) == len(self.ranked):
                yield name, axis, drawn

    def _figure(self) -> plots.Figure:
        charts = {(AXES[by], f"score against {probe}, %"): own for probe, by, own in self._curves()}
        scores = [(one["name"], one["scores"], one["interval"]) for one in self.settings]
        return plots.learning_curves(charts, scores, f"score against {', '.join(self.against)}, %")

    def _subject(self) -> str:
        return f"{self.games:,} games a run and opponent"

    def _sheets(self) -> Iterator[Sheet]:
        several, rows = self.against if len(self.against) > 1 else [], []
        for one in self.settings:
            parts, scores = [one, *(one["by_opponent"][name] for name in several)], one["scores"]
            means = (percent(part["score"], part["interval"]) for part in parts)
            each = " ".join(percent(score, None) for score in scores[:8]) + " …" * (len(scores) > 8)
            rows.append([one["name"], str(len(scores)), *means, each])
        notes = ["Intervals cover both the seeds and the games.", *self.warnings]
        headings = ["setting", "seeds", "score % (95%)", *several, "each seed"]
        yield Sheet(f"Against {', '.join(self.against)}", headings, rows, notes, self._figure)

        if rows := [_difference_cells(**one) for one in self.differences]:
            note = "The probability is that the first one's mean, over all seeds, is the higher."
            yield Sheet("Differences", ["settings", "points (95%)", "probability"], rows, [note])
        if self.duels:
            yield self._duels_sheet()

    def _duels_sheet(self) -> Sheet:
        names, sides = [group.name for group, _ in self.ranked], side_count(self.game)
        labelled = [
            (f"{one['setting']} v {one['other']}", one)
            for one in self.head_to_head
            if sides > 2 or names.index(one["setting"]) < names.index(one["other"])
        ]
        rows = [
            [
                label,
                f"{one['games']:,}",
                *(percent(one["score"], one[key]) for key in ("interval", "games_interval")),
            ]
            for label, one in labelled
        ]
        scores = [(label, one["scores"], one["interval"]) for label, one in labelled]
        plot = functools.partial(plots.learning_curves, {}, scores, "the first one's score, %")
        note = f"Runs are paired in the order of their seeds. Par is {100 / sides:.3g}%."
        headings = ["settings", "games", "score % (95%)", "for these very runs"]
        return Sheet("Against each other", headings, rows, [note], plot)


def _summary(scores: np.ndarray) -> dict[str, Any]:
    return {
        "score": float(scores.mean()),
        "interval": statistics.setting_interval(scores),
        "games_interval": statistics.games_interval(scores),
        "scores": scores.mean(axis=1).tolist(),
    }


def _difference_cells(setting: str, other: str, **found: Any) -> list[str]:
    gap, interval, chance = found.values()
    points = signed(100 * gap, interval and (100 * interval[0], 100 * interval[1]), 1)
    told = "cannot tell" if chance is None else f"{min(chance, 0.999):.1%}"
    return [f"{setting} over {other}", points, told]


def _line(rows: list[dict[str, Any]], key: str, against: str) -> tuple[np.ndarray, np.ndarray]:
    """Of a league, its shared policy's if it has one, and otherwise the mean over its signs."""
    rows = [row for row in rows if row.get(key) is not None]
    rows = [row for row in rows if row["sign"] == ANY] or rows
    at = np.unique([row["steps"] for row in rows], return_inverse=True)[1]
    sizes = np.bincount(at)
    x, y = (np.bincount(at, [row[name] for row in rows]) / sizes for name in (against, key))
    return x, y
