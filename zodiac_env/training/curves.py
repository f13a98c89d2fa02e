"""The picture of a run's history: each measure against steps, and against training time."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from zodiac_env.support.files import atomic_writer
from zodiac_env.training.config import ANY

ELO_ENDS = "elo_low", "elo_high"  # None across a sweep

LONGEST_NAME = 24


def draw_curves(rows: list[dict[str, Any]], path: Path) -> None:
    measures = _measures(rows)
    if not measures:
        return
    height = 0.8 + 2.2 * len(measures)
    figure = Figure(figsize=(10, height))
    # Fixed margins, since fitting them would take most of the time.
    margins = {"left": 0.09, "right": 0.86, "bottom": 0.6 / height, "top": 1 - 0.2 / height}
    spacing = {"wspace": 0.05, "hspace": 0.12}
    grid = figure.subplots(
        len(measures), 2, sharex="col", sharey="row", squeeze=False, gridspec_kw=margins | spacing
    )
    lines = {}
    for (key, label), panels in zip(measures.items(), grid, strict=True):
        for index, sign in enumerate(dict.fromkeys(row["sign"] for row in rows)):
            own = [row for row in rows if row["sign"] == sign and row[key] is not None]
            colour, dashes = colormaps["tab10"](index % 10), "-" if index < 10 else "--"
            times = [row["steps"] for row in own], [row["seconds"] / 60 for row in own]
            for axes, x in zip(panels, times, strict=True):
                values = [row[key] for row in own]
                (line,) = axes.plot(x, values, marker=".", color=colour, linestyle=dashes)
                if key == "elo":
                    low, high = (np.array([row[end] for row in own], float) for end in ELO_ENDS)
                    axes.fill_between(x, low, high, color=colour, alpha=0.15, linewidth=0)
                axes.grid(True, alpha=0.3)
            lines["any sign" if sign == ANY else sign] = line
        panels[0].set_ylabel(label, parse_math=False)
    grid[-1, 0].set_xlabel("steps")
    grid[-1, 0].xaxis.set_major_formatter(EngFormatter(sep=""))
    grid[-1, 1].set_xlabel("minutes of training")
    figure.legend(lines.values(), lines.keys(), loc="center right", frameon=False)
    with atomic_writer(path) as file:
        figure.savefig(file, format="png", dpi=100)


def _measures(rows: list[dict[str, Any]]) -> dict[str, str]:
    """Each one's key in a row, and its label."""
    measures = {}
    for key in rows[0] if rows else ():
        if key.startswith("score/"):
            name = key.removeprefix("score/")
            short = name if len(name) <= LONGEST_NAME else "…" + name[-LONGEST_NAME:]
            measures[key] = f"score against\n{short}"
    if any(row["elo"] is not None for row in rows):
        measures["elo"] = "Elo above its\nfirst milestone"
    return measures
