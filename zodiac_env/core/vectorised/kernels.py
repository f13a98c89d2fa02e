"""The NumPy back end: each rule runs over all the games at once."""

import numpy as np

from zodiac_env.core.episode import open_episode, random_action
from zodiac_env.core.game import Game
from zodiac_env.core.rule import State, is_legal, when
from zodiac_env.core.vectorised.columns import Columns, constants
from zodiac_env.core.vectorised.rows import Rows, unpack

# Once it has freed a block this large, glibc stops handing freed memory back to the system. Without
# that, every step's temporaries would be faulted in afresh, at a quarter of the step's time.
np.empty(16 << 20, np.uint8)


class NumpyKernels:
    """The same calls as the compiled kernels, over a slice of games that begins at `first`."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._setup = constants(game.setup)

    def reset(
        self, state: np.ndarray, first: int, which: np.ndarray, draw: bool, begin: bool
    ) -> None:
        when(which, self._reset, Columns(state), np.arange(first, first + len(state)), draw, begin)

    def _reset(self, g: State, indices: np.ndarray, draw: bool, begin: bool) -> None:
        if draw:
            g.rewards.clear()
            open_episode(g, indices)
            self._game.rules.draw(g, self._setup)
        if begin:
            self._game.rules.begin(g, self._setup)

    def step(
        self, state: np.ndarray, actions: np.ndarray, where: np.ndarray, check: bool, play: bool
    ) -> int:
        g = Columns(state)
        playing = where & ~g.done
        if check:
            in_range = actions.view(np.uint64) < self._game.actions  # negative ones are huge
            looked_up = actions if in_range.all() else actions * in_range
            illegal = playing & ~(in_range & is_legal(g, looked_up))
            if illegal.any():
                return int(illegal.argmax())
        if play:
            g.rewards.clear()
            when(playing, self._game.rules.play, g, self._setup, actions)
        return -1

    def observe(self, state: np.ndarray, seats: np.ndarray, out: np.ndarray) -> None:
        g, rows = Columns(state), Rows(out)
        self._game.rules.observe(g, self._setup, np.where(seats < 0, g.seat, seats), rows)
        rows.finish()

    def reveal(self, state: np.ndarray, out: np.ndarray) -> None:
        rows = Rows(out)
        self._game.rules.reveal(Columns(state), self._setup, rows)
        rows.finish()

    def mask(self, state: np.ndarray, out: np.ndarray) -> None:
        unpack(state["legal"], out.view(np.uint8))

    def random_actions(self, state: np.ndarray, first: int, out: np.ndarray) -> None:
        words = state.dtype["legal"].shape[0]
        out[:] = random_action(Columns(state), words, np.arange(first, first + len(state)))
