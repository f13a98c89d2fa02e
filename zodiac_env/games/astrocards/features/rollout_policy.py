"""What the rollout policy is shown: a few quick terms for each legal action. Only compiled.

It reads only the hand of the seat on turn, and what is public. Policy files depend on these
numbers, so they are frozen with the env version. Values are in units of the top card.
"""

import numpy as np

from zodiac_env.core.features import RolloutFeatures
from zodiac_env.core.rule import (
    Int,
    Setup,
    State,
    bit_at,
    count_bits,
    is_legal,
    lowest_bit,
    uncounted_inlined_rule,
    uncounted_rule,
    without_lowest,
)
from zodiac_env.games.astrocards.actions import KINDS, OPENS, SET_SIZE, SETS, cards_played
from zodiac_env.games.astrocards.features.policy import PLAY_CLASSES, play_class
from zodiac_env.games.astrocards.features.summary import put_terms
from zodiac_env.games.astrocards.rules import WHOLE_SET, held_sets, offered_sets, points
from zodiac_env.games.astrocards.state import (
    DECK,
    GROUP_COUNT,
    MAIN_CARDS,
    complete_sets,
    hand_of,
    held_cards,
    round_of,
    shown_cards,
    started_sets,
)

Array = np.ndarray

INDICATORS = 3  # classes: none of the set's group, one, or more
TERMS = 19


@uncounted_inlined_rule
def _mean_worth(g: State, setup: Setup, sets: Int) -> float:
    first, total = MAIN_CARDS * round_of(g, setup), 0
    for index in range(SETS):
        worth = 0
        for card in range(SET_SIZE):
            worth += setup.values[np.uint64(first + SETS * card + index)]
        total += worth * bit_at(sets, index)
    return total / count_bits(sets)


@uncounted_inlined_rule
def _cards_in(g: State, sets: Int) -> Int:
    hand = hand_of(g, g.seat)
    cards = count_bits(hand[0] & sets) + count_bits(hand[1] & sets)
    return cards + count_bits(hand[2] & sets) + count_bits(hand[3] & sets)


@uncounted_rule
def describe(g: State, setup: Setup, rows: Array, classes: Array, actions: Array) -> Int:
    seat, unit = np.int64(g.seat), 1 / setup.top_value
    (offered, opening), unfinished = offered_sets(g), ~complete_sets(g)
    open_sets, smallest = started_sets(g) & unfinished, DECK
    for other in range(setup.players):
        smallest = min(smallest, g.sizes[other])
    late, crowd = 1 - smallest * setup.players / DECK, 2 / setup.players
    ending, playable = 2 / (1 + smallest), _cards_in(g, open_sets)
    left, count, last_group = offered & held_sets(g, seat), 0, -1
    while left:
        index, left = lowest_bit(left), without_lowest(left)
        shown, held, group = shown_cards(g, index), held_cards(g, seat, index), setup.groups[index]
        if group != last_group:
            last_group, sets = group, setup.group_sets[group] & unfinished
            own, mean = g.indicators[GROUP_COUNT * seat + group], unit * _mean_worth(g, setup, sets)
            scarcity, stake = 1 / count_bits(sets), _cards_in(g, sets)
        unseen, worth = WHOLE_SET ^ (shown | held), unit * points(g, setup, seat, index, WHOLE_SET)
        waits, edge = min(playable - count_bits(held) * (not opening), 4) / 2, worth - mean
        held_worth = unit * points(g, setup, seat, index, held)
        for kind in range(OPENS) if opening else range(OPENS, KINDS):
            action = SETS * kind + index
            if not is_legal(g, action):
                continue
            played = cards_played(kind, shown)
            row, gain = rows[count], unit * points(g, setup, seat, index, played)
            at = put_terms(row, 0, (late, ending, crowd, waits, 1.0 * (waits == 0)))
            at = put_terms(row, at, (edge, edge * late, mean - 2, (mean - 2) * late))
            at = put_terms(row, at, (own * scarcity, scarcity, stake * scarcity))
            at = put_terms(row, at, (count_bits(sets & open_sets) / 2, edge * own * scarcity))
            at = put_terms(row, at, (unit * points(g, setup, seat, index, unseen), gain))
            at = put_terms(row, at, (held_worth - gain, gain * setup.score_openings))
            row[at] = gain * ending
            split = count_bits(played), count_bits(held ^ played), count_bits(unseen)
            classes[count] = INDICATORS * play_class(opening, *split) + min(own, INDICATORS - 1)
            actions[count] = action
            count += 1
    return count


ROLLOUT_FEATURES = RolloutFeatures(describe, INDICATORS * PLAY_CLASSES, TERMS)
