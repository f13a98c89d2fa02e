"""Shares a compiled loop over games among threads, without passing through Python.

A step is six short calls, and handing each to a Python thread costs more than sharing it saves.
So helpers wait in compiled code, watching a board in memory, and sleep only once calls stop coming.
Each thread has its own stretch of games, which then stays in its processor's cache; one that
finishes early takes chunks from the others, so a sleeping or slow helper delays nobody for long.
"""

import functools
import os
import threading
from collections.abc import Callable
from typing import Any

import numba
import numpy as np

from zodiac_env.core.compiled.atomics import add, as_task, exchange, read, run_task, yield_processor
from zodiac_env.core.compiled.jit import kernel
from zodiac_env.core.compiled.kernels import OK, NumbaKernels
from zodiac_env.core.game import Game
from zodiac_env.core.rule import rule

Array = np.ndarray
SMALLEST_CHUNK = 128  # games
SPINS = 2000  # looks at the board between offers of the processor to another thread
PATIENCE = 200 * SPINS  # looks before a helper sleeps: some hundreds of microseconds

# The board has a row for each thread, the caller's first, wide enough to share no cache line.
STATUS, NEXT, END, COMPLAINT, TASK, ARGUMENTS = range(6)
WIDTH = 16
IDLE, INVITED, WORKING = range(3)


@rule
def _work(board: Array, me: int) -> None:
    task, arguments, complaint = board[me, TASK], board[me, ARGUMENTS], OK
    for turn in range(len(board)):
        row = (me + turn) % len(board)
        start, stop = _take_chunk(board, row)
        while start < stop:
            complaint = _earlier(complaint, run_task(task, arguments, start, stop))
            start, stop = _take_chunk(board, row)
    board[me, COMPLAINT] = complaint


@rule
def _take_chunk(board: Array, row: int) -> tuple[int, int]:
    """Half of what is left of a stretch: long chunks are cheap, and short ones end together."""
    end = board[row, END]
    size = max(SMALLEST_CHUNK, (end - read(board, row, NEXT)) // 2)
    start = add(board, row, NEXT, size)
    return start, min(start + size, end)


@rule
def _earlier(game: int, other: int) -> int:
    """The first of two games complained of, if any is."""
    return max(game, other) if game == OK or other == OK else min(game, other)


@rule
def _pause(looks: int) -> int:
    if looks % SPINS == SPINS - 1:
        yield_processor()
    return looks + 1


def _help(board: Array, me: int) -> None:
    """A helper's part: join each call that it is invited to, until none has come for a while."""
    looks = 0
    while looks < PATIENCE:
        looks = _pause(looks)
        if read(board, me, STATUS) == INVITED and exchange(board, me, STATUS, INVITED, WORKING):
            _work(board, me)
            exchange(board, me, STATUS, WORKING, IDLE)
            looks = 0


@rule
def _share(board: Array, games: int, task: int, arguments: int) -> int:
    """The caller's part: invite the helpers, work, and wait for those that came."""
    threads = len(board)
    for row in range(threads):
        board[row, NEXT], board[row, END] = games * row // threads, games * (row + 1) // threads
        board[row, COMPLAINT], board[row, TASK], board[row, ARGUMENTS] = OK, task, arguments
    for row in range(1, threads):
        exchange(board, row, STATUS, IDLE, INVITED)
    _work(board, 0)
    complaint = board[0, COMPLAINT]
    for row in range(1, threads):
        looks = 0
        exchange(board, row, STATUS, INVITED, IDLE)  # withdraws it, if the helper never came
        while read(board, row, STATUS) != IDLE:
            looks = _pause(looks)
        complaint = _earlier(complaint, board[row, COMPLAINT])
    return complaint


def _lead(board: Array, loop: int, games: int, arguments: tuple[Any, ...]) -> int:
    task, packed = as_task(loop, arguments)
    return _share(board, games, task, packed)


_help_compiled = kernel(_help, "crew", allocates=False)
_lead_compiled = kernel(_lead, "crew", allocates=False)
BOARD = numba.int64[:, ::1]


class Crew:
    """Helper threads, which every batch with this many threads shares."""

    def __init__(self, threads: int) -> None:
        self._board = np.zeros((threads, WIDTH), np.int64)
        self._busy = threading.Lock()
        self._bells = [threading.Lock() for _ in range(1, threads)]
        serve = _help_compiled.compile((BOARD, numba.int64))
        for me, bell in enumerate(self._bells, 1):
            bell.acquire()
            helper = functools.partial(self._serve, serve, bell, me)
            threading.Thread(target=helper, name=f"zodiac-{me}", daemon=True).start()

    def _serve(self, serve: Callable[..., None], bell: Any, me: int) -> None:
        while bell.acquire():
            serve(self._board, me)

    def run(self, lead: Callable[..., int], *arguments: Any) -> int:
        with self._busy:
            for bell in self._bells:
                if bell.locked():
                    bell.release()
            return lead(self._board, *arguments)


@functools.cache
def _crew(threads: int, process: int) -> Crew:
    """Keyed by process, because a forked child inherits a crew but not its threads."""
    return Crew(threads)


class ThreadedKernels(NumbaKernels):
    """The same calls, each shared among threads."""

    def __init__(self, game: Game, games: int, threads: int) -> None:
        super().__init__(game, games)
        self._threads = threads

    def _bind(self, loop: Any) -> Callable[..., int]:
        address = loop.library.get_pointer_to_function(loop.fndesc.llvm_cfunc_wrapper_name)
        rest = numba.types.Tuple(loop.signature.args[2:])
        lead = _lead_compiled.compile((BOARD, numba.int64, numba.int64, rest))
        games, threads, setup = self._games, self._threads, self._game.setup
        return lambda *rest: _crew(threads, os.getpid()).run(lead, address, games, (setup, *rest))

    def __getattr__(self, name: str) -> Callable[..., int]:
        bound = super().__getattr__(name)
        if name == "step":
            bound = self.step = functools.partial(_check_then_play, bound)
        return bound


def _check_then_play(
    step: Callable[..., int], state: Array, actions: Array, where: Array, check: bool, play: bool
) -> int:
    """No thread may play until every game has been checked."""
    illegal = step(state, actions, where, check, False)
    return step(state, actions, where, False, play) if illegal == OK else illegal
