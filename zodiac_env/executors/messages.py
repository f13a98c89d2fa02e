"""A task and its outcome as bytes, which travel to a worker and back."""

import pickle
import traceback
from collections.abc import Callable
from typing import Any

import cloudpickle

from zodiac_env.support.errors import OptionError


def packed(function: Callable[..., Any], task: Any) -> bytes:
    try:
        return cloudpickle.dumps((function, task))
    except Exception as error:
        raise OptionError(f"cannot send a task to a worker ({error}): use one worker") from error


def answer(request: bytes) -> bytes:
    """Run a packed task. An exception is an answer too."""
    try:
        function, task = pickle.loads(request)
        return cloudpickle.dumps((True, function(task)))
    except Exception as error:
        trace = f"In the worker:\n{traceback.format_exc()}"
        error.add_note(trace)
        try:
            reply = cloudpickle.dumps((False, error))
            pickle.loads(reply)
        except Exception:  # not every exception survives pickling
            reply = cloudpickle.dumps((False, RuntimeError(trace)))
        return reply


def unpacked(reply: bytes) -> Any:
    """The task's result, unless it raised an exception, which is raised here."""
    succeeded, value = pickle.loads(reply)
    if not succeeded:
        raise value
    return value
