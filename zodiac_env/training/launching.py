"""`train` and `resume`: check everything, open the run's folder, and start the league."""

import contextlib
import dataclasses
import importlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from zodiac_env.agents.stored import POLICIES_FOLDER
from zodiac_env.envs.seats import Seats
from zodiac_env.executors import checked_choice, open_executor
from zodiac_env.executors.base import Executor
from zodiac_env.support.checks import shown
from zodiac_env.support.errors import OptionError, ZodiacError, import_extra
from zodiac_env.support.files import PathLike, user_path, write_text
from zodiac_env.training.checkpoint import Checkpoint
from zodiac_env.training.config import ALL, ANY, TrainConfig, read_settings
from zodiac_env.training.references import CODE_SETTINGS, anchored, comparable
from zodiac_env.training.run import CHECKPOINT, CONFIG, locked, require_run, require_unused

if TYPE_CHECKING:
    from zodiac_env.training.league import League
    from zodiac_env.training.method import Method

METHOD_CLASSES = {"ppo": "PPOMethod", "search": "SearchMethod"}  # in `<method>/method.py`
CHANGEABLE = ("steps", "minutes", "workers", "device", "bfloat16")
NAMING_SETTINGS = (*CODE_SETTINGS, "start_from")
OUT_OF_MEMORY = ("out of memory", "can't allocate memory", "not enough memory")  # torch's words


def train(
    config: TrainConfig,
    out: PathLike,
    executor: str = "local",
    address: str | None = None,
    quiet: bool = False,
) -> dict[str, int]:
    """Train into the new folder `out`, which `load_agent` then plays. Returns steps by sign."""
    folder = user_path(out)
    require_unused(folder)
    with _naming_a_lack_of_memory():
        league = new_league(config, folder)
        with _prepared(league.method, executor, address) as workers:
            folder.mkdir(parents=True, exist_ok=True)
            with locked(folder):
                require_unused(folder)
                write_text(folder / CONFIG, league.config.to_toml())
                return league.train(workers, quiet)


def resume(
    out: PathLike,
    executor: str = "local",
    address: str | None = None,
    quiet: bool = False,
    **changes: Any,
) -> dict[str, int]:
    """Go on from a run's last checkpoint. Only its length and its machine can be changed."""
    folder = user_path(out)
    require_run(folder, "no run to resume")
    with locked(folder), _naming_a_lack_of_memory():
        settings = read_settings(folder / CONFIG, changes)
        saved, config = (TrainConfig.from_settings(settings | more) for more in ({}, changes))
        require_same(folder, saved, config, CHANGEABLE)
        if (folder / CHECKPOINT).exists():
            league = _old_league(saved, config, folder)
        elif (folder / POLICIES_FOLDER).exists():
            raise ZodiacError(f"{folder} has policies but no {CHECKPOINT}, so it cannot be resumed")
        else:
            league = new_league(config, folder)
        with _prepared(league.method, executor, address) as workers:
            write_text(folder / CONFIG, league.config.to_toml())
            return league.train(workers, quiet)


def require_same(
    folder: Path, saved: TrainConfig, wanted: TrainConfig, changeable: tuple[str, ...]
) -> None:
    for key in ("method", *vars(saved)):
        old, new = getattr(saved, key), getattr(wanted, key)
        kept: Callable[[Any], Any] = comparable if key in NAMING_SETTINGS and old else lambda x: x
        if key not in changeable and kept(old) != kept(new):
            raise OptionError(
                f"the run in {folder} has {key} = {shown(old)}, not {shown(new)}; "
                f"a resumed run can change only {', '.join(changeable)}"
            )


def new_league(config: TrainConfig, folder: Path) -> "League":
    """Refuses a bad config, and writes nothing."""
    method = _method(config)
    from zodiac_env.training.league import League

    league = League(folder, method, Checkpoint())
    league.check_start()
    return league


def _old_league(saved: TrainConfig, config: TrainConfig, folder: Path) -> "League":
    state = Checkpoint.load(folder / CHECKPOINT, config.make_game())
    method = _method(config)
    from zodiac_env.training.league import League

    league = League(folder, method, state)
    league.check_checkpoint()
    for learner in state.learners.values():
        if learner.progress is None and learner.steps:  # which the first release did not keep
            steps = saved.shared_steps if learner.sign == ANY != saved.sign else saved.steps
            clock = state.seconds / (60 * saved.minutes) if saved.minutes else 0
            learner.progress = min(1.0, max(learner.steps / steps, clock))
    return league


def _method(config: TrainConfig) -> "Method":
    if not isinstance(config, TrainConfig):
        raise OptionError(f"config must be a TrainConfig, not {shown(config)}")
    config = dataclasses.replace(config)  # checked anew, since its fields may have been set
    for key in NAMING_SETTINGS:
        setattr(config, key, anchored(getattr(config, key)))
    if config.sign not in (ANY, ALL):
        Seats(config.make_game(), 1, config.sign, "random", backend="numpy")
    for module in ("sb3_contrib", "tensorboard", "tqdm"):
        import_extra(module, "train")
    module = f"zodiac_env.training.{config.method}.method"
    return getattr(importlib.import_module(module), METHOD_CLASSES[config.method])(config)


@contextlib.contextmanager
def _prepared(method: "Method", kind: str, address: str | None) -> Iterator[Executor]:
    kind, _ = checked_choice(kind, None, address)
    workers = method.workers() if kind == "local" else method.config.workers or None
    with open_executor(kind, workers, address) as executor, contextlib.closing(method):
        method.prepare(executor)
        yield executor


@contextlib.contextmanager
def _naming_a_lack_of_memory() -> Iterator[None]:
    try:
        yield
    except (MemoryError, RuntimeError) as error:
        if isinstance(error, RuntimeError) and not any(w in str(error) for w in OUT_OF_MEMORY):
            raise
        raise ZodiacError(
            "training ran out of memory: use fewer workers, a smaller network or batch_size, or "
            "fewer games at once. A run keeps its last checkpoint."
        ) from error
