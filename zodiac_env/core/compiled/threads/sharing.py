"""Shares a compiled loop over games among threads, without passing through Python.

A step is six short calls, and handing each to a Python thread costs more than sharing it saves.
So helpers wait in compiled code, watching a board in memory, and sleep only once calls stop coming.
Each thread has its own range of games, which then stays in its processor's cache; one that
finishes early takes chunks from the others, so a sleeping or slow helper delays nobody for long.
"""

import functools
import os
import threading
from collections.abc import Callable
from typing import Any

import numba
import numpy as np

from zodiac_env.core.compiled.jit import kernel
from zodiac_env.core.compiled.kernels import OK, Array, Loop, NumbaKernels
from zodiac_env.core.compiled.numba_private import c_address
from zodiac_env.core.compiled.threads.atomics import (
    add,
    as_task,
    exchange,
    offer_core,
    read,
    run_task,
)
from zodiac_env.core.rule import rule
from zodiac_env.core.vectorised.slices import check_then_play

SMALLEST_CHUNK = 128  # games
SPINS = 2000  # looks at the board between offers of the processor to another thread
PATIENCE = 200 * SPINS  # looks before a helper sleeps: some hundreds of microseconds

# The board has a row for each thread, the caller's first, wide enough to share no cache line.
STATUS, NEXT, END, ILLEGAL, TASK, ARGUMENTS = range(6)
WIDTH = 16
IDLE, INVITED, WORKING = range(3)


@rule
def _work(board: Array, me: int) -> None:
    task, arguments, illegal = board[me, TASK], board[me, ARGUMENTS], OK
    for turn in range(len(board)):
        row = (me + turn) % len(board)
        start, stop = _take_chunk(board, row)
        while start < stop:
            illegal = _earlier(illegal, run_task(task, arguments, start, stop))
            start, stop = _take_chunk(board, row)
    board[me, ILLEGAL] = illegal


@rule
def _take_chunk(board: Array, row: int) -> tuple[int, int]:
    """Half of what is left of a range: long chunks are cheap, and short ones end together."""
    end = board[row, END]
    size = max(SMALLEST_CHUNK, (end - read(board, row, NEXT)) // 2)
    start = add(board, row, NEXT, size)
    return start, min(start + size, end)


@rule
def _earlier(game: int, other: int) -> int:
    """The first of two games with an illegal action, if either has one."""
    return max(game, other) if game == OK or other == OK else min(game, other)


@rule
def _pause(looks: int) -> int:
    if looks % SPINS == SPINS - 1:
        offer_core()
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
        board[row, ILLEGAL], board[row, TASK], board[row, ARGUMENTS] = OK, task, arguments
    for row in range(1, threads):
        exchange(board, row, STATUS, IDLE, INVITED)
    _work(board, 0)
    illegal = board[0, ILLEGAL]
    for row in range(1, threads):
        looks = 0
        exchange(board, row, STATUS, INVITED, IDLE)  # withdraws it, if the helper never came
        while read(board, row, STATUS) != IDLE:
            looks = _pause(looks)
        illegal = _earlier(illegal, board[row, ILLEGAL])
    return illegal


def _lead(board: Array, loop: int, games: int, arguments: tuple[Any, ...]) -> int:
    task, packed = as_task(loop, arguments)
    return _share(board, games, task, packed)


_help_compiled = kernel(_help, "threads", allocates=False)
_lead_compiled = kernel(_lead, "threads", allocates=False)
BOARD = numba.int64[:, ::1]


class HelperThreads:
    """Shared by every batch with this many threads."""

    def __init__(self, threads: int) -> None:
        self.board = np.zeros((threads, WIDTH), np.int64)
        self._busy = threading.Lock()
        self._wake_ups = [threading.Lock() for _ in range(1, threads)]  # held while one sleeps
        self._help = _help_compiled.compile((BOARD, numba.int64))
        for me, wake_up in enumerate(self._wake_ups, 1):
            wake_up.acquire()
            threading.Thread(None, self._serve, f"zodiac-{me}", (wake_up, me), daemon=True).start()

    def _serve(self, wake_up: Any, me: int) -> None:
        while wake_up.acquire():
            self._help(self.board, me)

    def run(self, lead: Callable[..., int], *arguments: Any) -> int:
        with self._busy:
            for wake_up in self._wake_ups:
                if wake_up.locked():
                    wake_up.release()
            return lead(self.board, *arguments)


@functools.cache
def helpers(threads: int, process: int) -> HelperThreads:
    """Keyed by process, because a forked child inherits the object but not its threads."""
    return HelperThreads(threads)


class ThreadedKernels(NumbaKernels):
    """The same calls, each shared among threads."""

    def _bind(self, name: str, loop: Loop) -> Callable[..., int]:
        games, threads, setup = self._games, self._threads, self._game.setup
        address = c_address(loop.dispatcher, loop.signature)
        arguments = numba.types.Tuple(loop.signature[2:])
        lead = _lead_compiled.compile((BOARD, numba.int64, numba.int64, arguments))

        def shared(*rest: Any) -> int:
            return helpers(threads, os.getpid()).run(lead, address, games, (setup, *rest))

        return functools.partial(check_then_play, shared) if name == "step" else shared
