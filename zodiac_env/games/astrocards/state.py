"""The state of an Astrocards game, and the constants that a batch's games share.

A collection of main cards is four *planes*: plane `k` has a bit for each set whose card `k + 1` is
in it. A rule then treats all 25 sets at once.
"""

import numpy as np

from zodiac_env.core.game import state_dtype
from zodiac_env.core.rule import (
    Int,
    Setup,
    State,
    bit_at,
    count_bits,
    four,
    inlined_rule,
    lookup,
    rule,
)
from zodiac_env.games.astrocards.actions import ACTIONS, SET_SIZE, SETS

SEATS = 6
GROUP_COUNT = 4
MAIN_CARDS = SETS * SET_SIZE
DECK = MAIN_CARDS + SETS
ALL_SETS = (1 << SETS) - 1
MAX_ROUNDS = 1000
DRAWN = -1
FIRST_PLAYER = 0  # the byte of `padding` with the seat that started the first round
POINT = 1000  # scores are kept in thousandths, so that ties are exact
VALUE_WORDS = 13  # a byte for each main card

STATE = state_dtype(
    ACTIONS,
    SEATS,
    ("scores", np.int64, (SEATS,)),
    ("hands", np.int32, (SEATS * SET_SIZE,)),  # planes, at [4 * seat + card]
    ("table", np.int32, (SET_SIZE,)),  # planes
    ("voids", np.int32, (SEATS,)),  # the sets in which a skip has proved that a seat has no card
    ("indicators", np.int8, (SEATS * GROUP_COUNT,)),  # counts, at [4 * seat + group]
    ("lacks", np.int8, (SEATS,)),  # a bit for each group whose claim has passed a seat over
    ("sizes", np.int8, (SEATS,)),  # of the hands, indicators included
    ("openings", np.int8),  # seats still to open before turns go on, the one on turn included
    ("resume", np.int8),  # the seat whose turn follows those openings
)

SETUP = np.dtype(
    [
        ("players", np.int64),
        ("rounds", np.int64),
        ("first_player", np.int64),  # a seat, or DRAWN
        ("signs", np.int64, (SEATS,)),
        ("order", np.int64, (SEATS * 8,)),  # at [8 * seat + k], the seat k places after it
        ("places", np.int64, (SEATS * 8,)),  # at [8 * seat + other], how far after it the other is
        ("groups", np.int64, (SETS,)),  # by set
        ("group_sets", np.int64, (GROUP_COUNT,)),
        ("top_value", np.int64),  # the largest card value, by size, of any round
        ("top_value_byte", np.int64),
        ("value_bytes", np.int64, (MAX_ROUNDS * VALUE_WORDS,)),  # as observed, by round
        ("values", np.int32, (MAX_ROUNDS * MAIN_CARDS,)),  # at [100 * round + 25 * card + set]
        ("score_openings", np.bool_),
        ("subtract_leftovers", np.bool_),
        ("pay_points", np.bool_),  # reward="score"
        ("ophiuchus", np.bool_),
    ],
    align=True,
)


@rule
def seat_after(setup: Setup, seat: Int, places: Int) -> Int:
    return lookup(setup.order, 8 * seat + places)


@rule
def round_of(g: State, setup: Setup) -> Int:
    """`g.round`. In a game of one round, NumPy then works out only once what depends on it."""
    return g.round if setup.rounds > 1 else 0


@rule
def starter(g: State, setup: Setup) -> Int:
    return seat_after(setup, g.padding[FIRST_PLAYER], round_of(g, setup) % setup.players)


@inlined_rule
def hand_of(g: State, seat: Int) -> tuple[Int, ...]:
    """A seat's main cards, as planes."""
    return four(g.hands, seat)


@rule
def started_sets(g: State) -> Int:
    return g.table[0] | g.table[1] | g.table[2] | g.table[3]


@rule
def complete_sets(g: State) -> Int:
    return g.table[0] & g.table[1] & g.table[2] & g.table[3]


@inlined_rule
def shown_cards(g: State, chosen_set: Int) -> Int:
    """A bit for each of one set's cards that is on the table."""
    shown = bit_at(g.table[0], chosen_set)
    for card in range(1, SET_SIZE):
        shown = shown | bit_at(g.table[card], chosen_set) << card
    return shown


@inlined_rule
def held_cards(g: State, seat: Int, chosen_set: Int) -> Int:
    held = 0
    for card in range(SET_SIZE):
        held |= bit_at(g.hands[SET_SIZE * seat + card], chosen_set) << card
    return held


@rule
def hand_size(g: State, seat: int) -> Int:
    hand, indicators = hand_of(g, seat), four(g.indicators, seat)
    cards = count_bits(hand[0] | hand[1] << SETS) + count_bits(hand[2] | hand[3] << SETS)
    return cards + indicators[0] + indicators[1] + indicators[2] + indicators[3]


@inlined_rule
def lay_down(g: State, seat: Int, chosen_set: Int, cards: Int) -> None:
    """Move some of a set's cards, a bit each, from a hand to the table."""
    first, hand = SET_SIZE * seat, hand_of(g, seat)
    for card in range(SET_SIZE):
        bit = bit_at(cards, card) << chosen_set
        g.hands[first + card] = hand[card] ^ bit
        g.table[card] |= bit
    g.sizes[seat] -= count_bits(cards)
