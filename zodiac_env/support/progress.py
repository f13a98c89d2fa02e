"""A bar on stderr that counts games or runs."""

import contextlib
import functools
from collections.abc import Callable, Iterator

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress


@contextlib.contextmanager
def progress_bar(total: int, shown: bool, unit: str = "games") -> Iterator[Callable[[int], None]]:
    """Gives a function that takes the number just finished."""
    if not shown:
        yield lambda _: None
        return
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), redirect_stdout=False) as bar:
        yield functools.partial(bar.advance, bar.add_task(unit, total=total))
