"""Astrocards as a PettingZoo AEC environment. Its options are listed in docs/astrocards.md."""

from typing import Any

from zodiac_env.envs.aec import TurnEnv

__all__ = ["env", "raw_env"]


def env(**options: Any) -> TurnEnv:
    return TurnEnv("astrocards", **options)


raw_env = env  # order and bounds are checked inline, so there are no wrappers to leave off
