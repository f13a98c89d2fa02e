"""What a game may supply for networks, in place of its bare observation. Only compiled."""

from collections.abc import Callable
from typing import NamedTuple


class ActionFeatures(NamedTuple):
    """For a network that judges every legal action with the same weights.

    `describe(seen, context, rows, actions)` is a rule. From one observation as int16 it writes the
    position's `context`, and for each legal action a row and its id. It returns how many there are.
    """

    describe: Callable[..., int]
    context: int
    features: int


class OracleFeatures(NamedTuple):
    """For a network that sees every hand, and foretells the points that a round will yet bring."""

    describe: Callable[..., None]  # (g, setup, rows): writes a row for each seat
    features: int
    points: Callable[..., float]  # (g, setup, seat): so far, in units of about one good play
    later_rounds: Callable[..., int]  # (g, setup): after the one being played


class RolloutFeatures(NamedTuple):
    """For a tiny network that imitates the policy, and stands in for it in play-outs.

    `describe(g, setup, rows, classes, actions)` is a rule. For each legal action it writes a row of
    terms, the class whose weights apply to them, and its id. It returns how many there are.
    """

    describe: Callable[..., int]
    classes: int
    terms: int
