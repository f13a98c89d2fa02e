"""What `compare` found, and the ways to show and save it."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from zodiac_env.core.game import Game
from zodiac_env.evaluation.reports import plots
from zodiac_env.evaluation.reports.matches import PARTIAL, describe, percent, signed, versions
from zodiac_env.evaluation.reports.sheets import Sheet, print_sheets, write_csv, write_html
from zodiac_env.evaluation.seating import side_count
from zodiac_env.evaluation.totals import plain, provenance
from zodiac_env.experiments.run_groups import Group
from zodiac_env.experiments.seed_statistics import difference, games_interval, setting_interval
from zodiac_env.support.files import PathLike, check_unused

ONE_SEED = (
    "With one seed, a setting cannot be told from the luck of its run: {} no interval and no "
    "probability. Train at least three seeds."
)
AXES = {"steps": "steps", "seconds": "seconds of training"}


@dataclass(frozen=True)
class Comparison:
    game: Game = field(repr=False)
    seed: int
    against: Sequence[str]
    ranked: Sequence[tuple[Group, np.ndarray]] = field(repr=False)  # (seeds, opponents, starts)
    remarks: Sequence[str] = field(repr=False)
    partial: bool = False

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
                "runs": [str(run.folder) for run in group.runs],
                "seeds": [run.config.seed for run in group.runs],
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
            | difference(ours.mean(axis=1), theirs.mean(axis=1))._asdict()
            for (one, ours), (other, theirs) in itertools.combinations(self.ranked, 2)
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
            {"setting": group.name, "run": str(run.folder), "seed": run.config.seed}
            | {"opponent": name, "games": self.games, "score": float(own.mean())}
            for group, scores in self.ranked
            for run, by_opponent in zip(group.runs, scores, strict=True)
            for name, own in zip(self.against, by_opponent, strict=True)
        ]

    def to_dict(self) -> dict[str, Any]:
        curves = [
            {"setting": curve.label, "probe": probe, "by": axis}
            | {key: getattr(curve, key).tolist() for key in ("x", "mean", "low", "high")}
            for probe, axis, drawn in self._curves()
            for curve in drawn
        ]
        keys = ("against", "games", "partial", "warnings", "settings", "differences", "rows")
        found = {key: getattr(self, key) for key in keys}
        return plain(provenance(self.game, self.seed) | found | {"curves": curves})

    def show(self) -> None:
        """Print the tables of `zodiac compare`."""
        print_sheets(self._heading(), self._sheets())

    def save_csv(self, path: PathLike, overwrite: bool = False) -> None:
        check_unused(path, overwrite)
        write_csv(path, (row | {"partial": True} if self.partial else row for row in self.rows))

    def save_html(self, path: PathLike, overwrite: bool = False) -> None:
        check_unused(path, overwrite)
        scores, *others = self._sheets()
        parts = [(scores, plots.inline_svg(self._figure())), *((sheet, "") for sheet in others)]
        write_html(path, self._heading(), [versions(self.game)], parts)

    def save_plot(self, path: PathLike, overwrite: bool = False) -> None:
        """The scores and the learning curves, as .svg, .pdf or .png."""
        plots.check_picture_name("the plot", path)
        check_unused(path, overwrite)
        plots.save_picture(self._figure(), path)

    def _curves(self) -> Iterator[tuple[str, str, list[plots.Curve]]]:
        """Against each probe that all the runs had."""
        keys = next(iter(self.ranked[0][0].runs[0].history), {})
        names = (key.removeprefix("score/") for key in keys if key.startswith("score/"))
        for name, axis in itertools.product(names, AXES):
            drawn = [curve for group, _ in self.ranked if (curve := group.curve(name, axis))]
            if len(drawn) == len(self.ranked):
                yield name, axis, drawn

    def _figure(self) -> Figure:
        charts = [
            plots.Chart(f"score against {probe}, %", AXES[axis], drawn)
            for probe, axis, drawn in self._curves()
        ]
        scores = [(one["name"], one["scores"], one["interval"]) for one in self.settings]
        return plots.seeds_and_curves(scores, f"score against {', '.join(self.against)}, %", charts)

    def _heading(self) -> str:
        size = f"{self.games:,} games a run and opponent, seed {self.seed}"
        return f"{describe(self.game)}: {f'{PARTIAL}, ' * self.partial}{size}"

    def _sheets(self) -> list[Sheet]:
        several = self.against if len(self.against) > 1 else []
        scores = [
            [
                one["name"],
                str(len(one["seeds"])),
                *(_cell(part) for part in (one, *(one["by_opponent"][name] for name in several))),
                " ".join(f"{100 * score:.1f}" for score in one["scores"][:8])
                + " …" * (len(one["scores"]) > 8),
            ]
            for one in self.settings
        ]
        gaps = [
            [
                f"{one['setting']} over {one['other']}",
                signed(
                    100 * one["difference"],
                    one["interval"] and tuple(100 * end for end in one["interval"]),
                    1,
                ),
                "cannot tell"
                if one["probability"] is None
                else f"{min(one['probability'], 0.999):.1%}",
            ]
            for one in self.differences
        ]
        notes = ["Intervals cover both the seeds and the games.", *self.warnings]
        headings = ["setting", "seeds", "score % (95%)", *several, "each seed"]
        chance = "The probability is that the first setting's mean, over all seeds, is the higher."
        sheets = [
            Sheet(f"Against {', '.join(self.against)}", headings, scores, notes),
            Sheet("Differences", ["settings", "points (95%)", "probability"], gaps, [chance]),
        ]
        return [sheet for sheet in sheets if sheet.rows]


def _summary(scores: np.ndarray) -> dict[str, Any]:
    return {
        "score": float(scores.mean()),
        "interval": setting_interval(scores),
        "games_interval": games_interval(scores),
        "scores": scores.mean(axis=1).tolist(),
    }


def _cell(summary: dict[str, Any]) -> str:
    score, interval = summary["score"], summary["interval"]
    return percent(score, interval) if interval else f"{100 * score:.1f}"
