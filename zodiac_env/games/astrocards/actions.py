"""Action ids: `25 * kind + set`, with the sets in the edition's order.

Kinds 0 to 3 open the set with that card. Kinds 4 to 10 add cards to it: `kind - 3` has a bit for
each of the set's cards that are not yet on the table, lowest id first.
"""

import numpy as np

from zodiac_env.core.rule import Int, State, inlined_rule, lookup, rule

SETS = 25
SET_SIZE = 4
OPENS = SET_SIZE  # kinds
KINDS = OPENS + 7
ACTIONS = KINDS * SETS


def _cards(shown: int, kind: int) -> int:
    if kind < OPENS:
        return 1 << kind
    missing = [card for card in range(SET_SIZE) if not shown >> card & 1]
    return sum(1 << card for rank, card in enumerate(missing) if (kind - OPENS + 1) >> rank & 1)


# The cards that a kind plays, a bit each, at [16 * kind + the set's cards on the table].
CARDS_PLAYED = np.array([_cards(shown, k) for k in range(KINDS) for shown in range(16)], np.int64)


@inlined_rule
def cards_played(kind: Int, shown: Int) -> Int:
    return lookup(CARDS_PLAYED, 16 * kind + shown)


@inlined_rule
def offer(g: State, hand: tuple[Int, ...], to_open: Int, to_add: Int) -> None:
    """Make legal, and nothing else, the hand's plays that open these sets and add to those."""
    # The sets in which the hand has the first, second and third of the cards still missing.
    a, one_missing = hand[0] & to_add, ~g.table[0]
    b = c = two_missing = 0
    for card in range(1, SET_SIZE):
        held, missing = hand[card] & to_add, ~g.table[card]
        a = a | held & ~one_missing
        b = b | held & one_missing & ~two_missing
        c = c | held & two_missing
        two_missing = two_missing | one_missing & missing
        one_missing = one_missing | missing

    opens = (hand[0] & to_open, hand[1] & to_open, hand[2] & to_open, hand[3] & to_open)
    _store_legal(g, (*opens, a, b, a & b, c, a & c, b & c, a & b & c))


@rule
def _store_legal(g: State, kinds: tuple[Int, ...]) -> None:
    """Lay the kinds' 25-bit planes end to end over the 64-bit words of `g.legal`."""
    g.legal[0] = kinds[0] | kinds[1] << 25 | kinds[2] << 50
    g.legal[1] = kinds[2] >> 14 | kinds[3] << 11 | kinds[4] << 36 | kinds[5] << 61
    g.legal[2] = kinds[5] >> 3 | kinds[6] << 22 | kinds[7] << 47
    g.legal[3] = kinds[7] >> 17 | kinds[8] << 8 | kinds[9] << 33 | kinds[10] << 58
    g.legal[4] = kinds[10] >> 6
