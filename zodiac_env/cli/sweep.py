"""`zodiac sweep`: train a grid of settings, each with several seeds."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from zodiac_env.cli import options as shared
from zodiac_env.cli.options import read_assignments, read_count, read_values
from zodiac_env.cli.output import print_json, stdout_kept_for_results
from zodiac_env.support.errors import OptionError, ZodiacError

JSON_FORMAT = 1


def sweep(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Gets a folder for each run.")],
    config: Annotated[Path | None, typer.Option(metavar="FILE", help="What all share.")] = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=A,B", help="Such as hidden=[64],[64,64]. Repeat it for a grid."),
    ] = None,
    seeds: Annotated[str, typer.Option(metavar="N", help="For each setting.")] = "3",
    settings: shared.Settings = None,
    as_json: shared.AsJson = False,
    workers: shared.Workers = None,
    executor: shared.ExecutorKind = "local",
    address: shared.Address = None,
) -> None:
    """Train every combination of settings with several seeds. Run it again to go on."""
    from zodiac_env.experiments.sweep import sweep
    from zodiac_env.training.config_file import read_settings

    given, varied = (
        read_assignments("--set", settings),
        read_assignments("--vary", vary, read_values),
    )
    if not (config or given):
        raise OptionError("say what to train, with --config FILE or --set game=clash")
    given = (read_settings(config, given | varied) if config else {}) | given
    where: dict[str, Any] = {"workers": workers, "executor": executor, "address": address}
    try:
        with stdout_kept_for_results():
            trials = sweep(given, out, varied, read_count("--seeds", seeds), progress=True, **where)
    except KeyboardInterrupt:
        print("Stopped. The same command goes on from the last checkpoints.", file=sys.stderr)
        raise

    if as_json:
        runs = [one._asdict() | {"folder": str(one.folder)} for one in trials]
        print_json({"format": JSON_FORMAT, "runs": runs})
    else:
        for one in trials:
            typer.echo(f"{one.status:8}{one.folder}" + f": {one.error}" * bool(one.error))
        typer.echo(f'Next: zodiac compare "{out}"')
    if failed := sum(one.status == "failed" for one in trials):
        raise ZodiacError(f"{failed} of the {len(trials)} runs failed")
