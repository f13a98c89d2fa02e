"""Action ids: `25 * kind + set`, with the sets in the edition's order.

Kinds 0 to 3 open the set with that card. Kinds 4 to 10 add cards to it: `kind - 3` has a bit for
each of the set's cards that are not yet on the table, lowest id first.
"""

import numpy as np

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
