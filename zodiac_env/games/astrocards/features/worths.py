"""Tables of what cards are worth together, since play-outs ask millions of times. Only compiled.

Values are in units of the top card, and take no account of signs.
"""

import numpy as np

from zodiac_env.core.rule import Int, Setup, State, lookup, uncounted_inlined_rule
from zodiac_env.games.astrocards.actions import SET_SIZE, SETS
from zodiac_env.games.astrocards.state import DECK, MAIN_CARDS

Planes = tuple[Int, Int]  # four planes of cards, two to a word

SUBSETS, RUN = 1 << SET_SIZE, 5  # sets are summed in runs of five
WORTHS = np.dtype(
    [
        ("cards", np.float64, (SETS * SUBSETS,)),  # at [16 * set + a bit for each card]
        ("cheapest", np.float64, (SETS * SUBSETS,)),  # of the same cards
        ("sets", np.float64, (SETS // RUN << RUN,)),  # at [32 * run + a bit for each set]
    ]
)
INVERSES = 1 / np.arange(DECK + 2).clip(1)  # a division would hold up all that follows it


def tabulate(setup: Setup) -> np.ndarray:
    """A record for each round."""
    rounds, bits = setup["rounds"], np.arange(1 << RUN)[:, None] >> np.arange(RUN) & 1
    values = setup["values"][: rounds * MAIN_CARDS].reshape(rounds, SET_SIZE, SETS).swapaxes(1, 2)
    values, chosen = values / setup["top_value"], bits[:SUBSETS, :SET_SIZE]
    worths = np.zeros(rounds, WORTHS)
    worths["cards"] = (values @ chosen.T).reshape(rounds, -1)
    worths["cheapest"] = np.where(chosen, values[:, :, None], 1).min(axis=3).reshape(rounds, -1)
    worths["sets"] = (values.sum(axis=2).reshape(rounds, -1, RUN) @ bits.T).reshape(rounds, -1)
    return worths


@uncounted_inlined_rule
def worth_of_cards(worths: State, index: Int, cards: Int) -> float:
    return lookup(worths.cards, SUBSETS * index + cards)


@uncounted_inlined_rule
def worth_of_sets(worths: State, sets: Int) -> float:
    total = 0.0
    for run in range(SETS // RUN):
        total += lookup(worths.sets, (run << RUN) + (sets >> RUN * run & (1 << RUN) - 1))
    return total


@uncounted_inlined_rule
def inverse(count: Int) -> float:
    """1 for 0."""
    return lookup(INVERSES, count)


@uncounted_inlined_rule
def paired(planes: tuple[Int, ...]) -> Planes:
    return np.int64(planes[0]) | planes[2] << 32, np.int64(planes[1]) | planes[3] << 32


@uncounted_inlined_rule
def cards_of(planes: Planes, index: Int) -> Int:
    """A bit for each of one set's cards."""
    both = 1 | 1 << 32
    spread = (planes[0] >> (index & 31) & both) | (planes[1] >> (index & 31) & both) << 1
    return (spread | spread >> 30) & SUBSETS - 1
