"""A game's rules as pure JAX functions of one record, which is a sequence of int32 scalars."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np

from zodiac_env.core.batch import Batch
from zodiac_env.core.episode import open_episode
from zodiac_env.core.game import Game
from zodiac_env.core.rule import is_legal
from zodiac_env.core.traced.graph import SIGN, Lane, variable
from zodiac_env.core.traced.program import Program, varying
from zodiac_env.core.traced.record import Record
from zodiac_env.core.traced.rows import Row
from zodiac_env.core.traced.shuffling import mix
from zodiac_env.core.traced.tracer import Tracer
from zodiac_env.core.traced.words import LEAST, MOST, Word, choose, real, truth
from zodiac_env.core.vectorised.columns import constants
from zodiac_env.support.errors import OptionError

Lanes = Sequence[Any]


class Status(NamedTuple):
    seat: jax.Array
    done: jax.Array
    truncated: jax.Array
    rewards: jax.Array
    mask: jax.Array


class TracedKernels:
    """The rules are traced once, here. Each call then only hands their graph to JAX."""

    def __init__(self, game: Game) -> None:
        self._game, self._setup = game, constants(game.setup)
        self._begin, self._step = self._trace_begin(), self._trace_step()
        self._status, self._observe = self._trace_status(), self._trace_observe()

    def begin(self, low: jax.Array, high: jax.Array) -> Lanes:
        """The first game of a batch whose seed has these halves."""
        return varying(self._begin(low, high), [low, high])

    def step(self, record: Lanes, action: jax.Array, playing: jax.Array) -> Lanes:
        """An illegal action ends the game, and loses it for the side that played it."""
        return varying(self._step(action, playing.astype(np.int32), *record), [record[0]])

    def status(self, record: Lanes, stopped: jax.Array) -> Status:
        """As in Pgx, the mask is all true in a game that is done, or has been stopped."""
        seat, done, truncated, mask, *rewards = self._status(stopped.astype(np.int32), *record)
        return Status(seat, done == 1, truncated == 1, jnp.stack(rewards), mask == 1)

    def observe(self, record: Lanes, seat: jax.Array) -> jax.Array:
        return self._observe(seat, *record)[0]

    def _open(self, lanes: Sequence[Lane]) -> tuple[Any, Tracer, Any]:
        g = Record(self._game.dtype, lanes)
        tracer = Tracer(g)
        return g, tracer, tracer.traced(self._setup)

    def _variables(self) -> list[Lane]:
        return [variable() for _ in range(self._game.dtype.itemsize // 4)]

    def _trace_begin(self) -> Program:
        low, high = variable(), variable()
        g, tracer, setup = self._open([0 for _ in self._variables()])
        g.chance = mix(Word(low, high, LEAST, MOST), 0)
        tracer.traced(open_episode)(g, 0)
        tracer.traced(self._game.rules.draw)(g, setup)
        tracer.traced(self._game.rules.begin)(g, setup)
        return Program([low, high], g.lanes())

    def _trace_step(self) -> Program:
        game, given, wanted, lanes = self._game, variable(), variable(), self._variables()
        g, tracer, setup = self._open(lanes)
        g.seat = g.seat.known(0, game.players - 1)
        number = Word(given, 0, SIGN, ~SIGN)
        action, playing = number.known(0, game.actions - 1), truth(wanted) & ~g.done
        legal = (number >= 0) & (number < game.actions) & tracer.traced(is_legal)(g, action)
        for seat in range(len(g.rewards)):
            g.rewards[seat] = 0
        tracer.when(playing & legal, tracer.traced(game.rules.play), g, setup, action)
        tracer.when(playing & ~legal, _forfeit, g, tracer.traced(np.array(game.sides)))
        return Program([given, wanted, *lanes], g.lanes())

    def _trace_status(self) -> Program:
        stopped, lanes, mask = variable(), self._variables(), Row(self._game.actions)
        g = self._open(lanes)[0]
        rewards = [real(g.rewards[seat]).lane for seat in range(self._game.players)]
        for k, bits in enumerate(g.legal):
            mask.put_bits(64 * k, choose(g.done | truth(stopped), -1, bits), 64)
        outputs = [g.seat.lo, g.done.lo, g.truncated.lo, mask.finish(), *rewards]
        return Program([stopped, *lanes], outputs)

    def _trace_observe(self) -> Program:
        game, seat, lanes = self._game, variable(), self._variables()
        g, tracer, setup = self._open(lanes)
        g.seat, row = g.seat.known(0, game.players - 1), Row(game.observation.size)
        tracer.traced(game.rules.observe)(g, setup, Word(seat, 0, 0, game.players - 1), row)
        return Program([seat, *lanes], [row.finish()])


def _forfeit(g: Any, sides: np.ndarray) -> None:
    """Each seat of the side on turn pays 1, and the others share that."""
    lost = [sides[g.seat] == side for side in sides]
    for seat, loses in enumerate(lost):
        g.rewards[seat] = choose(loses, -1.0, sum(lost) / (len(lost) - sum(lost)))
    g.done = True
    for word in range(len(g.legal)):
        g.legal[word] = 0


def lanes_of(batch: Batch) -> np.ndarray:
    """(lanes, n): a batch's records."""
    if batch._scripts is not None and any(script is not None for script in batch._scripts):
        raise OptionError("a batch that was given deals for later rounds cannot go into JAX")
    return batch.copied().view(np.int32).reshape(len(batch), -1).T


def records_of(lanes: Lanes, dtype: np.dtype) -> np.ndarray:
    """(n,) records, from lanes of any one shape."""
    return np.stack(jax.device_get(list(lanes)), axis=-1).ravel().view(dtype)
