"""`train` and `resume`: check everything, open the run's folder, and start the loop."""

import contextlib
import random
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from zodiac_env.agents.stored import POLICIES_FOLDER
from zodiac_env.core.starts import read_starts
from zodiac_env.envs.seats import Seats
from zodiac_env.executors import checked_choice, open_executor
from zodiac_env.support.checks import shown
from zodiac_env.support.errors import OptionError, ZodiacError, import_extra
from zodiac_env.support.files import PathLike, user_path, write_text
from zodiac_env.training.checkpoint import Checkpoint
from zodiac_env.training.config import ALL, ANY, TrainConfig
from zodiac_env.training.config_file import nested, read_settings
from zodiac_env.training.folder import CHECKPOINT, CONFIG, locked, require_run, require_unused
from zodiac_env.training.references import NAMING_SETTINGS, anchored, comparable

if TYPE_CHECKING:
    from zodiac_env.training.loop import Trainer
    from zodiac_env.training.progress import Callback

LENGTH, MACHINE = ("steps", "minutes"), ("workers", "device", "bfloat16")
OUT_OF_MEMORY = ("out of memory", "can't allocate memory", "not enough memory")  # torch's words


def train(
    config: TrainConfig,
    out: PathLike,
    executor: str = "local",
    address: str | None = None,
    quiet: bool = False,
    *,
    callback: "Callback | None" = None,
) -> dict[str, int]:
    """Train into the new folder `out`, which `load_agent` then plays. Returns steps by sign.

    `callback` gets the run's progress after each round, and stops it by returning False.
    """
    folder = user_path(out)
    require_unused(folder)
    with using_torch():
        return _run(
            make_trainer(config, folder), executor, address, quiet, callback, _claimed(folder)
        )


def resume(
    out: PathLike,
    executor: str = "local",
    address: str | None = None,
    quiet: bool = False,
    *,
    callback: "Callback | None" = None,
    **changes: Any,
) -> dict[str, int]:
    """Go on from a run's last checkpoint. Only its length and its machine can be changed."""
    folder = user_path(out)
    require_run(folder, "no run to resume")
    with locked(folder), using_torch():
        settings = read_settings(folder / CONFIG, changes)
        saved, state = TrainConfig(**settings), Checkpoint()
        if str(changes.get("method", saved.method)).lower() != saved.method:
            raise OptionError(f"the run in {folder} has method = {saved.method!r}, which it keeps")
        config = TrainConfig(**nested(settings | changes))
        require_same(folder, saved, config, LENGTH + MACHINE)
        if (folder / CHECKPOINT).exists():
            state = Checkpoint.load(folder / CHECKPOINT, config.make_game(), replay=True)
        elif (folder / POLICIES_FOLDER).exists():
            raise ZodiacError(f"{folder} has policies but no {CHECKPOINT}, so it cannot be resumed")
        if (saved.steps, saved.minutes) != (config.steps, config.minutes) and state.has_trained:
            state.rescheduled, state.finished = True, False
        trainer = make_trainer(config, folder, state)
        return _run(trainer, executor, address, quiet, callback, contextlib.nullcontext())


def require_same(
    folder: Path, saved: TrainConfig, wanted: TrainConfig, changeable: tuple[str, ...]
) -> None:
    for key, old in saved:
        kept: Callable[[Any], Any] = comparable if key in NAMING_SETTINGS and old else lambda x: x
        if key not in changeable and kept(old) != kept(new := getattr(wanted, key)):
            raise OptionError(
                f"the run in {folder} has {key} = {shown(old)}, not {shown(new)}; "
                f"it can change only {', '.join(changeable)}"
            )


def make_trainer(config: TrainConfig, folder: Path, state: Checkpoint | None = None) -> "Trainer":
    """Refuses a bad config, and writes nothing. Call it `using_torch`."""
    from zodiac_env.training.loop import Trainer
    from zodiac_env.training.model import Model
    from zodiac_env.training.run import Run
    from zodiac_env.training.schedule import learning_signs

    if not isinstance(config, TrainConfig):
        raise OptionError(f"config must be a TrainConfig, not {shown(config)}")
    # Checked anew, since its fields may have been set.
    config = TrainConfig(**{k: anchored(v) if k in NAMING_SETTINGS else v for k, v in config})
    for sign in learning_signs(config) if config.starts and not config.trains_together else ():
        read_starts(config.make_game(), config.starts, None if sign == ANY else sign)
    if config.sign not in (ANY, ALL):
        Seats(config.make_game(), 1, config.sign, "random", backend="numpy")
    return Trainer(Run(folder, Model(config), state or Checkpoint()))


@contextlib.contextmanager
def using_torch() -> Iterator[None]:
    """Gives the caller's global generators and thread count back, and names a lack of memory."""
    torch, *_ = (import_extra(name, "train") for name in ("torch", "sb3_contrib", "tensorboard"))
    threads, python, numpy = torch.get_num_threads(), random.getstate(), np.random.get_state()
    try:
        with torch.random.fork_rng(range(torch.cuda.is_initialized() * torch.cuda.device_count())):
            yield
    except (MemoryError, RuntimeError) as error:
        if isinstance(error, RuntimeError) and not any(w in str(error) for w in OUT_OF_MEMORY):
            raise
        raise ZodiacError(
            "training ran out of memory: use fewer workers, a smaller network, window or "
            "batch_size, or fewer games at once. A run keeps its last checkpoint."
        ) from error
    finally:
        torch.set_num_threads(threads)
        random.setstate(python)
        np.random.set_state(numpy)


@contextlib.contextmanager
def _claimed(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder):
        require_unused(folder)
        yield


def _run(
    trainer: "Trainer", kind: str, address: str | None, quiet: bool, callback: "Callback | None",
    claim: contextlib.AbstractContextManager[None],
) -> dict[str, int]:  # fmt: skip
    from zodiac_env.training.reporting import reporter

    if callback is not None and not callable(callback):
        raise OptionError(f"callback must be a function of the progress, not {shown(callback)}")
    run, (kind, _) = trainer.run, checked_choice(kind, None, address)
    busy = max(method.workers for method in trainer.methods.values())
    workers = busy if kind == "local" else run.config.workers or None
    with open_executor(kind, workers, address) as executor, contextlib.closing(trainer):
        trainer.prepare(executor)
        with claim:
            write_text(run.folder / CONFIG, run.config.to_toml())
            with reporter(run, trainer.schedule.share_done(), quiet) as shown_to:
                trainer.train(executor, shown_to, callback)
    steps = {sign: learner.steps for sign, learner in run.state.learners.items()}
    return {sign: n for sign, n in steps.items() if sign != ANY or not run.config.trains_together}
