"""Lets Ctrl-C through during one long compiled call."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

Result = TypeVar("Result")
GLANCE = 0.2  # seconds; on Windows a wait without a limit does not see Ctrl-C


def interruptibly(function: Callable[..., Result], *arguments: Any) -> Result:
    """An abandoned call runs to its end unseen. A pool's threads would hold up the exit for it."""
    future: Future[Result] = Future()

    def call() -> None:
        try:
            future.set_result(function(*arguments))
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=call, daemon=True).start()
    while not wait([future], GLANCE).done:
        pass
    return future.result()
