"""What a run shows as it goes: a progress bar, TensorBoard logs and a picture of its curves."""

import contextlib
import math
import time
from collections.abc import Mapping
from typing import Any

from matplotlib import colormaps
from matplotlib.figure import Figure
from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.record_writer import RecordWriter
from tqdm import tqdm

from zodiac_env.support.files import atomic_writer
from zodiac_env.training.config import ANY
from zodiac_env.training.learner import Learner
from zodiac_env.training.run import Run


def rating(score: float, sides: int) -> float:
    """Elo points above greedy, where an equal player would win one game in `sides`."""
    return 400 * math.log10(score / (1 - score) * (sides - 1))


class Reporter(contextlib.AbstractContextManager["Reporter"]):
    def __init__(self, run: Run, total: int, done: int, quiet: bool) -> None:
        self._run = run
        self._bar = tqdm(total=total, initial=done, unit="step", unit_scale=True, disable=quiet)
        logs = run.folder / "tensorboard"
        logs.mkdir(exist_ok=True)
        # Written here and not by TensorBoard's thread, which hangs when the disk is full.
        name = f"events.out.tfevents.{len(list(logs.iterdir())):06}"
        self._events = RecordWriter((logs / name).open("ab", buffering=0))
        self._events.write(Event(file_version="brain.Event:2").SerializeToString())

    def round_done(self, learner: Learner, steps: int, figures: Mapping[str, float]) -> None:
        last = learner.history[-1]
        self._bar.set_postfix_str(f"{learner.sign} scores {last['score']:.0%} v greedy", False)
        self._bar.update(steps)
        values = [
            Summary.Value(tag=f"{learner.sign}/{name}", simple_value=value)
            for name, value in {**figures, **last}.items()
        ]
        event = Event(
            wall_time=time.time(),
            step=learner.steps + learner.imitated,
            summary=Summary(value=values),
        )
        self._events.write(event.SerializeToString())

    def draw_curves(self) -> None:
        figure = Figure(figsize=(9, 5), layout="constrained")
        axes = figure.subplots()
        for index, (sign, learner) in enumerate(self._run.learners.items()):
            minutes = [row["seconds"] / 60 for row in learner.history]
            ratings = [row["rating"] for row in learner.history]
            style: dict[str, Any] = {
                "color": colormaps["tab10"](index % 10),
                "linestyle": "-" if index < 10 else "--",
            }
            axes.plot(
                minutes, ratings, marker=".", label="any sign" if sign == ANY else sign, **style
            )
        axes.set(xlabel="minutes of training", ylabel="rating (Elo points above greedy)")
        axes.grid(alpha=0.3)
        figure.legend(loc="outside right center", frameon=False)
        with atomic_writer(self._run.folder / "curves.png") as file:
            figure.savefig(file, format="png", dpi=100)

    def __exit__(self, *error: object) -> None:
        self._bar.close()
        self._events.close()
