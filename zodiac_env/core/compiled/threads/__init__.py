"""The hand-written threads. The rest of the package knows only `ThreadedKernels`."""

import functools
from collections.abc import Callable

from zodiac_env.core.compiled.kernels import OK, Array, Loop, NumbaKernels
from zodiac_env.core.compiled.threads.sharing import shared


class ThreadedKernels(NumbaKernels):
    """The same calls, each shared among threads."""

    def _bind(self, name: str, loop: Loop) -> Callable[..., int]:
        bound = shared(loop, self._games, self._threads, self._game.setup)
        return functools.partial(_check_then_play, bound) if name == "step" else bound


def _check_then_play(
    step: Callable[..., int], state: Array, actions: Array, where: Array, check: bool, play: bool
) -> int:
    """No thread may play until every game has been checked."""
    illegal = step(state, actions, where, check, False)
    return step(state, actions, where, False, play) if illegal == OK else illegal
