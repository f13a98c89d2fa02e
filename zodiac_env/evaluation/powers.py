"""How often each sign uses its power."""

import functools
from typing import Any, NamedTuple

import numpy as np

from zodiac_env.core.game import Game
from zodiac_env.core.signs import NO_SIGN, SIGNS
from zodiac_env.evaluation.intervals import Interval, mean_interval, percent

POWER_HEADINGS = ("games", "used in % of them", "uses a game", "% of its actions (95%)")


class PowerUse(NamedTuple):
    """Over the games in which the sign acted after the opening."""

    games: int
    games_used: int
    actions: int
    uses: int
    rate: float  # of its actions
    interval: Interval | None

    def cells(self) -> list[str]:
        """Under `POWER_HEADINGS`."""
        by_game = f"{100 * self.games_used / self.games:.0f}", f"{self.uses / self.games:.1f}"
        return [str(self.games), *by_game, percent(self.rate, self.interval)]


@functools.cache
def power_counter(game: type[Game]) -> Any:
    """Compiled, since NumPy would take as long as the rest of a match between quick agents."""
    from zodiac_env.core.compiled.jit import kernel

    if (needs_power := game.needs_power) is None:
        return None

    def count(state: np.ndarray, actions: np.ndarray, acted: np.ndarray, used: np.ndarray) -> None:
        for i in range(len(state)):
            g = state[i]
            if not g.done:
                acted[i, g.seat] += 1
                used[i, g.seat] += needs_power(g, actions[i])

    return kernel(count, f"{game.name}_powers", allocates=False)


def power_use(played: np.ndarray, seats: np.ndarray) -> dict[str, PowerUse]:
    """By sign, for one seat of each game."""
    signs, actions, uses = (
        played[name][np.arange(len(played)), seats] for name in ("signs", "actions", "powers")
    )
    signs = np.where(actions > 0, signs, NO_SIGN)
    return {
        name: _use(actions[own], uses[own], played["pair"][own])
        for sign, name in enumerate(SIGNS)
        if (own := signs == sign).any()
    }


def _use(actions: np.ndarray, uses: np.ndarray, pairs: np.ndarray) -> PowerUse:
    """The interval of a ratio of sums, by the delta method."""
    rate = float(uses.sum() / actions.sum())
    ends = mean_interval(rate + (uses - rate * actions) / actions.mean(), pairs)
    interval = ends and (max(0.0, ends[0]), min(1.0, ends[1]))
    used = int(np.count_nonzero(uses))
    return PowerUse(len(uses), used, int(actions.sum()), int(uses.sum()), rate, interval)
