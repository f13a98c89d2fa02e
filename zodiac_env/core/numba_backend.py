"""The Numba back end: a compiled loop over games around each rule."""

import functools
from types import SimpleNamespace

import numpy as np
from numba import uint64

from zodiac_env.core.chance import mix
from zodiac_env.core.episode import open_episode, random_action
from zodiac_env.core.game import Game
from zodiac_env.core.intrinsics import row_of
from zodiac_env.core.jit import kernel
from zodiac_env.core.rule import is_legal, write_bits

Array = np.ndarray


@functools.cache
def kernels_of(game: type[Game]) -> SimpleNamespace:
    """The loops for one game. They trust their arguments, which `Batch` has checked."""
    draw_game, begin_game, play_action, observe_game, _, redraw_hidden = game.rules
    action_count, seat_count = game.actions, game.dtype["rewards"].shape[0]
    words = game.dtype["legal"].shape[0]
    last_word_width = action_count - 64 * (words - 1)

    def reset(
        setup: Array, state: Array, first: int, which: Array, draw: bool, begin: bool
    ) -> None:
        for i in range(len(state)):
            if which[i]:
                g = state[i]
                if draw:
                    for seat in range(seat_count):
                        g.rewards[seat] = 0
                    open_episode(g, first + i)
                    draw_game(g, setup[0])
                if begin:
                    begin_game(g, setup[0])

    def step(
        setup: Array, state: Array, actions: Array, where: Array, check: bool, play: bool
    ) -> int:
        for i in range(len(state) if check else 0):
            g = state[i]
            playing = where[i] and not g.done
            if playing and not (uint64(actions[i]) < action_count and is_legal(g, actions[i])):
                return i
        for i in range(len(state) if play else 0):
            g = state[i]
            for seat in range(seat_count):
                g.rewards[seat] = 0
            if where[i] and not g.done:
                play_action(g, setup[0], actions[i])
        return -1

    def observe(setup: Array, state: Array, seats: Array, out: Array) -> None:
        for i in range(len(state)):
            g = state[i]
            seat = np.int64(g.seat if seats[i] < 0 else seats[i])
            observe_game(g, setup[0], seat, row_of(out, i))

    def mask(state: Array, out: Array) -> None:
        for i in range(len(state)):
            g, row = state[i], row_of(out, i)
            for word in range(words - 1):
                write_bits(row, 64 * word, g.legal[word], 64)
            write_bits(row, 64 * (words - 1), g.legal[words - 1], last_word_width)

    def random_actions(state: Array, first: int, out: Array) -> None:
        for i in range(len(state)):
            out[i] = random_action(state[i], words, first + i)

    def determinize(setup: Array, state: Array, seats: Array, key: int) -> None:
        for i in range(len(state)):
            g = state[i]
            g.chance = mix(key, i)
            g.draws = 0
            redraw_hidden(g, setup[0], np.int64(g.seat if seats[i] < 0 else seats[i]))

    loops = (reset, step, observe, mask, random_actions, determinize)
    return SimpleNamespace(**{loop.__name__: kernel(loop, game.name) for loop in loops})


class NumbaKernels:
    """One game's loops, bound to its setup."""

    def __init__(self, game: Game) -> None:
        loops = kernels_of(type(game))
        self.reset = functools.partial(loops.reset, game.setup)
        self.step = functools.partial(loops.step, game.setup)
        self.observe = functools.partial(loops.observe, game.setup)
        self.determinize = functools.partial(loops.determinize, game.setup)
        self.mask = loops.mask
        self.random_actions = loops.random_actions
