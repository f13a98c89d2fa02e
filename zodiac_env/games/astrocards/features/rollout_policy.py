"""What the rollout policy is shown: a few quick terms for each legal action. Only compiled.

It reads only the hand of the seat on turn, and what is public. Policy files depend on these
numbers, so they are frozen with the env version. Values are in units of the top card.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from zodiac_env.core.features import RolloutFeatures
from zodiac_env.core.rule import (
    Int,
    Setup,
    State,
    count_bits,
    four,
    lookup,
    lowest_bit,
    uncounted_inlined_rule,
    without_lowest,
)
from zodiac_env.games.astrocards.actions import CARDS_PLAYED, KINDS, OPENS, SETS
from zodiac_env.games.astrocards.features.policy import PLAY_CLASSES, play_class
from zodiac_env.games.astrocards.features.worths import (
    SUBSETS,
    Planes,
    cards_of,
    inverse,
    paired,
    worth_of_cards,
    worth_of_sets,
)
from zodiac_env.games.astrocards.rules import WHOLE_SET, held_sets, offered_sets
from zodiac_env.games.astrocards.state import (
    DECK,
    GROUP_COUNT,
    complete_sets,
    hand_of,
    started_sets,
)

Array = np.ndarray

INDICATORS = 3  # classes: none of the set's group, one, or more
TERMS = 19


def _tabulate_plays() -> tuple[Array, Array]:
    """Each play's kind and class, at [256 * the cards shown + 16 * those held + those played]."""
    kinds, classes = np.zeros((2, SUBSETS, SUBSETS, SUBSETS), np.uint8)
    for shown, held in np.ndindex(SUBSETS - 1, SUBSETS):
        for kind in reversed(range(OPENS, KINDS) if shown else range(OPENS)):
            played = int(CARDS_PLAYED[SUBSETS * kind + shown])
            split = played, held ^ played, WHOLE_SET ^ (shown | held)
            if played and not (played & ~held or held & shown):
                kinds[shown, held, played] = kind
                classes[shown, held, played] = play_class(not shown, *map(int.bit_count, split))
    return kinds.ravel(), classes.ravel()


KIND_OF, CLASS_OF = _tabulate_plays()


@uncounted_inlined_rule
def _cards_in(hand: Planes, sets: Int) -> Int:
    twice = sets | sets << 32
    return count_bits(hand[0] & twice) + count_bits(hand[1] & twice)


@uncounted_inlined_rule
def fold(
    g: State, setup: Setup, tables: Array, visit: Callable[..., Any], room: Any, result: Any
) -> Any:
    seat, worths = np.int64(g.seat), tables[np.uint64(g.round)]
    (offered, opening), unfinished = offered_sets(g), ~complete_sets(g)
    hand, table = paired(hand_of(g, seat)), paired(four(g.table, 0))
    open_sets, smallest = started_sets(g) & unfinished, DECK
    for other in range(setup.players):
        smallest = min(smallest, g.sizes[other])
    late, crowd = 1 - smallest * setup.players * (1 / DECK), 2 * inverse(setup.players)
    ending, playable = 2 * inverse(1 + smallest), _cards_in(hand, open_sets)
    left = offered & held_sets(g, seat)
    while left:
        index, left = lowest_bit(left), without_lowest(left)
        shown, held, group = cards_of(table, index), cards_of(hand, index), setup.groups[index]
        sets = lookup(setup.group_sets, group) & unfinished
        own, scarcity = lookup(g.indicators, GROUP_COUNT * seat + group), inverse(count_bits(sets))
        mean, rate = scarcity * worth_of_sets(worths, sets), 1.0 + (g.signs[seat] == index)
        edge = rate * worth_of_cards(worths, index, WHOLE_SET) - mean
        waits = min(playable - count_bits(held) * (not opening), 4) / 2
        shared = (
            *(late, ending, crowd, waits, 1.0 * (waits == 0)),
            *(edge, edge * late, mean - 2, (mean - 2) * late),
            *(own * scarcity, scarcity, _cards_in(hand, sets) * scarcity),
            *(count_bits(sets & open_sets) / 2, edge * own * scarcity),
            rate * worth_of_cards(worths, index, WHOLE_SET ^ (shown | held)),
        )
        played = held & -held
        while played:
            play = SUBSETS * (SUBSETS * shown + held) + played
            gain = rate * worth_of_cards(worths, index, played)
            kept = rate * worth_of_cards(worths, index, held ^ played)
            terms = (*shared, gain, kept, gain * setup.score_openings, gain * ending)
            kind = INDICATORS * lookup(CLASS_OF, play) + min(own, INDICATORS - 1)
            result = visit(room, result, SETS * lookup(KIND_OF, play) + index, kind, terms)
            # The next card to open with, or the next choice of cards to add.
            played = ((played | ~held | (played - 1) * opening) + 1) & held
    return result


ROLLOUT_FEATURES = RolloutFeatures(fold, INDICATORS * PLAY_CLASSES, TERMS)
