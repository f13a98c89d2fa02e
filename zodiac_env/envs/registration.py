"""Gives each game its PettingZoo and Gymnasium ids."""

import gymnasium
import pettingzoo

from zodiac_env.registry import BUILT_IN


def register_all() -> None:
    for name in BUILT_IN:
        if hasattr(pettingzoo, "register"):  # it has had a registry since 1.27
            pettingzoo.register("aec", f"zodiac/{name}-v0", f"zodiac_env.{name}_v0:env")
        gymnasium.register(
            f"zodiac/{name.title()}-v0",
            # Pickles and datasets keep these two, so they name no module that may move.
            entry_point="zodiac_env:SeatEnv",
            vector_entry_point="zodiac_env:SeatVectorEnv",
            kwargs={"game": name},
        )
