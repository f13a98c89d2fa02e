"""The statistics of SB3's `VecNormalize`, from the wrapper or from its file, which is not run."""

import io
import pickle
import re
import warnings
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from zodiac_env.support.errors import ParseError
from zodiac_env.support.files import PathLike, exists, read_bytes

MAX_BYTES = 2**27  # the file includes the last observation of every env


class Statistics(NamedTuple):
    mean: np.ndarray
    deviation: np.ndarray
    limit: float

    @classmethod
    def of(cls, wrapper: Any) -> "Statistics | None":
        """None if it normalises only rewards."""
        if not wrapper.norm_obs:
            return None
        mean, variance = np.asarray(wrapper.obs_rms.mean), np.asarray(wrapper.obs_rms.var)
        return cls(mean, np.sqrt(variance + wrapper.epsilon), float(wrapper.clip_obs))

    def applied(self, observations: np.ndarray) -> np.ndarray:
        scaled = (observations - self.mean) / self.deviation
        return scaled.clip(-self.limit, self.limit).astype(np.float32)


def saved_statistics(model: PathLike, shape: tuple[int, ...]) -> Statistics | None:
    """From the file beside a model that was trained with them. It warns if there is none."""
    path = Path(model)
    own = path.with_suffix(".vecnormalize.pkl")
    checkpoints = re.sub(r"_(\d+_steps)$", r"_vecnormalize_\1", path.stem)  # `CheckpointCallback`'s
    for file in [own, path.with_name(f"{checkpoints}.pkl")][: 1 + (checkpoints != path.stem)]:
        if exists(file):
            return _read(file, shape)
    warnings.warn(
        f"{model} was trained under VecNormalize, and plays other moves without its statistics: "
        f"save them beside it with model.get_vec_normalize_env().save({str(own)!r}), "
        "or pass the model itself",
        stacklevel=2,
    )
    return None


def _read(file: Path, shape: tuple[int, ...]) -> Statistics | None:
    data = read_bytes(file, "VecNormalize file", MAX_BYTES)
    try:
        with np.errstate(all="raise"):
            statistics = Statistics.of(_InertUnpickler(io.BytesIO(data)).load())
    except Exception:  # a damaged pickle can raise anything
        raise ParseError(f"{file} is damaged or was not saved by VecNormalize") from None
    if statistics:
        mean, deviation, limit = statistics
        if not (mean.shape == deviation.shape == shape):
            raise ParseError(f"{file} is for observations of shape {mean.shape}, not {shape}")
        if not (np.isfinite(mean).all() and (deviation > 0).all() and limit > 0):
            raise ParseError(f"{file} is damaged: its statistics are not finite")
    return statistics


class _Inert:
    """Stands in for every class and function that a pickle names, and only keeps what it gets."""

    parts: tuple[Any, ...] = ()

    def __init__(self, *arguments: Any) -> None:
        self.parts = arguments

    def __setstate__(self, state: Any) -> None:
        if isinstance(state, dict):
            vars(self).update(state)
        elif isinstance(state, tuple):
            self.parts += state

    def __array__(self, dtype: Any = None, copy: Any = None) -> np.ndarray:
        """An array's pickle holds its dtype, and its data as the last of its byte strings."""
        [kind] = [part.parts[0] for part in self.parts if isinstance(part, _Inert)]
        data = [part for part in self.parts if isinstance(part, bytes | bytearray)][-1]
        return np.frombuffer(data, {"f4": "<f4", "f8": "<f8"}[kind])


class _InertUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        return type("Inert", (_Inert,), {})  # a class of its own, in case the pickle changes it
