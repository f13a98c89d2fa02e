"""What a run shows as it goes: a progress bar, TensorBoard logs and a picture of its curves."""

import contextlib
import time
from collections.abc import Iterator, Mapping

from tensorboard.compat.proto.event_pb2 import Event
from tensorboard.compat.proto.summary_pb2 import Summary
from tensorboard.summary.writer.record_writer import RecordWriter

from zodiac_env.support.progress import StatusBar, status_bar
from zodiac_env.training.checkpoint import Learner
from zodiac_env.training.curves import draw_curves
from zodiac_env.training.history import history_rows
from zodiac_env.training.method import Figures
from zodiac_env.training.progress import means
from zodiac_env.training.run import Run
from zodiac_env.training.schedule import Round


class Reporter:
    def __init__(self, run: Run, bar: StatusBar, events: RecordWriter) -> None:
        self._run, self._bar, self._events, self._scores = run, bar, events, ""
        events.write(Event(file_version="brain.Event:2").SerializeToString())

    def began(self, rounds: list[Round]) -> None:
        if not rounds:
            self._bar.say("This run is finished. More --steps or --minutes would extend it.")
        elif self._run.state.has_trained:
            self._bar.say(
                f"Going on at the learning rate reached, {rounds[0].rates[0]:.2g}, "
                "which a longer schedule does not raise. For a fresh one, use start_from."
            )

    def updated(self, updated: list[tuple[Learner, Figures]], share_done: float) -> None:
        for learner, figures in updated:
            self._log(learner, figures)
        self._show(share_done)

    def probed(self, learners: list[Learner]) -> None:
        rows = [learner.history[-1] for learner in learners]
        for learner, row in zip(learners, rows, strict=True):
            self._log(learner, {key: value for key, value in row.items() if key != "milestone"})
        if scores := [f"{x:.0%} v {name[-20:]}" for name, x in means(rows, "score/").items()]:
            who = f"{learners[0].sign} scores" if len(learners) == 1 else "its signs average"
            self._scores = f", {who} {', '.join(scores)}"
            self._show()

    def draw_curves(self) -> None:
        run = self._run
        draw_curves(history_rows(run.state, run.model.game), run.folder / "curves.png")

    def _show(self, share_done: float | None = None) -> None:
        self._bar.update(share_done, f"{self._run.state.all_steps:,} steps{self._scores}")

    def _log(self, learner: Learner, figures: Mapping[str, float]) -> None:
        values = [
            Summary.Value(tag=f"{learner.sign}/{name}", simple_value=value)
            for name, value in figures.items()
        ]
        event = Event(wall_time=time.time(), step=learner.all_steps, summary=Summary(value=values))
        self._events.write(event.SerializeToString())


@contextlib.contextmanager
def reporter(run: Run, share_done: float, quiet: bool) -> Iterator[Reporter]:
    logs = run.folder / "tensorboard"
    logs.mkdir(exist_ok=True)
    # Written here and not by TensorBoard's thread, which hangs when the disk is full.
    name = f"events.out.tfevents.{len(list(logs.glob('events.*'))):06}"
    with (logs / name).open("ab", buffering=0) as file, status_bar(share_done, not quiet) as bar:
        yield Reporter(run, bar, RecordWriter(file))
