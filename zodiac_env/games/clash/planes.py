"""Clash's observation in the shape that a convolutional network takes."""

from typing import Any

from zodiac_env.games.clash.observation import OBSERVATION, PLANES
from zodiac_env.support.errors import OptionError

__all__ = ["as_planes"]

ROWS, COLUMNS = 5, 6


def as_planes(observations: Any) -> tuple[Any, Any]:
    """Split (..., size) observations into (..., 14, 5, 6) planes and the (..., 80) other numbers.

    It takes bytes or floats from NumPy, torch or JAX. Rows run from the rim to the sun. Each column
    is a line, and the last column lies beside the first.
    """
    shape = tuple(getattr(observations, "shape", ()))
    if shape[-1:] != (OBSERVATION.size,):
        raise OptionError(f"Clash's observations have shape (..., {OBSERVATION.size}), not {shape}")
    end = OBSERVATION.slices[PLANES[-1]].stop
    planes = observations[..., :end].reshape(*shape[:-1], len(PLANES), ROWS, COLUMNS)
    return planes, observations[..., end:]
