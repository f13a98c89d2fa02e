"""Ctrl-C and SIGTERM: they stop a command, but never while it saves."""

import contextlib
import math
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any

from zodiac_env.support.errors import ZodiacError

STOPS = (signal.SIGINT, signal.SIGTERM)
RETRY = 0.05  # seconds until a stop that was swallowed is raised again
GRACE = 10  # seconds that a stopped command has to itself, before another Ctrl-C counts


@contextlib.contextmanager
def uninterrupted() -> Iterator[None]:
    """Holds Ctrl-C and SIGTERM back until the block ends. It works as a decorator too."""
    held: list[int] = []
    usual = _handle(lambda number, _: held.append(number))
    try:
        yield
    finally:
        _restore(usual)
        if held:
            signal.raise_signal(held[0])


@contextlib.contextmanager
def stopping_once() -> Iterator[None]:
    """Either signal raises `KeyboardInterrupt`, and those right after it do nothing."""
    stopped_at = -math.inf

    def stop(number: int, frame: object) -> None:
        nonlocal stopped_at
        if time.monotonic() - stopped_at > GRACE:
            stopped_at = time.monotonic()
            raise KeyboardInterrupt

    def stop_again(lost: Any) -> None:
        """Python only prints what a callback from C raises, and the compiler makes many."""
        nonlocal stopped_at
        if lost.exc_type is KeyboardInterrupt:
            stopped_at = time.monotonic() - GRACE
            threading.Timer(RETRY, signal.raise_signal, [signal.SIGTERM]).start()
        elif stopped_at == -math.inf:  # later ones are of objects that the stop left half made
            report(lost)

    usual, report, sys.unraisablehook = _handle(stop), sys.unraisablehook, stop_again
    try:
        yield
    except Exception as error:
        if stopped_at == -math.inf or isinstance(error, ZodiacError | OSError):
            raise
        raise KeyboardInterrupt from error  # which a library has turned into an error of its own
    finally:
        if stopped_at == -math.inf:
            sys.unraisablehook = report
            _restore(usual)
        else:  # the grace covers the interpreter's exit too
            stopped_at = time.monotonic()


def _handle(handler: Callable[[int, Any], None]) -> dict[int, Any]:
    """Returns the handlers that it replaced. A background job goes on ignoring Ctrl-C."""
    if threading.current_thread() is not threading.main_thread():
        return {}
    ours = [number for number in STOPS if signal.getsignal(number) not in (signal.SIG_IGN, None)]
    return {number: signal.signal(number, handler) for number in ours}


def _restore(handlers: dict[int, Any]) -> None:
    for number, handler in handlers.items():
        signal.signal(number, handler)
