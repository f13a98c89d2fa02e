"""Checks on the arrays that a batch is given, so that kernels never see a wrong shape or type."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from zodiac_env.support.checks import INTEGERS, NOT_NUMBERS, shown, unknown
from zodiac_env.support.errors import IllegalActionError, OptionError


def _array(value: object) -> np.ndarray:
    try:
        return np.asarray(value.detach().cpu() if hasattr(value, "detach") else value)
    except (ValueError, TypeError):  # ragged lists
        return np.array(None)


def one_action(action: Any, count: int) -> int:
    """An action id in range. A scalar of NumPy, torch or JAX counts as its number."""
    if type(action) is not int and getattr(action, "shape", None) == ():
        action = _array(action)[()]
    if isinstance(action, NOT_NUMBERS) or not isinstance(action, INTEGERS):
        raise IllegalActionError(f"an action must be an integer, not {shown(action)}")
    if not 0 <= action < count:
        raise IllegalActionError(
            f"action {shown(int(action))} is out of range: ids run from 0 to {count - 1}"
        )
    return int(action)


def actions_array(actions: object, games: int) -> np.ndarray:
    array = _array(actions)
    if array.dtype.kind not in "iu":
        raise IllegalActionError(f"actions must be 64-bit integers, not {shown(actions)}")
    if array.shape != (games,):
        raise IllegalActionError(f"actions must have shape ({games},), not {array.shape}")
    if array.dtype == np.uint64:
        array = np.minimum(array, np.iinfo(np.int64).max)
    return array.astype(np.int64, order="C")


def selection(what: str, chosen: object, games: int) -> np.ndarray:
    array = _array(chosen)
    if array.dtype != np.bool_ or array.shape != (games,):
        raise OptionError(f"{what} must be {games} booleans, one a game, not {shown(chosen)}")
    return array if array.flags.carray else array.copy()


def seats_array(seat: object, games: int, players: int) -> np.ndarray:
    array = _array(seat)
    if array.dtype.kind not in "iu" or array.shape not in ((), (games,)):
        raise OptionError(f"seat must be an integer, or one for each game, not {shown(seat)}")
    if array.min() < 0 or array.max() >= players:
        raise OptionError(f"seat must be from 0 to {players - 1}, not {shown(seat)}")
    return np.full(games, array, np.int8)


def indices_array(indices: object, games: int) -> np.ndarray:
    """Row numbers from integers, a slice or a boolean mask."""
    if isinstance(indices, slice):
        return np.arange(games)[indices]
    array = np.atleast_1d(_array(indices))
    if array.dtype == np.bool_:
        return np.flatnonzero(selection("a mask of games", array, games))
    if array.ndim != 1 or (array.size and array.dtype.kind not in "iu"):
        raise OptionError(f"indices must be a list of integers, not {shown(indices)}")
    if array.size and (array.min() < 0 or array.max() >= games):
        raise OptionError(f"indices must be from 0 to {games - 1}, not {shown(indices)}")
    return array.astype(np.int64)


def check_out(out: object, shape: tuple[int, int], dtypes: tuple[np.dtype, ...]) -> None:
    if not (
        isinstance(out, np.ndarray)
        and out.shape == shape
        and out.dtype in dtypes
        and out.flags.carray
    ):
        kinds = " or ".join(dtype.name for dtype in dtypes)
        raise OptionError(f"out must be a writable, C-ordered {kinds} array of shape {shape}")


def _depth(value: object) -> int:
    depth = 0
    while isinstance(value, list | tuple | np.ndarray) and depth < 8:
        if isinstance(value, np.ndarray) and value.dtype != object:
            return depth + value.ndim
        depth, value = depth + 1, value[0] if len(value) else None
    return depth


def options_by_game(
    options: object, which: np.ndarray, depths: Mapping[str, int]
) -> list[dict[str, Any]]:
    """Reset's options for each selected game.

    They come as one dict, as a list of dicts, or as a dict whose values are lists. A list has an
    entry for each game of the batch, or for each selected game.
    """
    rows = np.flatnonzero(which)

    def selected(what: str, values: Any) -> list[Any]:
        if len(values) == len(which):
            return [values[row] for row in rows]
        if len(values) == len(rows):
            return list(values)
        raise OptionError(f"{what} has {len(values)} entries for {len(which)} games")

    if isinstance(options, Mapping):
        by_game: list[Any] = [{} for _ in rows]
        for key, value in options.items():
            differs = key in depths and _depth(value) == depths[key] + 1
            values = selected(key, value) if differs else [value] * len(rows)
            for given, own in zip(by_game, values, strict=True):
                given[key] = own
    elif isinstance(options, Sequence) and all(isinstance(o, Mapping | None) for o in options):
        by_game = [given or {} for given in selected("options", options)]
    else:
        raise OptionError(f"options must be a dict or a list of dicts, not {shown(options)}")
    # PettingZoo's api_test passes keys of its own, so an unknown one may only warn.
    for key in {key for given in by_game for key in given if key not in depths}:
        warnings.warn(unknown("reset option", key, depths), stacklevel=5)
    return [{k: v for k, v in given.items() if k in depths and v is not None} for given in by_game]
