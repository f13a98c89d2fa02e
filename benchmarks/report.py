"""Turns saved results into the tables and the plot of docs/performance.md."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from zodiac_env.registry import GAMES
from zodiac_env.support.files import atomic_writer
from zodiac_env.timing import short

Results = dict[str, Any]
Row = Sequence[str]

# By measurement: what is timed, and the peer.
COMPARISONS = {
    "clash": ("compiled batch", "Pgx `connect_four`"),
    "astrocards": ("compiled batch", "Pgx `leduc_holdem`"),
    "numpy": ("NumPy batch", "Pgx `othello`"),
    "aec": ("AEC loop", "PettingZoo `connect_four_v3`"),
    "one": ("compiled batch of one", "OpenSpiel `connect_four`"),
    "search": ("search with a network, in simulations", "mctx on Pgx `connect_four`"),
    "torch": ("the same with a torch module", "mctx, with a network of the same shape"),
}
BACKENDS = {"numba": ("compiled", "-"), "numpy": ("NumPy", "--")}


def _table(headings: Row, rows: Iterable[Row], text_columns: Sequence[int] = (0,)) -> str:
    rule = ["---" if k in text_columns else "--:" for k in range(len(headings))]
    return "\n".join(f"| {' | '.join(row)} |" for row in (headings, rule, *rows))


def _versus(what: str, ours: float, peer: str, theirs: float) -> Row:
    return what, short(ours), peer, short(theirs), f"{ours / theirs:.2f}×"


def _comparisons(results: Results) -> Iterator[Row]:
    for name, (what, peer) in COMPARISONS.items():
        rates = results.get(name, {})
        for game in (game for game in GAMES if game in rates):
            yield _versus(f"{game.title()}, {what}", rates[game][0], peer, rates["peer"][0])
    for game in GAMES if "threads" in results else ():
        one, two = (results["threads"][f"{game} {threads}"][0] for threads in (1, 2))
        yield _versus(f"{game.title()}, two threads", two, "one thread", one)


def comparison(results: Results) -> str:
    headings = ("What", "Steps/s", "Against", "Its steps/s", "Ratio")
    return _table(headings, _comparisons(results), text_columns=(0, 2))


def machine(results: Results) -> str:
    facts = dict(results["machine"])
    hardware = f"{facts.pop('processor')}, {facts.pop('cores')} cores, {facts.pop('system')}"
    versions = ", ".join(f"{name} {version}" for name, version in facts.items())
    return f"Measured on {hardware}, with {versions}."


def learning(results: Results) -> str:
    def row(name: str, learner: dict[str, Any]) -> Row:
        steps, rate, reached = learner["steps"], learner["rate"], learner.get("minutes_to_goal")
        goal = "not in this run" if reached is None else f"{reached:.2f}"
        minutes = f"{steps / rate / 60:.2f}"
        return name, short(rate), short(steps), minutes, f"{learner['win_rate']:.0%}", goal

    headings = ("Learner", "Steps/s", "Steps", "Minutes", "Wins against `greedy`", "Minutes to 75%")
    names = {"ours": "`zodiac train --method ppo`", "peer": "stock MaskablePPO"}
    return _table(headings, (row(name, results["training"][key]) for key, name in names.items()))


def costs(results: Results) -> str:
    def column(game: str) -> Row:
        start, memory = results["start-up"][game], results["memory"][game]
        rates = [
            rate for size, rate in results["sizes"][f"{game} numba"].items() if int(size) >= 1e3
        ]
        return (
            f"{start['import']:.2f} s",
            f"{start['first_step']:.1f} s",
            f"{start['first_step_compiling']:.0f} s",
            f"{memory['bytes_a_game']:,.0f} B",
            f"{memory['growth'] / 1024:,.0f} KB",
            f"{max(rates) / min(rates):.2f}×",
        )

    labels = (
        "`import zodiac_env`",
        "First step, from the cache",
        "First step ever, compiling",
        "Memory a game, with `out=` buffers",
        "Memory gained over 100M steps",
        "Slowest over fastest step, 1,000 to 1,000,000 games",
    )
    return _table(("", *map(str.title, GAMES)), zip(labels, *map(column, GAMES), strict=True))


def parts(results: Results) -> str:
    rows, names = [], []
    for key, spent in results["parts"].items():
        game, backend = key.split()
        names = list(spent)
        figures = (f"{nanoseconds:.0f}" for nanoseconds in (*spent.values(), sum(spent.values())))
        rows.append((f"{game.title()}, {BACKENDS[backend][0]}", *figures))
    return _table(("", *map(str.capitalize, names), "All"), rows)


def peer_compiling(results: Results) -> str:
    seconds = [results[name]["peer_compiling"] for name in ("clash", "astrocards", "numpy")]
    return (
        f"Pgx takes {min(seconds):.0f} to {max(seconds):.0f} s to load and compile, in every run."
    )


SECTIONS: list[Callable[[Results], str]] = [
    comparison, machine, learning, costs, parts, peer_compiling,
]  # fmt: skip


def filled(page: str, results: Results) -> str:
    """The page with new text between each `<!-- name -->` and `<!-- /name -->`."""
    for section in SECTIONS:
        try:
            text = section(results)
        except KeyError:
            text = "Not measured yet."
        name = section.__name__
        before, _, after = re.split(f"(?s)(<!-- {name} -->.*<!-- /{name} -->)", page)
        page = f"{before}<!-- {name} -->\n{text}\n<!-- /{name} -->{after}"
    return page


def plot(results: Results, file: Path) -> None:
    figure = Figure(figsize=(8, 4.6), layout="constrained")
    axes = figure.subplots()

    def draw(key: str, label: str, colour: str, style: str) -> None:
        curve = results["sizes"][key]
        sizes = list(map(int, curve))
        axes.loglog(sizes, list(curve.values()), style, marker=".", color=colour, label=label)

    for backend, (name, style) in BACKENDS.items():
        for index, game in enumerate(GAMES):
            draw(f"{game} {backend}", f"{game.title()}, {name}", f"C{index}", style)
    draw("peer", "Pgx connect_four", "0.4", ":")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(FuncFormatter(lambda value, _: short(value)))
    axes.set(xlabel="games in the batch", ylabel="steps a second, on one core")
    axes.grid(alpha=0.3)
    axes.legend(loc="lower right", frameon=False)
    with atomic_writer(file) as out:
        figure.savefig(out, format="png", dpi=110)


def plot_strength(results: Results, file: Path) -> None:
    figure = Figure(figsize=(8, 3.2), layout="constrained")
    probes = [name for name in results["strength"]["ppo"] if name != "seconds"]
    for axes, probe in zip(figure.subplots(1, len(probes), sharey=True), probes, strict=True):
        for method, curve in results["strength"].items():
            axes.plot(curve["seconds"], [100 * score for score in curve[probe]], ".-", label=method)
        axes.set(title=f"against {probe}", xlabel="seconds of training", xlim=0, ylim=(0, 100))
        axes.grid(alpha=0.3)
    figure.axes[0].set_ylabel("score of the network alone, %")
    figure.axes[0].legend(loc="lower right", frameon=False)
    with atomic_writer(file) as out:
        figure.savefig(out, format="png", dpi=110)
