"""The statistics of SB3's `VecNormalize`, from the wrapper or from its file, which is not run."""

import io
import pickle
import re
from pathlib import Path
from typing import Any

import numpy as np

from zodiac_env.support.errors import ParseError
from zodiac_env.support.files import PathLike, exists, read_bytes

MAX_BYTES = 2**27  # the file includes the last observation of every env


def statistics_of(wrapper: Any) -> dict[str, Any]:
    """How to scale observations for the network, and its values back into rewards."""
    known: dict[str, Any] = {"mean": 0.0, "deviation": 1.0, "limit": 1e30, "values": 1.0}
    if wrapper.norm_obs:
        mean, variance = np.asarray(wrapper.obs_rms.mean), np.asarray(wrapper.obs_rms.var)
        deviation = np.sqrt(variance + wrapper.epsilon)
        known |= {"mean": mean.copy(), "deviation": deviation, "limit": float(wrapper.clip_obs)}
    if wrapper.norm_reward:
        known["values"] = np.sqrt(np.asarray(wrapper.ret_rms.var) + wrapper.epsilon).item()
    return known


def saved_statistics(model: PathLike, shape: tuple[int, ...]) -> dict[str, Any]:
    """From the file beside a model that was trained with them."""
    path = Path(model)
    own = path.with_suffix(".vecnormalize.pkl")
    checkpoints = re.sub(r"_(\d+_steps)$", r"_vecnormalize_\1", path.stem)  # `CheckpointCallback`'s
    for file in [own, path.with_name(f"{checkpoints}.pkl")][: 1 + (checkpoints != path.stem)]:
        if exists(file):
            return _read(file, shape)
    raise ParseError(
        f"{model} was trained under VecNormalize, and would play other moves without its "
        f"statistics: save them beside it with model.get_vec_normalize_env().save({str(own)!r}), "
        "or pass the model itself"
    )


def _read(file: Path, shape: tuple[int, ...]) -> dict[str, Any]:
    data = read_bytes(file, "VecNormalize file", MAX_BYTES)
    try:
        with np.errstate(all="raise"):
            known = statistics_of(_InertUnpickler(io.BytesIO(data)).load())
    except Exception:  # a damaged pickle can raise anything
        raise ParseError(f"{file} is damaged or was not saved by VecNormalize") from None
    if not (found := np.shape(known["mean"])) == np.shape(known["deviation"]) in ((), shape):
        raise ParseError(f"{file} is for observations of shape {found}, not {shape}")
    scales = np.append(known["deviation"], [known["limit"], known["values"]])
    if not (np.isfinite(known["mean"]).all() and (scales > 0).all()):
        raise ParseError(f"{file} is damaged: its statistics are not finite")
    return known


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
