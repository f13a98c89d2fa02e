"""What a game may supply for networks, in place of its bare observation. Only compiled."""

from collections.abc import Callable
from typing import Any, NamedTuple


class ActionFeatures(NamedTuple):
    """For a network that judges every legal action with the same weights.

    `describe(seen, context, rows, actions)` is a rule. From one observation as int16 it writes the
    position's `context`, and for each legal action a row and its id. It returns how many there are.
    """

    describe: Callable[..., int]
    context: int
    features: int


class BeliefFeatures(NamedTuple):
    """For a table of how likely a rival is to hold an unseen card, by its class in that hand."""

    # (g, setup, tables, odds, key): exchanges cards that the seat on turn cannot see, until their
    # deal is about as likely as the product of their classes' odds. It may read one past the last.
    redeal: Callable[..., None]
    # (g, setup, tables, key, out): for each row, two such cards at random. If they could be
    # exchanged, it writes their classes after that, and then as they are.
    exchanges: Callable[..., None]
    classes: int


class OracleFeatures(NamedTuple):
    """For a network that sees every hand, and foretells the points that a round will yet bring."""

    describe: Callable[..., None]  # (g, setup, tables, rows): writes a row for each seat
    features: int
    points: Callable[..., float]  # (g, setup, seat): so far, in units of about one good play
    later_rounds: Callable[..., int]  # (g, setup): after the one being played
    to_play: Callable[..., Any]  # (states), in Python: about the share of their round that is left
    tabulate: Callable[..., Any]  # (setup), in Python: `tables`, which speed up a play-out's rules
    belief: BeliefFeatures  # for sampling the deals that it is shown


class RolloutFeatures(NamedTuple):
    """For a tiny network that imitates the policy, and stands in for it in play-outs.

    `fold(g, setup, tables, visit, room, result)` is a rule that returns the last `result`. For each
    legal action it sets `result = visit(room, result, action, kind, terms)`, with a tuple of terms
    and the class whose weights apply to them.
    """

    fold: Callable[..., Any]
    classes: int
    terms: int
