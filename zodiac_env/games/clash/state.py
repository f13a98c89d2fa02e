"""The state of a Clash game, and the constants that a batch's games share."""

import numpy as np

from zodiac_env.core.game import state_dtype
from zodiac_env.core.rule import (
    Int,
    Setup,
    State,
    bit_at,
    count_bits,
    inlined_rule,
    lookup,
    rule,
    where,
)
from zodiac_env.core.signs import NO_SIGN
from zodiac_env.games.clash.actions import ACTIONS

SEATS = 4
SUPPLY = 10  # unless `supplies` says otherwise
NO_RING = -1
(
    ARIES, TAURUS, GEMINI, CANCER, LEO, VIRGO,
    LIBRA, SCORPIO, SAGITTARIUS, CAPRICORN, AQUARIUS, PISCES,
) = range(12)  # fmt: skip

STATE = state_dtype(
    ACTIONS,
    SEATS,
    ("stars", np.int32, (2,)),  # a board for each side; a seat's side is seat % 2
    ("movers", np.int32, (SEATS,)),  # a board for each seat: two cells for parted twins
    ("protected", np.int32),  # the star that the previous player placed
    ("fresh", np.int32),  # the stars of this turn that are protected in the next
    ("moved_twin", np.int32),  # the twin that may not move again in this turn
    ("turns_left", np.int32),  # this one included
    ("rings", np.int8, (3,)),  # outer, inner, sun
    ("after", np.int8, (SEATS,)),  # the seat that plays after each seat
    ("taken", np.int8),  # steps so far in this turn
    ("locked", np.int8),  # the ring that the seat on turn may not spin, or NO_RING
    ("locking", np.int8),  # the ring that Libra reversed in this turn, or NO_RING
    ("placed", np.bool_),
    ("removed", np.bool_),
    ("strategic", np.bool_),
)

SETUP = np.dtype(
    [
        ("players", np.int64),
        ("max_turns", np.int64),
        ("least_experienced", np.int64),
        ("signs", np.int64, (SEATS,)),  # NO_SIGN to draw one
        ("homes", np.int64, (12,)),  # each sign's place on the constellation ring
        ("landmarks", np.int64, (3 * 12 * 6,)),  # a board by power, outer and inner
        ("powerless", np.int64),  # a bit for each seat that plays without its power
        ("supplies", np.int64, (2,)),  # by side, as is the head start
        ("head_start", np.int64, (2,)),
        ("tiebreak", np.bool_),  # by stars
        ("strategic", np.bool_),
        ("protect_spawns", np.bool_),
        ("aries_spares_protected", np.bool_),
        ("distinct_signs", np.bool_),
    ],
    align=True,
)


@rule
def all_movers(g: State) -> Int:
    return g.movers[0] | g.movers[1] | g.movers[2] | g.movers[3]


@inlined_rule
def supply(setup: Setup, side: Int, stars: Int) -> Int:
    return lookup(setup.supplies, side) - count_bits(stars)


@inlined_rule
def power_of(g: State, setup: Setup, seat: Int) -> Int:
    """The sign whose power the seat has, or NO_SIGN."""
    if setup.powerless:
        return where(bit_at(setup.powerless, seat) == 1, NO_SIGN, g.signs[seat])
    return g.signs[seat]


@rule
def ring_setting(g: State) -> Int:
    """The outer and inner rings' numbers as one. No landmark is on the sun ring."""
    return 6 * g.rings[0] + g.rings[1]


@inlined_rule
def landmarks(setup: Setup, group: int, setting: Int) -> Int:
    """The cells of a group of `powers.LANDMARKS`, at a `ring_setting`."""
    return lookup(setup.landmarks, 72 * group + setting)


@rule
def take_off(g: State, cell: Int) -> None:
    """A star on the cell goes back to its supply."""
    others = ~(1 << cell)
    g.stars[0] &= others
    g.stars[1] &= others
    g.protected &= others
    g.fresh &= others
