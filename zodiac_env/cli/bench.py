"""`zodiac bench`: steps a second on this machine."""

import functools
import time
from collections.abc import Callable
from typing import Annotated, Any

import typer
from rich import box
from rich.console import Console
from rich.table import Table

from zodiac_env import timing
from zodiac_env.cli.game_flags import with_game_flags
from zodiac_env.cli.options import AsJson, comma_separated
from zodiac_env.cli.output import print_json
from zodiac_env.core.batch import BACKENDS, MAX_GAMES, MAX_THREADS, Batch
from zodiac_env.envs.aec import TurnEnv
from zodiac_env.registry import GAMES, make_game
from zodiac_env.support.checks import count, one_of
from zodiac_env.support.errors import OptionError

JSON_FORMAT = 1
USUAL_SIZE = 8192
RUNS = 5
MAX_SECONDS = 3600


@with_game_flags()
def bench(
    options: dict[str, Any],
    game: Annotated[
        str | None, typer.Argument(metavar="[GAME]", help=" or ".join(GAMES) + ". Default: each.")
    ] = None,
    games: Annotated[
        list[str] | None,
        typer.Option("--games", metavar="N,N", help="Batch sizes, such as 1,1e3,1e6."),
    ] = None,
    backend: Annotated[
        str | None, typer.Option(metavar="numba|numpy", help="Time only this back end.")
    ] = None,
    threads: Annotated[
        list[str] | None, typer.Option("--threads", metavar="N,N", help="Such as 1,2. Default: 1.")
    ] = None,
    seconds: Annotated[float, typer.Option(help="Time spent on each row.")] = 1.0,
    as_json: AsJson = False,
) -> None:
    """Measure steps a second: mask, observation, random action, move and reset.

    It times batches of 8,192 on both back ends, a batch of one and the AEC loop. With --games,
    --backend or --threads, it times only those batches.
    """
    if not 0 < seconds <= MAX_SECONDS:
        raise OptionError(f"--seconds must be above 0 and at most {MAX_SECONDS:,}, not {seconds:g}")
    made = [make_game(name, options) for name in (GAMES if game is None else [game])]
    sizes = _counts("--games", games, MAX_GAMES, USUAL_SIZE)
    thread_counts = _counts("--threads", threads, MAX_THREADS, 1)
    backends = [one_of("backend", backend or "numba", BACKENDS)]
    batches = [(kind, size, n) for kind in backends for size in sizes for n in thread_counts]
    everything = not (games or backend or threads)
    if everything:
        batches += [("numpy", USUAL_SIZE, 1), ("numba", 1, 1)]

    rows = []
    for rules in made:
        for kind, size, n in batches:
            make = functools.partial(Batch.create, rules, size, 0, kind, n)
            row = {"game": rules.name, "api": "batch", "backend": kind, "games": size, "threads": n}
            rows.append(row | _measure(make, timing.batch_workload, seconds))
        if everything:
            env = functools.partial(TurnEnv, rules.name, **options)
            row = {"game": rules.name, "api": "aec", "backend": "numba", "games": 1, "threads": 1}
            rows.append(row | _measure(env, timing.aec_workload, seconds))

    machine = timing.machine()
    if as_json:
        print_json({"format": JSON_FORMAT, "machine": machine, "options": options, "rows": rows})
    else:
        Console().print(_table(rows))
        typer.echo(f"{machine['processor']}; median of {RUNS} runs, set-up not included")


def _counts(flag: str, typed: list[str] | None, most: int, default: int) -> list[int]:
    return [count(flag, text, 1, most) for text in comma_separated(typed)] or [default]


def _measure(
    make: Callable[[], Any], workload: Callable[[Any], timing.Workload], seconds: float
) -> dict[str, float]:
    start = time.perf_counter()
    play = workload(make())
    set_up = time.perf_counter() - start
    rate = timing.rates({"only": play}, seconds, RUNS)["only"]
    return {
        "steps_per_second": round(rate.median, 1),
        "slowest_run": round(rate.low, 1),
        "fastest_run": round(rate.high, 1),
        "set_up_seconds": round(set_up, 3),
    }


def _table(rows: list[dict[str, Any]]) -> Table:
    table = Table("game", "API", "back end", box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for heading in ("games", "threads", "steps/s", "set-up"):
        table.add_column(heading, justify="right")
    for row in rows:
        table.add_row(
            *(row[key] for key in ("game", "api", "backend")),
            *(f"{row[key]:,}" for key in ("games", "threads")),
            timing.short(row["steps_per_second"]),
            f"{row['set_up_seconds']:.1f} s",
        )
    return table
