"""One learner's seat in each game of a batch, against opponents that play inside `step`."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from zodiac_env.agents.base import Agent
from zodiac_env.agents.loading import load_agent
from zodiac_env.core.batch import Batch
from zodiac_env.core.chance import below, mix, root_key
from zodiac_env.core.episode import AGENTS, SEATING
from zodiac_env.core.game import Game
from zodiac_env.core.signs import SIGNS, sign_name, sign_names
from zodiac_env.core.starts import Starts, read_starts
from zodiac_env.envs.viewer import Viewer
from zodiac_env.registry import make_game
from zodiac_env.support.arguments import options_by_game
from zodiac_env.support.checks import items, shown, whole_number
from zodiac_env.support.errors import OptionError
from zodiac_env.support.pickling import Pickled

SEAT_OPTIONS = ("sign", "opponent", "opponent_signs", "seat", "backend", "starts")
MAX_RESTARTS = 100


class Seats(Pickled):
    """Between calls, every game has the learner on turn or is finished.

    The learner's seat is drawn for each game unless `seat` fixes it, and the rules then decide who
    starts. One opponent, drawn for each game, plays all the other seats.
    """

    def __init__(
        self,
        game: Game,
        games: int,
        sign: str | None = None,
        opponent: Any = "greedy",
        opponent_signs: Sequence[str] | str | None = None,
        seat: int | None = None,
        backend: str = "numba",
        starts: Starts | None = None,
    ) -> None:
        self.game = game
        self.sign = None if sign is None else sign_name(sign)
        listed = [opponent_signs] if isinstance(opponent_signs, str) else opponent_signs
        self._opponent_signs = None if listed is None else sign_names("opponent_signs", listed)
        if listed is not None and (game.signs or starts is not None):
            raise OptionError(
                f"give {'signs' if game.signs else 'starts'} or opponent_signs, not both"
            )
        self._fixed_seat = None if seat is None else whole_number("seat", seat, 0, game.players - 1)
        self._open_seats = self._seats_for_learner(game.signs)
        self.batch = Batch.create(
            game, games, None, backend, 1, read_starts(game, starts, self.sign)
        )
        self.seat = np.zeros(games, np.int64)  # the learner's
        self.partner: Agent | None = None  # plays the learner's side's other seats, if set
        self.viewer = Viewer()  # with a mode, it is shown every step of the first game
        self.opponents: list[Agent] = []  # those of unfinished games, then those to draw from
        self.facing = np.zeros(games, np.int64)  # indices into `opponents`
        self._rows = np.arange(games)
        self._keys = mix(root_key(None), self._rows)
        self._replies = np.zeros(games, np.int64)  # the other seats' steps in this episode
        self._unpaid = np.zeros(games, np.float32)
        self.set_opponent(opponent)

    def _seats_for_learner(self, signs: Sequence[str] | None) -> np.ndarray:
        seats = range(self.game.players) if self._fixed_seat is None else [self._fixed_seat]
        fitting = [s for s in seats if not (signs and self.sign) or signs[s] == self.sign]
        if not fitting:
            raise OptionError(f"the learner's seat cannot have sign {self.sign} with signs={signs}")
        return np.array(fitting)

    def set_opponent(
        self, agents: Any, weights: Sequence[float] | None = None, which: np.ndarray | None = None
    ) -> None:
        """One agent or several, drawn by weight, for all games or the selected ones.

        Games in progress keep their opponents.
        """
        listed = list(agents) if isinstance(agents, list | tuple) else [agents]
        loaded = [load_agent(agent) for agent in listed]
        bounds = _cumulative(weights, len(loaded))
        for agent in loaded:
            agent.check(self.game)
        if which is not None:
            loaded, bounds = self._draw_by_game(loaded, bounds, which)
        self._signs = np.array([self._signs_for(agent) for agent in loaded])  # (agents, 12) bool
        kept: list[Agent] = []
        if self.opponents:
            in_use, self.facing = np.unique(self.facing, return_inverse=True)
            kept = [self.opponents[index] for index in in_use]
        self.opponents, self._first_drawn, self._bounds = kept + loaded, len(kept), bounds

    def _draw_by_game(
        self, agents: list[Agent], bounds: np.ndarray, which: np.ndarray
    ) -> tuple[list[Agent], np.ndarray]:
        """All that any game draws from once the selected games have these, and bounds by game."""
        before = np.diff(self._bounds, prepend=0, append=1) * ~which[:, None]
        still_drawn = before.any(axis=0).nonzero()[0]
        added = np.diff(bounds, prepend=0, append=1) * which[:, None]
        totals = np.hstack([before[:, still_drawn], added]).cumsum(axis=1)
        earlier = [self.opponents[self._first_drawn + index] for index in still_drawn]
        return earlier + agents, totals[:, :-1] / totals[:, -1:]

    def _signs_for(self, agent: Agent) -> list[bool]:
        game, playable = self.game, agent.signs(self.game)
        wanted = SIGNS if self._opponent_signs is None else self._opponent_signs
        signs = [sign for sign in wanted if sign in playable]
        rivals = set(signs) - {self.sign} if game.distinct_signs else signs
        needed = game.players - bool(self.sign) if game.distinct_signs else 1
        if not game.signs and len(rivals) < needed:
            raise OptionError(
                f"the other seats need {needed} sign(s) that opponent {agent.name} plays and "
                f"opponent_signs allows, but there are {len(rivals)}"
            )
        return [sign in signs for sign in SIGNS]

    def reset(self, which: Any = None, seed: int | None = None, options: Any = None) -> None:
        """Start the selected games, and play the opponents up to the learner's first turn."""
        which = np.ones(len(self.batch), bool) if which is None else which
        options = None if options is None else self._by_game(options, which)
        for _ in range(MAX_RESTARTS):
            self._start(which, seed, options)
            self._unpaid[which] = self._replies[which] = 0
            if self.viewer.mode and which[0]:
                self.viewer.after_reset(self.batch, int(self.seat[0]))
            self._unpaid += self._play_opponents()
            which, seed = which & self.batch.done, None
            if not which.any():
                return
        raise OptionError("with these options the game ends before the learner's first turn")

    def _by_game(self, options: Any, which: np.ndarray) -> list[Any]:
        """Reset's options for every game. Signs must leave the learner its own."""
        by_game = np.full(len(which), None, object)
        by_game[which] = options_by_game(options, which, self.game.start_options)
        for given in by_game[which]:
            if "signs" in given:
                self._seats_for_learner([SIGNS[i] for i in self.game.read_signs(given["signs"])])
        return by_game.tolist()

    def _start(self, which: np.ndarray, seed: int | None, options: Any) -> None:
        rows = which.nonzero()[0]
        keys = mix(self._keys[rows] if seed is None else mix(root_key(seed), rows), SEATING)
        seats = self._open_seats[below(keys, 0, len(self._open_seats))]
        bounds = self._bounds[rows] if self._bounds.ndim == 2 else self._bounds
        drawn = (bounds <= below(keys, 1, 2**30)[:, None] / 2**30).sum(axis=1)
        signs = None
        if not self.game.signs and (self.sign or not self._signs.all()):
            signs = np.zeros((len(which), self.game.players), np.int8)
            signs[rows] = self._draw_signs(keys, seats, self._signs[drawn])
        self.batch.reset_from(which, seed, options, signs)
        if self.sign and (
            options or self.batch.starts is not None
        ):  # they may have brought signs of their own
            own = self.batch.signs[rows] == SIGNS.index(self.sign)
            moved = own.any(axis=1) & ~own[np.arange(len(rows)), seats]
            seats = np.where(moved, own.argmax(axis=1), seats)
        self._keys[rows], self.seat[rows] = keys, seats
        self.facing[rows] = self._first_drawn + drawn

    def _draw_signs(self, keys: np.ndarray, seats: np.ndarray, allowed: np.ndarray) -> np.ndarray:
        rows, players = np.arange(len(keys)), self.game.players
        signs = np.empty((len(keys), players), np.int8)
        for place in range(players):
            if place == 0:
                drawn = below(keys, 2, 12) if self.sign is None else SIGNS.index(self.sign)
            else:
                ranks = allowed.cumsum(axis=1)
                drawn = (ranks > below(keys, 2 + place, ranks[:, -1])[:, None]).argmax(axis=1)
            signs[rows, (seats + place) % players] = drawn
            if self.game.distinct_signs:
                allowed[rows, drawn] = False
        return signs

    def step(self, actions: Any, where: Any = None) -> np.ndarray:
        """Play the learner's actions and the replies. Returns what the learner earned in all."""
        rewards = self._play(actions, where) + self._play_opponents()
        paid = slice(None) if where is None else where
        rewards[paid] += self._unpaid[paid]
        self._unpaid[paid] = 0
        return rewards

    def _play(self, actions: Any, where: Any) -> np.ndarray:
        """One step of the batch, and what it paid the learner."""
        first_playing = not self.batch.live.done[0]
        self.batch.step(actions, where)
        if self.viewer.mode and first_playing and (where is None or where[0]):
            self.viewer.after_step(self.batch, int(actions[0]), int(self.seat[0]))
        return self.batch.live.rewards[self._rows, self.seat]

    def _play_opponents(self) -> np.ndarray:
        batch, sides = self.batch, np.array(self.game.sides)
        rewards = np.zeros(len(batch), np.float32)
        while (waiting := (batch.seat != self.seat) & ~batch.done).any():
            actions, rivals = np.zeros(len(batch), np.int64), waiting
            if self.partner:
                rivals = waiting & (sides[batch.seat] != sides[self.seat])
                self._choose(self.partner, waiting & ~rivals, actions)
            for index in np.bincount(self.facing[rivals]).nonzero()[0]:
                self._choose(self.opponents[index], rivals & (self.facing == index), actions)
            self._replies += waiting
            rewards += self._play(actions, waiting)
        return rewards

    def _choose(self, agent: Agent, where: np.ndarray, actions: np.ndarray) -> None:
        """Each game brings its own keys, so that it does not depend on the rest of the batch."""
        rows = where.nonzero()[0]
        if len(rows):
            keys = mix(self._keys[rows] + AGENTS, self._replies[rows])
            actions[rows] = agent.choose(self.batch, rows, keys)

    def observations(self, rows: np.ndarray | None = None) -> np.ndarray:
        """(n, size) float32: the learner's own view, also of a finished game."""
        seen = self.batch.observe(self.seat)
        return self.game.observation.floats(seen if rows is None else seen[rows])

    def masks(self) -> np.ndarray:
        return self.batch.action_mask()

    def render(self, rows: Iterable[int]) -> list[Any]:
        """These games as the learner sees them. A window shows only the first of all."""
        if self.viewer.mode in ("ansi", "rgb_array"):
            return [self.viewer.render(self.batch.take([i]), int(self.seat[i])) for i in rows]
        self.viewer.render(self.batch, int(self.seat[0]))
        return [None for _ in rows]


def make_seats(game: str, n: int, render_mode: Any, options: dict[str, Any], *own: str) -> Seats:
    """From an environment's keywords. `own` are its others, which a misspelt one may have meant."""
    seating = {key: options.pop(key) for key in SEAT_OPTIONS if key in options}
    seats = Seats(make_game(game, options, *own, "render_mode", *SEAT_OPTIONS), n, **seating)
    seats.viewer = Viewer(render_mode)
    return seats


def _cumulative(weights: Sequence[float] | None, count: int) -> np.ndarray:
    if not count:
        raise OptionError("at least one opponent is needed")
    try:
        shares = np.ones(count) if weights is None else np.array(items("weights", weights), float)
    except (ValueError, TypeError):
        shares = np.zeros(0)
    if shares.shape != (count,) or not (shares >= 0).all() or not 0 < shares.sum() < np.inf:
        raise OptionError(f"weights must be {count} numbers from 0 up, not {shown(weights)}")
    return (shares.cumsum() / shares.sum())[:-1]
