"""Any game as a Pgx environment: pure functions of one game, for `jit` and `vmap`."""

import dataclasses
import functools
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import pgx

from zodiac_env.core.batch import Batch
from zodiac_env.core.game import Game
from zodiac_env.core.traced.kernels import Lanes, TracedKernels, lanes_of, records_of
from zodiac_env.registry import make_game
from zodiac_env.rendering import scene_of, svg
from zodiac_env.support.checks import whole_number
from zodiac_env.support.errors import OptionError
from zodiac_env.support.files import PathLike, write_text
from zodiac_env.support.pickling import Pickled

# So that a call outside `jit` is compiled too, and once for all envs that are equal.
jitted = functools.partial(jax.jit, static_argnums=0)


@jax.tree_util.register_dataclass
@dataclasses.dataclass(frozen=True)
class State(Pickled, pgx.State):
    _record: tuple[jax.Array, ...] = dataclasses.field(repr=False)
    _env: "Env" = dataclasses.field(metadata={"static": True})

    @property
    def env_id(self) -> Any:
        return self._env.id

    def to_svg(self) -> str:
        """One game, or the first of many."""
        return svg(scene_of(self._env.to_batch(self)))

    def save_svg(self, filename: PathLike) -> None:
        write_text(filename, self.to_svg())


class Env(Pickled, pgx.Env):
    """Made by `make`."""

    def __init__(self, game: Game) -> None:
        self.game, self._kernels = game, TracedKernels(game)

    def _data(self) -> dict[str, Any]:
        return {"game": self.game}

    def _restore(self, data: dict[str, Any]) -> None:
        self.game, self._kernels = data["game"], TracedKernels(data["game"])

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Env):
            return NotImplemented
        return self.game.plays_like(other.game) and self.game.signs == other.game.signs

    def __hash__(self) -> int:
        return hash(type(self.game))

    def __repr__(self) -> str:
        return f"<Pgx env of {self.game.name}>"

    @property
    def id(self) -> Any:
        return f"zodiac_{self.game.name}"

    @property
    def version(self) -> str:
        return f"v{self.game.version}"

    @property
    def num_players(self) -> int:
        return self.game.players

    @property
    def num_actions(self) -> int:
        return self.game.actions

    @property
    def observation_shape(self) -> tuple[int, ...]:
        return (self.game.observation.size,)

    def init(self, key: jax.Array) -> State:
        """A new game. All its chance, later deals included, follows from the key."""
        if not isinstance(key, jax.Array | np.ndarray) or (key.ndim == 0 and _is_integer(key)):
            raise OptionError("init takes a key, such as jax.random.key(0), and not a seed")
        return self._init(key)

    def step(self, state: State, action: Any, key: Any = None) -> State:
        """The key is not used."""
        self._check(state, "step")
        return self._step(state, _one_integer("an action", action))

    def observe(self, state: State, player_id: Any = None) -> jax.Array:
        """What a seat sees: by default the one on turn."""
        self._check(state, "observe")
        if isinstance(player_id, int | np.integer):
            whole_number("player_id", player_id, 0, self.num_players - 1)
        seat = state.current_player if player_id is None else _one_integer("player_id", player_id)
        return self._observe(state, seat)

    def from_batch(self, batch: Batch) -> State:
        """Copies of a batch's games, as `vmap` would hold them."""
        if not isinstance(batch, Batch) or not self.game.plays_like(batch.game):
            raise OptionError("from_batch needs a batch of the same game with the same options")
        return self._states(tuple(lanes_of(batch)))

    def to_batch(self, state: State) -> Batch:
        """Copies of the games, in a row however many axes hold them. Not under `jit`."""
        self._check(state)
        return Batch(self.game, records_of(state._record, self.game.dtype), "numba", 1)

    def _check(self, state: State, for_one_game: str = "") -> None:
        if not isinstance(state, State) or not self.game.plays_like(state._env.game):
            raise OptionError("this needs a state of the same game with the same options")
        if for_one_game and np.ndim(state.terminated):
            raise OptionError(f"{for_one_game} takes one game: use jax.vmap(env.{for_one_game})")

    @jitted
    def _init(self, key: jax.Array) -> State:
        words = jax.random.key_data(key).astype(np.int32)
        if words.ndim > 1:
            raise OptionError("init takes one key: use jax.vmap(env.init)")
        # Some generators' keys have four words.
        high, low = words[:2] if len(words) == 2 else jax.random.bits(key, (2,), np.uint32)
        return self._state(self._kernels.begin(low.astype(np.int32), high.astype(np.int32)))

    @jitted
    def _step(self, state: State, action: jax.Array, key: Any = None) -> State:
        # The flags decide, since wrappers set them: `auto_reset` does on a game that is new.
        playing = ~(state.terminated | state.truncated)
        record = self._kernels.step(state._record, action, playing)
        after = self._state(record, state.terminated, state.truncated)
        return after.replace(_step_count=state._step_count + playing.astype(np.int32))

    @jitted
    def _observe(self, state: State, player_id: jax.Array) -> jax.Array:
        """NaN for a seat that there is not, since nothing can be raised under `jit`."""
        seated = (player_id >= 0) & (player_id < self.num_players)
        return jnp.where(seated, self._seen(state._record, player_id), jnp.nan)

    @jitted
    def _states(self, records: Lanes) -> State:
        return jax.vmap(self._state)(records)

    def _state(self, record: Lanes, terminated: Any = False, truncated: Any = False) -> State:
        status = self._kernels.status(record, jnp.logical_or(terminated, truncated))
        truncated = status.truncated | truncated
        terminated = status.done & ~truncated | terminated
        return State(
            current_player=status.seat,
            observation=self._seen(record, status.seat),
            rewards=status.rewards,
            terminated=terminated,
            truncated=truncated,
            legal_action_mask=status.mask,
            _step_count=jnp.zeros_like(status.seat),
            _record=tuple(record),
            _env=self,
        )

    def _seen(self, record: Lanes, seat: jax.Array) -> Any:
        seen: Any = self._kernels.observe(record, seat)
        return self.game.observation.floats(seen)


def _is_integer(value: jax.Array | np.ndarray) -> bool:
    return jnp.issubdtype(value.dtype, np.integer)


def _one_integer(what: str, given: Any) -> jax.Array:
    """As an int32. One that is too large for that becomes -1, and does not wrap round."""
    value: Any = given if isinstance(given, jax.Array) else np.asarray(given)
    if value.ndim or not _is_integer(value):
        raise OptionError(f"{what} must be one integer, not {value.dtype} of shape {value.shape}")
    narrow = value.astype(np.int32)
    return jnp.where(narrow.astype(value.dtype) == value, narrow, -1)


def make(game: str, **options: Any) -> Env:
    """A game, such as "clash". The options are the environment's."""
    return Env(make_game(game, options))
