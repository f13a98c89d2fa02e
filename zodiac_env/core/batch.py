"""Many games of one kind, stepped together."""

import contextlib
import os
import time
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from zodiac_env.core.chance import below, root_key
from zodiac_env.core.game import Game
from zodiac_env.core.vectorised.kernels import NumpyKernels
from zodiac_env.core.vectorised.slices import SlicedKernels
from zodiac_env.support import arguments
from zodiac_env.support.checks import one_of, shown, whole_number
from zodiac_env.support.errors import IllegalActionError, OptionError, ParseError, ZodiacError
from zodiac_env.support.pickling import Pickled

BACKENDS = ("numba", "numpy")
MAX_GAMES = 2**24
MAX_THREADS = 256
CORES = max(2, os.cpu_count() or 2)  # read once, as a search makes a batch at each call
MAX_TEXT = 10_000
NUMPY_SLICE = 16384  # keeps NumPy's temporaries small and in the processor's cache
GAMES_A_THREAD = 128  # at least; fewer are quicker to play than to hand over
ON_TURN = -1
START = -5  # a label under an episode's key, after those of `core.episode`
INT64, BOOL, UINT8, INT8 = (np.dtype(kind) for kind in (np.int64, np.bool_, np.uint8, np.int8))


def compiled_kernels(game: Game, games: int, threads: int) -> Any:
    threads = min(threads, games // GAMES_A_THREAD, CORES)
    if threads > 1:
        from zodiac_env.core.compiled.threads.sharing import ThreadedKernels

        return ThreadedKernels(game, games, threads)
    from zodiac_env.core.compiled.kernels import NumbaKernels

    return NumbaKernels(game, games)


def numpy_kernels(game: Game, games: int, threads: int) -> Any:
    slices = max(min(threads, games // GAMES_A_THREAD), -(-games // NUMPY_SLICE))
    kernels = NumpyKernels(game)
    return SlicedKernels(kernels, games, slices, threads) if slices > 1 else kernels


class Live(NamedTuple):
    """Views that change as the games go on, for loops that cannot afford a copy at each step."""

    seat: np.ndarray
    done: np.ndarray
    rewards: np.ndarray


class Batch(Pickled):
    """Made by `zodiac_env.make_batch`. Every array that it returns is the caller's to keep.

    `of`, `raw`, `raw_game`, `copied`, `live`, `starts`, `refusal` and `reset_from` are not public.
    """

    def __init__(
        self,
        game: Game,
        state: np.ndarray,
        backend: str,
        threads: int,
        starts: np.ndarray | None = None,
    ) -> None:
        self.game, self.raw, self.backend, self.threads = game, state, backend, threads
        self.starts = starts  # the states that a reset draws from, unless it is given options
        self._scripts: np.ndarray | None = None  # (n,) objects: given deals for later rounds
        self._bind()

    def _bind(self) -> None:
        game, backend, threads = self.game, self.backend, self.threads
        # (n,) records. Kernels write to them unchecked, and Ray unpickles arrays as read-only.
        state = self.raw = np.require(self.raw, game.dtype, ("C", "ALIGNED", "WRITEABLE"))
        games = self._games = len(state)
        self._shape = (games,)
        self._observation_shape = (games, game.observation.size)
        self._mask_shape = (games, game.actions)
        self._all = np.ones(games, np.bool_)
        self._on_turn = np.full(games, ON_TURN, np.int8)
        self.live = Live(state["seat"], state["done"], state["rewards"][:, : game.players])
        kernels = compiled_kernels if backend == "numba" else numpy_kernels
        self._kernels = kernels(game, games, threads)
        self._changing = False  # a flag is enough under the GIL, and a lock would cost time
        self._threaded = backend == "numba" and min(threads, games // GAMES_A_THREAD) > 1

    @classmethod
    def create(
        cls,
        game: Game,
        games: int,
        seed: int | None,
        backend: str = "numba",
        threads: int = 1,
        starts: np.ndarray | None = None,
    ) -> "Batch":
        state = np.zeros(whole_number("the number of games", games, 1, MAX_GAMES), game.dtype)
        state["chance"] = root_key(seed)
        threads = whole_number("threads", threads, 1, MAX_THREADS)
        batch = cls(game, state, one_of("backend", backend, BACKENDS), threads, starts)
        batch.reset()
        return batch

    @classmethod
    def of(cls, game: Game, g: np.void, backend: str = "numpy") -> "Batch":
        """A batch of one, with a copy of this record."""
        return cls(game, np.array([g]), backend, 1)

    def __len__(self) -> int:
        return self._games

    def __repr__(self) -> str:
        return f"<Batch of {self._games} {self.game.name} games on {self.backend}>"

    def _data(self) -> dict[str, Any]:
        kept = {
            key: vars(self)[key] for key in ("game", "backend", "threads", "starts", "_scripts")
        }
        return kept | {"raw": self.copied()}

    def _restore(self, data: dict[str, Any]) -> None:
        super()._restore(data)
        self._bind()

    @property
    def players(self) -> int:
        return self.game.players

    @property
    def seat(self) -> np.ndarray:
        """(n,) int64: the seat on turn."""
        return self.live.seat.astype(INT64)

    @property
    def done(self) -> np.ndarray:
        """(n,) bool: finished, by a result or by truncation."""
        if not self._threaded:
            return self.live.done.copy()
        out = np.empty(self._shape, BOOL)
        self._kernels.done(self.raw, out)  # each game stays in its own thread's cache
        return out

    @property
    def truncated(self) -> np.ndarray:
        """(n,) bool: stopped by the turn limit."""
        return self.raw["truncated"].copy()

    @property
    def rewards(self) -> np.ndarray:
        """(n, players) float32: what the last step paid."""
        return self.live.rewards.copy()

    @property
    def outcomes(self) -> np.ndarray:
        """(n, players) float32: who won, from -1 to 1, whatever the game pays. 0 until it ends."""
        return self.game.outcomes(self.raw)

    @property
    def signs(self) -> np.ndarray:
        """(n, players) int64: indices into `zodiac_env.SIGNS`, or -1 in a game without signs."""
        return self.raw["signs"][:, : self.players].astype(INT64)

    @property
    def scores(self) -> np.ndarray:
        """(n, players) float64: points so far, or zeros in a game without points."""
        return self.game.scores(self.raw)

    @property
    def observation_slices(self) -> dict[str, slice]:
        return dict(self.game.observation.slices)

    def observe(self, seat: Any = None, out: np.ndarray | None = None) -> np.ndarray:
        """(n, size) uint8: the view of `seat`, of a seat for each game, or of the seat on turn."""
        if out is None:
            out = np.empty(self._observation_shape, UINT8)
        else:
            arguments.check_out(out, self._observation_shape, (UINT8,))
        self._kernels.observe(self.raw, self._on_turn if seat is None else self._seats(seat), out)
        return out

    def action_mask(self, out: np.ndarray | None = None) -> np.ndarray:
        """(n, actions) bool: the legal actions of the seat on turn; none in a finished game."""
        if out is None:
            out = np.empty(self._mask_shape, BOOL)
        else:
            arguments.check_out(out, self._mask_shape, (BOOL, INT8, UINT8))
        self._kernels.mask(self.raw, out)
        return out

    def action_features(self) -> dict[str, np.ndarray]:
        """The inputs of a network that scores each legal action, for the seats on turn.

        `context` is (n, c), `features` (n, k, f) and `actions` (n, k), where k is the most legal
        actions in any game. A game that has fewer repeats its last.
        """
        from zodiac_env.core.compiled.features import action_features

        if not self.game.action_features:
            raise OptionError(f"{self.game.name} has no features by action: use observe")
        return action_features(type(self.game), self.game.observation.floats(self.observe()))

    def state(self) -> np.ndarray:
        """(n, size) uint8: the full view, hidden cards included, for critics."""
        out = np.empty((self._games, self.game.full_view.size), UINT8)
        numpy_kernels(self.game, self._games, 1).reveal(self.raw, out)
        return out

    def random_actions(self) -> np.ndarray:
        """(n,) int64: uniform over each game's legal actions, and 0 in a finished game."""
        out = np.empty(self._shape, INT64)
        self._kernels.random_actions(self.raw, 0, out)
        return out

    def uses_power(self, actions: Any) -> np.ndarray:
        """(n,) bool: whether each action is legal now, and only by the power of its seat's sign."""
        actions = arguments.actions_array(actions, self._games)
        known = np.where((actions >= 0) & (actions < self.game.actions), actions, 0)
        legal = self.action_mask()[np.arange(self._games), known] & (known == actions)
        return self.game.uses_power(self.raw, known) & legal

    def step(self, actions: Any, where: Any = None) -> None:
        """Play an action in each unfinished, selected game. An illegal one changes no game."""
        if not (
            type(actions) is np.ndarray
            and actions.dtype is INT64
            and actions.shape == self._shape
            and actions.flags.carray
        ):
            actions = arguments.actions_array(actions, self._games)
        where = self._all if where is None else arguments.selection("where", where, self._games)
        if self._changing:
            raise _in_use()
        self._changing = True
        try:
            rounds = None if self._scripts is None else self.raw["round"].copy()
            illegal = self._kernels.step(self.raw, actions, where, True, True)
            if illegal >= 0:
                raise self.refusal(illegal, int(actions[illegal]))
            if self._scripts is not None:
                for row in np.flatnonzero(self.raw["round"] != rounds):
                    if self._scripts[row] is not None:
                        self.game.follow_script(self.raw[row : row + 1], self._scripts[row])
        finally:
            self._changing = False

    def reset(self, which: Any = None, seed: int | None = None, options: Any = None) -> None:
        """Start the selected games afresh. `options` may be one dict, or a dict for each game."""
        if which is None:
            which = self._all
        elif not (
            type(which) is np.ndarray
            and which.dtype is BOOL
            and which.shape == self._shape
            and which.flags.carray
        ):
            which = arguments.selection("the games to reset", which, self._games)
        if not (options is seed is self._scripts is self.starts is None):
            return self.reset_from(which, seed, options)
        if self._changing:
            raise _in_use()
        self._changing = True
        try:
            self._kernels.reset(self.raw, 0, which, True, True)
        finally:
            self._changing = False
        return None

    def take(self, indices: Any) -> "Batch":
        """A new batch with copies of these games."""
        rows = arguments.indices_array(indices, self._games)
        whole_number("the number of games taken", len(rows), 1, MAX_GAMES)
        taken = Batch(self.game, self.copied(rows), self.backend, self.threads, self.starts)
        if self._scripts is not None:
            taken._scripts = self._scripts[rows]
        return taken

    def put(self, indices: Any, other: "Batch") -> None:
        """Replace these games by copies of the games of `other`."""
        rows = arguments.indices_array(indices, self._games)
        if not isinstance(other, Batch) or not self.game.plays_like(other.game):
            raise OptionError("put needs a batch of the same game with the same options")
        if len(other) != len(rows):
            raise OptionError(f"put was given {len(rows)} indices for {len(other)} games")
        states = other.copied()
        with self._alone():
            self.raw.put(rows, states)
        if other._scripts is not None or self._scripts is not None:
            self._own_scripts()[rows] = other._own_scripts()

    def determinize(self, seat: Any = None, seed: int | None = None) -> "Batch":
        """A copy in which all that `seat` cannot know is drawn afresh, to fit what it has seen."""
        seats = self._on_turn if seat is None else self._seats(seat)
        state = self.copied()
        compiled_kernels(self.game, self._games, 1).determinize(state, seats, root_key(seed))
        return Batch(self.game, state, self.backend, self.threads)

    def position(self, index: int = 0) -> str:
        """One game's position as a line of text, hidden cards included."""
        return self.game.write_position(self.raw_game(index))

    def action_to_string(self, action: int, index: int = 0) -> str:
        action = arguments.one_action(action, self.game.actions)
        return self.game.action_to_string(self.raw_game(index), action)

    def string_to_action(self, text: str, index: int = 0) -> int:
        return self.game.string_to_action(self.raw_game(index), _line("an action", text))

    def raw_game(self, index: int) -> np.void:
        return self.raw[whole_number("the game's index", index, 0, self._games - 1)]

    def copied(self, rows: np.ndarray | None = None) -> np.ndarray:
        """Of `raw`, and never of a game that another thread has half played."""
        with self._alone(waiting=True):
            return self.raw.copy() if rows is None else self.raw.take(rows)

    @contextlib.contextmanager
    def _alone(self, waiting: bool = False) -> Iterator[None]:
        """`step` and `reset` do the same inline."""
        while self._changing:
            if not waiting:
                raise _in_use()
            time.sleep(0)
        self._changing = True
        try:
            yield
        finally:
            self._changing = False

    def _seats(self, seat: Any) -> np.ndarray:
        return arguments.seats_array(seat, self._games, self.players)

    def _own_scripts(self) -> np.ndarray:
        if self._scripts is None:
            self._scripts = np.full(self._games, None, object)
        return self._scripts

    def refusal(self, index: int, action: int) -> IllegalActionError:
        place = f"game {index}: " if self._games > 1 else ""
        try:
            text = self.action_to_string(action, index)
        except IllegalActionError as error:
            return IllegalActionError(f"{place}{error}")
        seat = self.live.seat[index]
        return IllegalActionError(f"{place}action {action} ({text}) is not legal for seat {seat}")

    def reset_from(
        self, which: np.ndarray, seed: int | None, options: Any, signs: np.ndarray | None = None
    ) -> None:
        """Reset with options, or with (n, players) signs. It works on a copy until all is read."""
        keys = self.game.start_options
        by_game = [] if options is None else arguments.options_by_game(options, which, keys)
        with self._alone():
            state = self.raw.copy() if by_game else self.raw
            if seed is not None:
                state["chance"][which] = root_key(seed)
            self._kernels.reset(state, 0, which, True, False)
            if signs is not None:
                state["signs"][which, : self.players] = signs[which]
            to_begin, as_drawn, scripts = which.copy(), which.copy(), {}
            for row, given in zip(np.flatnonzero(which), by_game, strict=False):
                to_begin[row], as_drawn[row] = "position" not in given, not given
                if (script := _arrange(self.game, state[row : row + 1], given)) is not None:
                    scripts[row] = script
            self._kernels.reset(state, 0, to_begin, False, True)
            if self.starts is not None:
                keys = state["chance"][as_drawn]
                state[as_drawn] = started(self.starts, below(keys, START, len(self.starts)), keys)
            if by_game:
                self.raw[:] = state
            if self._scripts is not None:
                self._scripts[which] = None
            for row, script in scripts.items():
                self._own_scripts()[row] = script


def started(starts: np.ndarray, indices: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """Copies of these starts, each with its own key for what chance has still to do."""
    states = starts.take(indices)
    states["chance"] = keys
    return states


def _arrange(game: Game, row: np.ndarray, options: dict[str, Any]) -> Any:
    """Apply one game's reset options. Returns its script for later rounds, if it has one."""
    if "signs" in options and "position" not in options:  # which has signs of its own
        row["signs"][0, : game.players] = game.read_signs(options.pop("signs"))
    if len(options) > 1:
        raise OptionError(f"reset takes only one of {' and '.join(options)}")
    if "position" in options:
        return game.read_position(row, _line("a position", options["position"]))
    return game.arrange(row[0], options) if options else None


def _in_use() -> ZodiacError:
    return ZodiacError("another thread is using this batch: give each thread its own, or a lock")


def _line(what: str, text: object) -> str:
    if not isinstance(text, str) or len(text) > MAX_TEXT:
        raise ParseError(f"{what} must be a line of text, not {shown(text)}")
    return text
