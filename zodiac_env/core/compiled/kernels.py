"""The Numba back end: a compiled loop over games around each rule."""

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import numba
import numpy as np
from numba import uint64

from zodiac_env.core.chance import mix
from zodiac_env.core.compiled.grouping import playing_in_groups
from zodiac_env.core.compiled.intrinsics import row_of
from zodiac_env.core.compiled.jit import kernel
from zodiac_env.core.episode import open_episode, random_action
from zodiac_env.core.game import Game
from zodiac_env.core.rule import Int, groupings, inlined_rule, is_legal, write_bits

Array = np.ndarray
OK = -1  # what a loop returns, unless it names a game with an illegal action

FLAG, NUMBER = numba.boolean, numba.int64
FLAGS, SEATS, NUMBERS, TABLE = FLAG[::1], numba.int8[::1], NUMBER[::1], numba.uint8[:, ::1]
# What each loop takes after the range of games, the setup and the state.
ARGUMENTS = {
    "reset": (NUMBER, FLAGS, FLAG, FLAG),
    "step": (NUMBERS, FLAGS, FLAG, FLAG),
    "observe": (SEATS, TABLE),
    "mask": (TABLE,),
    "random_actions": (NUMBER, NUMBERS),
    "done": (FLAGS,),
    "determinize": (SEATS, NUMBER),
}


class Loop(NamedTuple):
    dispatcher: Any
    signature: tuple[Any, ...]
    call: Callable[..., int]  # skips Numba's choice among signatures, which costs more than a step


@functools.cache
def _loops(game: type[Game]) -> dict[str, Callable[..., int]]:
    """They trust their arguments, which `Batch` has checked."""
    draw_game, begin_game, play_action, observe_game, _, redraw_hidden, _ = game.rules
    action_count, seat_count = game.actions, game.dtype["rewards"].shape[0]
    words = game.dtype["legal"].shape[0]
    last_word_width = action_count - 64 * (words - 1)

    def reset(
        start: int, stop: int, setup: Array, state: Array,
        first: int, which: Array, draw: bool, begin: bool,
    ) -> int:  # fmt: skip
        for i in range(start, stop):
            if which[i]:
                g = state[i]
                if draw:
                    for seat in range(seat_count):
                        g.rewards[seat] = 0
                    open_episode(g, first + np.int64(i))
                    draw_game(g, setup[0])
                if begin:
                    begin_game(g, setup[0])
        return OK

    @inlined_rule
    def play_in_order(
        start: int, stop: int, setup: Array, state: Array, actions: Array, where: Array
    ) -> None:
        for i in range(start, stop):
            g = state[i]
            for seat in range(seat_count):
                g.rewards[seat] = 0
            if where[i] and not g.done:
                play_action(g, setup[0], actions[i])

    group_of = groupings.get(play_action)
    play_all = playing_in_groups(play_action, group_of) if group_of else play_in_order

    def step(
        start: int, stop: int, setup: Array, state: Array,
        actions: Array, where: Array, check: bool, play: bool,
    ) -> Int:  # fmt: skip
        for i in range(start, stop if check else start):
            g = state[i]
            playing = where[i] and not g.done
            if playing and not (uint64(actions[i]) < action_count and is_legal(g, actions[i])):
                return np.int64(i)
        if play:
            play_all(start, stop, setup, state, actions, where)
        return OK

    def observe(start: int, stop: int, setup: Array, state: Array, seats: Array, out: Array) -> int:
        for i in range(start, stop):
            g = state[i]
            # Seen not to be negative, it indexes without the test for counting from the end.
            seat = np.int64(g.seat if seats[i] < 0 else seats[i]) & 127
            observe_game(g, setup[0], seat, row_of(out, i))
        return OK

    def mask(start: int, stop: int, setup: Array, state: Array, out: Array) -> int:
        for i in range(start, stop):
            g, row = state[i], row_of(out, i)
            for word in range(words - 1):
                write_bits(row, 64 * word, g.legal[word], 64)
            write_bits(row, 64 * (words - 1), g.legal[words - 1], last_word_width)
        return OK

    def random_actions(
        start: int, stop: int, setup: Array, state: Array, first: int, out: Array
    ) -> int:
        for i in range(start, stop):
            out[i] = random_action(state[i], words, first + np.int64(i))
        return OK

    def done(start: int, stop: int, setup: Array, state: Array, out: Array) -> int:
        for i in range(start, stop):
            out[i] = state[i].done
        return OK

    def determinize(
        start: int, stop: int, setup: Array, state: Array, seats: Array, key: int
    ) -> int:
        for i in range(start, stop):
            g = state[i]
            g.chance = mix(key, i)
            g.draws = 0
            redraw_hidden(g, setup[0], np.int64(g.seat if seats[i] < 0 else seats[i]))
        return OK

    loops = (reset, step, observe, mask, random_actions, done, determinize)
    return {loop.__name__: loop for loop in loops}


@functools.cache
def compiled_loop(game: type[Game], setup: np.dtype, name: str) -> Loop:
    """A loop, compiled for the one signature that it is ever called with."""
    records = (numba.from_dtype(dtype)[::1] for dtype in (setup, game.dtype))
    signature = (uint64, uint64, *records, *ARGUMENTS[name])
    dispatcher = kernel(_loops(game)[name], game.name, allocates=False)
    return Loop(dispatcher, signature, dispatcher.compile(signature))


class NumbaKernels:
    """One game's loops, bound to its setup and to a batch's size. Each compiles at first use."""

    def __init__(self, game: Game, games: int, threads: int = 1) -> None:
        self._game, self._games, self._threads = game, games, threads

    def _bind(self, name: str, loop: Loop) -> Callable[..., int]:
        return functools.partial(loop.call, 0, self._games, self._game.setup)

    def __getattr__(self, name: str) -> Callable[..., int]:
        if name not in ARGUMENTS:
            raise AttributeError(name)
        bound = self._bind(name, compiled_loop(type(self._game), self._game.setup.dtype, name))
        setattr(self, name, bound)
        return bound
