"""`zodiac train`: self-play for one sign, for any sign, or for a league of all twelve."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from zodiac_env.cli.game_flags import with_game_flags
from zodiac_env.cli.options import (
    Address,
    AsJson,
    ExecutorKind,
    Settings,
    Starts,
    Workers,
    comma_separated,
    read_assignments,
)
from zodiac_env.cli.output import print_json, stdout_kept_for_results
from zodiac_env.core.signs import SIGNS
from zodiac_env.registry import GAMES, typed_options
from zodiac_env.support.errors import OptionError


def _text(name: str, metavar: str, text: str) -> Any:
    return typer.Option(name, metavar=metavar, help=text)


@with_game_flags()
def train(
    options: dict[str, Any],
    game: Annotated[str | None, typer.Argument(help=" or ".join(GAMES) + ".")] = None,
    sign: Annotated[
        str | None, _text("--sign", "SIGN", "A sign, all for a league, or any (the default).")
    ] = None,
    method: Annotated[str | None, _text("--method", "NAME", "search (the default) or ppo.")] = None,
    steps: Annotated[str | None, _text("--steps", "N", "For each sign, such as 3e6.")] = None,
    minutes: Annotated[float | None, _text("--minutes", "M", "Finish by then.")] = None,
    out: Annotated[Path | None, _text("--out", "FOLDER", "Default: a new one in runs/.")] = None,
    config: Annotated[Path | None, _text("--config", "FILE", "TOML; flags override it.")] = None,
    settings: Settings = None,
    starts: Starts = None,
    opponents: Annotated[
        list[str] | None, _text("--opponents", "A,B", "For PPO to meet beside its pool.")
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the run in --out.")] = False,
    seed: Annotated[str | None, _text("--seed", "N", "Default: 0.")] = None,
    device: Annotated[
        str | None, _text("--device", "NAME", "For torch: cuda, auto, and so on.")
    ] = None,
    workers: Workers = None,
    executor: ExecutorKind = "local",
    address: Address = None,
    as_json: AsJson = False,
) -> None:
    """Train policies by self-play, with search or with SB3's MaskablePPO."""
    from zodiac_env import training
    from zodiac_env.cli.league import league_sheets
    from zodiac_env.evaluation.report import print_sheets
    from zodiac_env.training.config_file import nested, read_settings

    flags = {"game": game, "sign": sign, "steps": steps, "minutes": minutes, "seed": seed}
    flags |= {"method": method, "device": device, "workers": workers, "starts": starts}
    given = read_assignments("--set", settings)
    given |= {key: value for key, value in flags.items() if value is not None}
    if opponents is not None:
        given["opponents"] = comma_separated(opponents)
    if config:
        given = read_settings(config, given) | given
    given = nested(given)
    if isinstance(saved := given.get("options", {}), dict) and (saved or options):
        given["options"] = typed_options(saved) | options

    if "game" not in given and not (resume and out):
        raise OptionError(f"say which game to train: {' or '.join(GAMES)}")
    wanted = None if resume and out else training.TrainConfig.from_settings(given)
    folder = out or _default_folder(wanted, resume)
    try:
        with stdout_kept_for_results():
            if wanted is None or resume:
                trained = training.resume(folder, executor, address, **given)
            else:
                trained = training.train(wanted, folder, executor, address)
    except KeyboardInterrupt:
        if (folder / "config.toml").exists():
            print(f'Saved. Go on with: zodiac train --resume --out "{folder}"', file=sys.stderr)
        raise typer.Exit(130) from None
    history = training.load_history(folder) if len(trained.keys() & set(SIGNS)) > 1 else []
    latest = {row["sign"]: row for row in history}
    if as_json:
        print_json({"out": str(folder), "steps": trained} | ({"league": latest} if latest else {}))
    else:
        print_sheets(league_sheets(latest))
        typer.echo(f"Trained for {sum(trained.values()):,} steps. The agent is the folder {folder}")


def _default_folder(config: Any, resume: bool) -> Path:
    """`runs/clash-leo`, then `runs/clash-leo-2`. To resume, the last that exists."""
    first = folder = last = Path("runs") / f"{config.game}-{config.sign}"
    number = 1
    while folder.exists():
        number += 1
        last, folder = folder, first.with_name(f"{first.name}-{number}")
    return last if resume else folder
