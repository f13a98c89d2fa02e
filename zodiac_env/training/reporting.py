"""What a run shows as it goes: a progress bar, TensorBoard logs and a picture of its curves."""

import contextlib
import sys
import time
from collections.abc import Mapping

from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.record_writer import RecordWriter
from tqdm import tqdm

from zodiac_env.training.curves import draw_curves
from zodiac_env.training.history import history_rows
from zodiac_env.training.learner import Learner
from zodiac_env.training.run import Run

BAR = "{percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"


class Reporter(contextlib.AbstractContextManager["Reporter"]):
    def __init__(self, run: Run, share_done: float, quiet: bool) -> None:
        self._run, self._quiet, self._scores = run, quiet, ""
        logs = run.folder / "tensorboard"
        logs.mkdir(exist_ok=True)
        # Written here and not by TensorBoard's thread, which hangs when the disk is full.
        name = f"events.out.tfevents.{len(list(logs.glob('events.*'))):06}"
        self._events = RecordWriter((logs / name).open("ab", buffering=0))
        self._events.write(Event(file_version="brain.Event:2").SerializeToString())
        self._bar = tqdm(total=1, initial=share_done, bar_format=BAR, smoothing=0, disable=quiet)

    def say(self, text: str) -> None:
        if not self._quiet:
            tqdm.write(text, sys.stderr)

    def round_done(self, learner: Learner, figures: Mapping[str, float], share_done: float) -> None:
        self._log(learner, figures)
        self._describe()
        self._bar.update(share_done - self._bar.n)

    def probed(self, learner: Learner) -> None:
        row = learner.history[-1]
        self._log(learner, {key: value for key, value in row.items() if key != "milestone"})
        scores = [f"{row[key]:.0%} v {key[6:][-20:]}" for key in row if key.startswith("score/")]
        self._scores = f", {learner.sign} scores {', '.join(scores)}" if scores else ""
        self._describe()

    def draw_curves(self) -> None:
        run = self._run
        draw_curves(history_rows(run.state, run.model.game), run.folder / "curves.png")

    def _describe(self) -> None:
        steps = sum(learner.all_steps for learner in self._run.state.learners.values())
        self._bar.set_postfix_str(f"{tqdm.format_sizeof(steps)} steps{self._scores}", False)

    def _log(self, learner: Learner, figures: Mapping[str, float]) -> None:
        values = [
            Summary.Value(tag=f"{learner.sign}/{name}", simple_value=value)
            for name, value in figures.items()
        ]
        event = Event(wall_time=time.time(), step=learner.all_steps, summary=Summary(value=values))
        self._events.write(event.SerializeToString())

    def __exit__(self, *error: object) -> None:
        self._bar.close()
        self._events.close()
