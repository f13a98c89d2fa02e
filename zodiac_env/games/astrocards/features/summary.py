"""An observation summed up by set, by group and by rival, as a player would. Only compiled.

Values are in units of the top card, and count double in the set of the seat's own sign.
"""

import math
from typing import NamedTuple

import numpy as np

from zodiac_env.core.rule import (
    Int,
    State,
    count_bits,
    uncounted_inlined_rule,
    uncounted_rule,
)
from zodiac_env.games.astrocards.actions import SET_SIZE, SETS
from zodiac_env.games.astrocards.observation import AT, LEAD_STEPS, OTHERS
from zodiac_env.games.astrocards.state import GROUP_COUNT, MAIN_CARDS

Array = np.ndarray

ZODIAC_SETS = 12
# Each set's usual group. Ophiuchus, an ecliptic set, stands in the last equatorial place.
GROUP_OF = np.repeat(np.arange(GROUP_COUNT), (ZODIAC_SETS, 4, 4, 5))
OPHIUCHUS_OPTION = AT.options + 3
YIELD = 0.7  # about how much of its value a card in hand will score

SET = np.dtype(
    [
        ("values", np.float64, (SET_SIZE,)),
        ("prize", np.float64),  # its value above that of an average set
        ("held", np.int64),  # a bit for each card
        ("shown", np.int64),
        ("missing", np.int64),  # how many are not on the table
        ("group", np.int64),
    ]
)
GROUP = np.dtype(  # over its sets that are still to be claimed
    [
        ("indicators", np.float64),  # the seat's own
        ("sets", np.float64),
        ("open", np.float64),
        ("controlled", np.float64),  # the seat holds all that they lack
        ("prize", np.float64),  # their mean
        ("stake", np.float64),  # the sum of the seat's shares in what they lack
        ("staked_prize", np.float64),
    ]
)
RIVAL = np.dtype(  # what to expect, if unseen cards lie in proportion to hand sizes
    [
        ("playable", np.float64),  # cards in open sets
        ("indicators", np.float64),
        ("lead", np.float64),  # the seat's, over this rival
        ("prospect", np.float64),  # the same, as the round ends
        ("threat", np.float64),  # the odds of being the best rival, above even odds
        ("claims", np.float64, (GROUP_COUNT,)),  # the odds of holding each group's indicator
    ]
)


class Hand(NamedTuple):
    cards: int  # main cards
    playable: int  # those in open sets
    value: float
    claimable: float  # the value of the sets that its indicators may expect


@uncounted_inlined_rule
def put_terms(row: Array, at: Int, terms: tuple[float, ...]) -> Int:
    """Returns the place after them."""
    for offset in range(len(terms)):
        row[at + offset] = terms[offset]
    return at + len(terms)


@uncounted_inlined_rule
def worth(one_set: State, cards: Int) -> float:
    total = 0.0
    for card in range(SET_SIZE):
        total += one_set.values[card] * ((cards >> card) & 1)
    return total


@uncounted_inlined_rule
def cards_at(seen: Array, first: Int) -> Int:
    """A bit for each of one set's cards, in the part and set whose first card is at `first`."""
    cards = 0
    for card in range(SET_SIZE):
        cards |= seen[first + SETS * card] << card
    return cards


@uncounted_inlined_rule
def rivals_of(seen: Array) -> Int:
    return seen[AT.players] - 1


@uncounted_inlined_rule
def is_void(seen: Array, rival: Int, index: Int) -> Int:
    return (seen[AT.voids + index] >> (OTHERS - 1 - rival)) & 1


@uncounted_inlined_rule
def is_doubled(seen: Array, place: Int, index: Int) -> Int:
    return (seen[AT.doubled + index] >> (OTHERS - place)) & 1 if index < ZODIAC_SETS else 0


@uncounted_rule
def summarise_sets(seen: Array, sets: Array) -> float:
    """Returns the value of an average card."""
    average = 0.0
    for card in range(MAIN_CARDS):
        average += seen[AT.values + card] - 128.0
    average /= 127 * MAIN_CARDS
    for index in range(SETS):
        one, unit = sets[index], (1 + is_doubled(seen, 0, index)) / 127
        for card in range(SET_SIZE):
            one.values[card] = (seen[AT.values + SETS * card + index] - 128.0) * unit
        one.shown = cards_at(seen, AT.table + index)
        one.held = cards_at(seen, AT.hand + index) & ~one.shown
        one.missing = SET_SIZE - count_bits(one.shown)
        one.prize = worth(one, 0b1111) - SET_SIZE * average
        one.group = 0 if index == SETS - 1 and seen[OPHIUCHUS_OPTION] else GROUP_OF[index]
    return average


@uncounted_rule
def summarise_groups(seen: Array, sets: Array, groups: Array) -> None:
    groups.view(np.float64)[:] = 0
    for one in sets:
        if one.missing:
            group, stake = groups[one.group], count_bits(one.held) / one.missing
            group.sets += 1
            group.open += one.missing < SET_SIZE
            group.controlled += stake == 1
            group.prize += one.prize
            group.stake += stake
            group.staked_prize += stake * one.prize
    for index in range(GROUP_COUNT):
        groups[index].indicators = seen[AT.indicators + index]
        groups[index].prize /= max(groups[index].sets, 1.0)


@uncounted_rule
def summarise_rivals(seen: Array, sets: Array, groups: Array, rivals: Array) -> None:
    rivals.view(np.float64)[:] = 0
    sizes, count = seen[AT.hand_sizes + 1 :], rivals_of(seen)
    for index in range(SETS):
        unseen = sets[index].missing - count_bits(sets[index].held)
        if unseen and sets[index].missing < SET_SIZE:
            room = 1e-6
            for rival in range(count):
                room += sizes[rival] * (1 - is_void(seen, rival, index))
            for rival in range(count):
                share = sizes[rival] * (1 - is_void(seen, rival, index)) / room
                rivals[rival].playable += unseen * share
    for index in range(GROUP_COUNT):
        lacks, room = seen[AT.lacks_indicator + index :], 1e-6
        unseen = int(groups[index].sets - groups[index].indicators)
        for rival in range(count):
            room += sizes[rival] * (1 - lacks[GROUP_COUNT * rival])
        for rival in range(count):
            share = sizes[rival] * (1 - lacks[GROUP_COUNT * rival]) / room
            rivals[rival].indicators += unseen * share
            rivals[rival].claims[index] = 1 - (1 - share) ** max(unseen, 0)


@uncounted_rule
def summarise_hand(average: float, sets: Array, groups: Array) -> Hand:
    cards, playable, value, claimable = 0, 0, 0.0, 0.0
    for one in sets:
        cards += count_bits(one.held)
        playable += count_bits(one.held) * (one.shown != 0)
        value += worth(one, one.held)
    for group in groups:
        claimable += group.indicators * (group.prize + SET_SIZE * average)
    return Hand(cards, playable, value, claimable)


@uncounted_rule
def summarise_race(seen: Array, average: float, hand: Hand, rivals: Array) -> None:
    count, total = rivals_of(seen), 0.0
    for place in range(count):
        rival = rivals[place]
        their_cards = seen[AT.hand_sizes + 1 + place] + (SET_SIZE - 1) * rival.indicators
        rival.lead = (seen[AT.leads + place] - 128.0) / LEAD_STEPS
        rival.prospect = rival.lead + YIELD * (hand.value + hand.claimable - average * their_cards)
        rival.threat = math.exp(-rival.prospect / 3)
        total += rival.threat
    for place in range(count):
        rivals[place].threat = rivals[place].threat / total - 1 / count
