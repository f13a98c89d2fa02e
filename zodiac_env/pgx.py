"""The games inside JAX, as Pgx's environments."""

from zodiac_env.support.errors import import_extra

import_extra("pgx", "jax")

from zodiac_env.envs.pgx import Env, State, make  # noqa: E402

__all__ = ["Env", "State", "make"]
