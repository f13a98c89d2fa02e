"""Measures this package beside its peers, and rewrites the figures in docs/performance.md.

From the repository's root, on Linux, with the [bench] and [train] extras:

    python -m benchmarks.run              # everything, in about ten minutes
    python -m benchmarks.run aec threads  # these, keeping the other saved results
"""

import argparse
import json
import multiprocessing
import os
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from benchmarks import report
from benchmarks.measurements import CORES, MEASUREMENTS
from zodiac_env import ZodiacError, timing
from zodiac_env.support.checks import one_of
from zodiac_env.support.files import read_text, write_text

FORMAT = 1
ROOT = Path(__file__).parent.parent
RESULTS, PAGE, PLOT = "benchmarks/results.json", "docs/performance.md", "docs/images/throughput.png"
STRENGTH_PLOT = "docs/images/strength.png"
PEERS = ("pgx", "mctx", "jax", "open-spiel", "sb3-contrib", "torch")


def measure(name: str) -> Any:
    """In a new process, which is pinned from its start so that JAX and torch size their pools."""
    allowed, needed = os.sched_getaffinity(0), CORES.get(name, 1)
    if len(allowed) < needed:
        raise ZodiacError(f"{name} needs {needed} cores: name the other measurements")
    os.sched_setaffinity(0, sorted(allowed)[-needed:])
    try:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            measured = pool.submit(MEASUREMENTS[name]).result()
    finally:
        os.sched_setaffinity(0, allowed)
    return json.loads(json.dumps(measured), parse_float=lambda text: float(f"{float(text):.4g}"))


def saved_results(file: Path) -> dict[str, Any]:
    if not file.exists():
        return {"format": FORMAT}
    try:
        results = json.loads(read_text(file, "results"))
    except json.JSONDecodeError:
        results = None
    if not isinstance(results, dict) or results.get("format") != FORMAT:
        raise ZodiacError(f"{file} does not hold results of format {FORMAT}: delete it")
    return results


def peer_versions() -> dict[str, str]:
    try:
        return {name: version(name) for name in PEERS}
    except PackageNotFoundError as error:
        raise ZodiacError(f'this needs {error.name}: run pip install ".[bench,train]"') from None


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(MEASUREMENTS))
    parser.add_argument("--redraw", action="store_true", help="only redraw from saved results")
    parser.add_argument(
        "--out", type=Path, default=ROOT, help="a folder to write to in place of the repository"
    )
    arguments = parser.parse_args()
    names = [one_of("measurement", name, MEASUREMENTS) for name in arguments.names]
    out = arguments.out
    results = saved_results(out / RESULTS)
    if not arguments.redraw:
        if sys.platform != "linux":
            raise ZodiacError("pinning to a core needs Linux; `zodiac bench` runs anywhere")
        results["machine"] = timing.machine() | peer_versions()
        os.environ["JAX_PLATFORMS"] = "cpu"
        for name in names or MEASUREMENTS:
            start = time.monotonic()
            results[name] = measure(name)
            write_text(out / RESULTS, json.dumps(results, indent=1) + "\n")
            print(f"{name}: {time.monotonic() - start:.0f} s", file=sys.stderr)

    write_text(out / PAGE, report.filled(read_text(ROOT / PAGE, "page"), results))
    if "sizes" in results:
        report.plot(results, out / PLOT)
    if "strength" in results:
        report.plot_strength(results, out / STRENGTH_PLOT)
    print(report.comparison(results))


if __name__ == "__main__":
    try:
        main()
    except ZodiacError as error:
        sys.exit(str(error))
