"""What the belief is shown: a class for each unseen main card, as one more in a rival's hand.

Players open the sets that they control and keep those cards back, so hands are far from shuffled.
Policy files depend on these numbers, so they are frozen with the env version. Only compiled.
"""

import numpy as np

from zodiac_env.core.chance import mix
from zodiac_env.core.features import BeliefFeatures
from zodiac_env.core.rule import (
    Int,
    Setup,
    State,
    count_bits,
    four,
    lookup,
    lowest_bit,
    rule,
    uncounted_inlined_rule,
    uncounted_rule,
    without_lowest,
)
from zodiac_env.games.astrocards.actions import SET_SIZE, SETS
from zodiac_env.games.astrocards.features.worths import (
    cards_of,
    inverse,
    paired,
    worth_of_cards,
    worth_of_sets,
)
from zodiac_env.games.astrocards.rules import WHOLE_SET
from zodiac_env.games.astrocards.state import (
    ALL_SETS,
    GROUP_COUNT,
    MAIN_CARDS,
    SEATS,
    complete_sets,
    hand_of,
    seat_after,
)

Array = np.ndarray

# A class is by the sets that are left, the set's worth beside its group's, the cards that it lacks,
# the rival's place and indicators, and last how many of those cards the rival has already.
STAGES, EDGES, PLACES, INDICATORS = 6, 3, 3, 3
CLASSES = STAGES * EDGES * SET_SIZE * PLACES * INDICATORS * SET_SIZE
STAGE_OF = np.searchsorted([3, 6, 10, 15, 21], np.arange(SETS + 1))
CLEAR_EDGE = 0.3  # top cards
SWEEPS = 3  # over the unseen cards, each of which is offered in exchange for a random one
CARD = np.dtype([(name, np.uint8) for name in ("seat", "set", "card", "dealt_to")])


@uncounted_rule
def _classify(g: State, setup: Setup, worths: State, classes: Array, cards: Array) -> Int:
    """Sets `classes[seat, set]`, and lists the rivals' main cards. Returns how many they have."""
    table, unfinished, count = paired(four(g.table, 0)), ALL_SETS ^ complete_sets(g), 0
    stage = lookup(STAGE_OF, count_bits(unfinished))
    for group in range(GROUP_COUNT):
        left = setup.group_sets[group] & unfinished
        mean = worth_of_sets(worths, left) * inverse(count_bits(left))
        while left:
            index, left = lowest_bit(left), without_lowest(left)
            edge = worth_of_cards(worths, index, WHOLE_SET) - mean
            kind = EDGES * stage + (edge > -CLEAR_EDGE) + (edge > CLEAR_EDGE)
            kind = SET_SIZE * kind + count_bits(cards_of(table, index))
            for places in range(1, setup.players):
                seat = seat_after(setup, g.seat, places)
                place = PLACES * kind + (places > 1) + (places == setup.players - 1)
                own = min(lookup(g.indicators, GROUP_COUNT * seat + group), INDICATORS - 1)
                classes[np.uint64(seat), np.uint64(index)] = SET_SIZE * (INDICATORS * place + own)
    for places in range(1, setup.players):
        seat = seat_after(setup, g.seat, places)
        for card, left in enumerate(hand_of(g, seat)):
            while left:
                one = cards[np.uint64(count)]
                one.seat, one.set, one.card, one.dealt_to = seat, lowest_bit(left), card, seat
                classes[one.seat, one.set] += 1
                left, count = without_lowest(left), count + 1
    return count


@uncounted_inlined_rule
def _may_exchange(g: State, one: State, other: State) -> bool:
    voids = g.voids[other.seat] >> one.set | g.voids[one.seat] >> other.set
    return (one.seat != other.seat) & (one.set != other.set) & (voids & 1 == 0)


@uncounted_inlined_rule
def _exchange(classes: Array, one: State, other: State) -> tuple[Int, Int, Int, Int]:
    """The two cards' classes in each other's hand, and in their own."""
    return (
        np.int64(classes[other.seat, one.set]), np.int64(classes[one.seat, other.set]),
        classes[one.seat, one.set] - 1, classes[other.seat, other.set] - 1,
    )  # fmt: skip


@rule
def redeal(g: State, setup: Setup, tables: Array, odds: Array, key: Int) -> None:
    classes, cards = np.empty((SEATS, SETS), np.int32), np.empty(MAIN_CARDS, CARD)
    _redeal(g, _classify(g, setup, tables[g.round], classes, cards), classes, cards, odds, key)


@uncounted_rule
def _redeal(g: State, count: Int, classes: Array, cards: Array, odds: Array, key: Int) -> None:
    """By Metropolis's method. Nothing branches on a verdict, which no processor could foresee."""
    for sweep in range(SWEEPS):
        for at in range(count):
            bits = mix(key, MAIN_CARDS * sweep + at)
            one, other = cards[at], cards[np.uint64((bits & 0xFFFF) * count >> 16)]
            first, second, third, fourth = _exchange(classes, one, other)
            after = lookup(odds, first) * lookup(odds, second)
            before = lookup(odds, third) * lookup(odds, fourth)
            likely = after * 2**16 > before * (bits >> 16 & 0xFFFF)
            made = np.int64(likely & _may_exchange(g, one, other))
            classes[one.seat, one.set] -= made
            classes[other.seat, other.set] -= made
            change = made * (one.seat ^ other.seat)
            one.seat ^= change
            other.seat ^= change
            classes[one.seat, one.set] += made
            classes[other.seat, other.set] += made
    for one in cards[:count]:
        g.hands[SET_SIZE * one.dealt_to + one.card] ^= 1 << one.set
        g.hands[SET_SIZE * one.seat + one.card] ^= 1 << one.set


@rule
def exchanges(g: State, setup: Setup, tables: Array, key: Int, out: Array) -> None:
    classes, cards = np.empty((SEATS, SETS), np.int32), np.empty(MAIN_CARDS, CARD)
    count = _classify(g, setup, tables[g.round], classes, cards)
    for row in range(len(out) if count else 0):
        bits = mix(key, row)
        one, other = (
            cards[(bits & 0xFFFF) * count >> 16],
            cards[(bits >> 16 & 0xFFFF) * count >> 16],
        )
        if _may_exchange(g, one, other):
            out[row, 0], out[row, 1], out[row, 2], out[row, 3] = _exchange(classes, one, other)


BELIEF_FEATURES = BeliefFeatures(redeal, exchanges, CLASSES)
