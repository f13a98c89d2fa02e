"""The NumPy back end: each rule runs over all the games at once."""

import numpy as np

from zodiac_env.core.columns import Games
from zodiac_env.core.episode import open_episode, random_action
from zodiac_env.core.game import Game
from zodiac_env.core.rows import Rows, unpack
from zodiac_env.core.rule import Setup, State, is_legal, when

# Once it has freed a block this large, glibc stops handing freed memory back to the system. Without
# that, every step's temporaries would be faulted in afresh, at a quarter of the step's time.
np.empty(16 << 20, np.uint8)


def constants(setup: np.ndarray) -> Setup:
    """A setup record whose fields are attributes, as they are in compiled code."""
    return _Constants(setup)


class _Constants:
    def __init__(self, setup: np.ndarray) -> None:
        for name in setup.dtype.names or ():
            value = setup[name][0]
            setattr(self, name, value if value.ndim else value.item())


class NumpyKernels:
    """The same calls as the compiled kernels, over a stretch of games that begins at `first`."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._setup = constants(game.setup)

    def reset(
        self, state: np.ndarray, first: int, which: np.ndarray, draw: bool, begin: bool
    ) -> None:
        when(which, self._reset, Games(state), np.arange(first, first + len(state)), draw, begin)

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
        g = Games(state)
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
        g, rows = Games(state), Rows(out)
        self._game.rules.observe(g, self._setup, np.where(seats < 0, g.seat, seats), rows)
        rows.finish()

    def reveal(self, state: np.ndarray, out: np.ndarray) -> None:
        rows = Rows(out)
        self._game.rules.reveal(Games(state), self._setup, rows)
        rows.finish()

    def mask(self, state: np.ndarray, out: np.ndarray) -> None:
        unpack(state["legal"], out.view(np.uint8))

    def random_actions(self, state: np.ndarray, first: int, out: np.ndarray) -> None:
        words = state.dtype["legal"].shape[0]
        out[:] = random_action(Games(state), words, np.arange(first, first + len(state)))
