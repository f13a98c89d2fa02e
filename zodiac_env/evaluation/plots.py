"""The reports' plots. They use no window and leave the user's matplotlib settings alone."""

import contextlib
import io
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from zodiac_env.evaluation.intervals import Interval
from zodiac_env.evaluation.ratings import Rating
from zodiac_env.evaluation.totals import Totals
from zodiac_env.support.errors import OptionError
from zodiac_env.support.files import PathLike, atomic_writer

INK, GREY, BLUE, ORANGE, SAND = "#1c2330", "#c5cad3", "#2f6db5", "#d9743f", "#e8d28a"
LONGEST_LABEL = 48
WIDTH = 8.0
PICTURES = (".png", ".svg", ".pdf")
SETTINGS = {
    "svg.fonttype": "none",  # text stays text
    "svg.hashsalt": "zodiac",  # the same results give the same file
    "text.parse_math": False,  # a name may hold dollar signs
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
}


class Curve(NamedTuple):
    """Scores from 0 to 1, with a band."""

    label: str
    x: np.ndarray
    mean: np.ndarray
    low: np.ndarray
    high: np.ndarray


@contextlib.contextmanager
def _styled() -> Iterator[None]:
    with matplotlib.style.context(["default", SETTINGS]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser has its own fonts
        yield


def _new(height: float) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(WIDTH, height), layout="constrained")
    return figure, figure.subplots()


def _label_rows(axes: Axes, labels: Sequence[str], offset: float = 0) -> None:
    half = LONGEST_LABEL // 2
    short = [t if len(t) <= LONGEST_LABEL else f"{t[: half - 1]}…{t[-half:]}" for t in labels]
    axes.set_yticks(np.arange(len(labels)) + offset, short)
    axes.set_ylim(len(labels) - 0.5 + offset, offset - 0.5)
    axes.tick_params(axis="y", length=0)


@_styled()
def outcome_bars(rows: Sequence[tuple[str, Totals]]) -> Figure:
    figure, axes = _new(1.0 + 0.32 * len(rows))
    places, left = np.arange(len(rows)), np.zeros(len(rows))
    for kind, colour in (("wins", BLUE), ("ties", SAND), ("truncations", GREY), ("losses", ORANGE)):
        shares = np.array([100 * getattr(totals, kind) / totals.games for _, totals in rows])
        if shares.any():
            axes.barh(places, shares, 0.7, left, color=colour, label=kind)
        left += shares
    wins = 100 * np.array([totals.win_rate for _, totals in rows])
    errors = np.abs(100 * np.array([totals.interval for _, totals in rows]).T - wins)
    axes.errorbar(wins, places, xerr=errors, fmt="none", ecolor=INK, capsize=3)
    _label_rows(axes, [label for label, _ in rows])
    axes.set(xlim=(0, 100), xlabel="% of games, with the 95% interval of wins")
    figure.legend(loc="outside upper right", ncols=4, frameon=False)
    return figure


@_styled()
def rating_dots(ratings: Sequence[Rating]) -> Figure:
    """A bound is an arrowhead."""
    figure, axes = _new(0.8 + 0.28 * len(ratings))
    for row, rating in enumerate(ratings):
        marker = {"at least": ">", "at most": "<"}.get(rating.bound or "", "o")
        axes.plot(rating.interval, [row, row], "|-", rating.elo, row, marker, color=BLUE)
    _label_rows(axes, [rating.agent for rating in ratings])
    axes.set_xlabel("Elo, with its 95% interval")
    axes.grid(color="#eef0f4")
    return figure


@_styled()
def change_dots(changes: Mapping[str, Any], before: str, after: str) -> Figure:
    figure, axes = _new(1.0 + 0.28 * len(changes))
    axes.axvline(0, color=GREY)
    for row, own in enumerate(changes.values()):
        ends = 100 * np.array(own.interval or ())
        axes.plot(ends, [row] * len(ends), "|-", 100 * own.change, row, "o", color=BLUE)
    _label_rows(axes, list(changes))
    axes.set_title(f"From {before} to {after}", loc="left", fontsize=11, wrap=True)
    axes.set_xlabel("change in score, in points, with its 95% interval")
    axes.grid(color="#eef0f4")
    return figure


@_styled()
def learning_curves(
    charts: Mapping[tuple[str, str], Sequence[Curve]],
    settings: Sequence[tuple[str, Sequence[float], Interval | None]] = (),
    title: str = "",
    baseline: float | None = None,
) -> Figure:
    """Each setting's seeds as dots on its interval, and under them the charts by their axes."""
    columns = min(2, len(charts)) or 1
    heights = [1.05 + 0.3 * len(settings) if settings else 0.01, 0.01 + 2.6 * len(charts) / columns]
    figure = Figure(figsize=(WIDTH, sum(heights)), layout="constrained")
    upper, lower = figure.subfigures(2, height_ratios=heights, squeeze=False).flat
    if settings:
        axes = upper.subplots()
        for row, (_, scores, interval) in enumerate(settings):
            ends = 100 * np.array(interval or ())
            axes.plot(ends, [row] * len(ends), color=f"C{row}", alpha=0.3, linewidth=9)
            axes.plot(100 * np.array(scores), [row] * len(scores), "o", color=f"C{row}")
        _label_rows(axes, [name for name, *_ in settings])
        axes.set_xlabel(f"{title[-LONGEST_LABEL:]}\neach seed, and the mean's 95% interval")
    for place, ((x_label, y_label), curves) in enumerate(charts.items(), 1):
        axes = lower.add_subplot(len(charts) // columns, columns, place)
        if baseline is not None:
            axes.axhline(100 * baseline, color=GREY)
        for index, (_, x, mean, low, high) in enumerate(curves):
            axes.fill_between(x, 100 * low, 100 * high, color=f"C{index}", alpha=0.15, linewidth=0)
            axes.plot(x, 100 * mean, ".-", color=f"C{index}")
        axes.set(xlabel=x_label, ylabel=y_label[-LONGEST_LABEL:], xlim=(0, None), axisbelow=True)
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.grid(color="#eef0f4")
    return figure


@_styled()
def value_lines(values: Mapping[str, Sequence[tuple[int, float | None]]]) -> Figure:
    """By player: each action's number and value."""
    figure, axes = _new(2.8)
    for name, points in values.items():
        axes.plot(*np.array(points, float).reshape(-1, 2).T, ".-", label=name[-LONGEST_LABEL:])
    axes.set(xlabel="action", ylabel="value for the player", ylim=(-1.05, 1.05))
    axes.legend(frameon=False)
    return figure


@_styled()
def heat_map(scores: np.ndarray, labels: Sequence[str], title: str) -> Figure:
    figure, axes = _new(6.4)
    axes.pcolormesh(scores, cmap="RdBu", vmin=0, vmax=1, edgecolors="white", linewidth=0.5)
    for (row, column), score in np.ndenumerate(scores):
        if row != column:
            colour = "white" if abs(score - 0.5) > 0.3 else INK
            text = f"{100 * score:.0f}"
            axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", color=colour)
    _label_rows(axes, labels, 0.5)
    columns = np.arange(len(labels)) + 0.5
    axes.set_xticks(columns, labels, rotation=40, ha="right", rotation_mode="anchor")
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    axes.set_title(title, loc="left", fontsize=11, wrap=True)
    return figure


@_styled()
def length_histogram(turns: np.ndarray) -> Figure:
    figure, axes = _new(2.6)
    width = 1 + int(np.ptp(turns)) // 60
    axes.hist(turns, np.arange(turns.min() - 0.5, turns.max() + width, width).tolist(), color=BLUE)
    axes.set(xlabel="turns, in games that were not truncated", ylabel="games")
    return figure


@_styled()
def inline_svg(figure: Figure) -> str:
    text = io.StringIO()
    no_metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
    figure.savefig(text, format="svg", metadata=no_metadata)
    svg = text.getvalue()
    return re.sub(r' xmlns(:xlink)?="[^"]*"', "", svg[svg.index("<svg") :], count=2)


def check_picture_name(what: str, path: PathLike) -> None:
    if Path(path).suffix.lower() not in PICTURES:
        raise OptionError(f"{what} needs a name that ends in {', '.join(PICTURES)}, not {path}")


@_styled()
def save_picture(figure: Figure, path: PathLike) -> None:
    with atomic_writer(path) as file:
        figure.savefig(file, format=Path(path).suffix[1:].lower(), dpi=110)
