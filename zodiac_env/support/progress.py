"""Progress bars, on stderr."""

import contextlib
import functools
import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from rich import progress
from rich.console import Console
from rich.table import Column


@contextlib.contextmanager
def progress_bar(total: int, shown: bool, unit: str = "games") -> Iterator[Callable[[int], None]]:
    """Counts games or runs. Gives a function that takes the number just finished."""
    with _bar(
        shown, *progress.Progress.get_default_columns(), progress.MofNCompleteColumn()
    ) as bar:
        yield functools.partial(bar.advance, bar.add_task(unit, total=total))


class StatusBar(NamedTuple):
    bar: progress.Progress
    task: progress.TaskID

    def update(self, share: float | None = None, text: str | None = None) -> None:
        self.bar.update(self.task, completed=share, description=text)

    def say(self, message: str) -> None:
        """Prints it above the bar."""
        self.bar.console.out(message, highlight=False)


@contextlib.contextmanager
def status_bar(share: float, shown: bool) -> Iterator[StatusBar]:
    """The share done, from 0 to 1, the time spent and left, and a line of text."""
    text = Column(overflow="fold")
    with _bar(
        shown,
        progress.TaskProgressColumn(),
        progress.BarColumn(bar_width=12),
        progress.TimeElapsedColumn(),
        progress.TimeRemainingColumn(),
        progress.TextColumn("{task.description}", markup=False, table_column=text),
    ) as bar:
        yield StatusBar(bar, bar.add_task("", total=1, completed=share))  # type: ignore[arg-type]


def _bar(shown: bool, *columns: progress.ProgressColumn) -> progress.Progress:
    return progress.Progress(
        *columns,
        console=Console(stderr=True, quiet=not shown),
        speed_estimate_period=math.inf,  # one step may take minutes
        redirect_stdout=False,
        disable=not shown,
    )
