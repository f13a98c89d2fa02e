"""One-move players. They read only their own hand and what is public. This is only compiled."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

from zodiac_env.core.chance import below
from zodiac_env.core.rule import (
    Int,
    Setup,
    State,
    count_bits,
    inlined_rule,
    lookup,
    lowest_bit,
    rule,
    without_lowest,
)
from zodiac_env.games.astrocards import state
from zodiac_env.games.astrocards.actions import OPENS, SET_SIZE, SETS, cards_played
from zodiac_env.games.astrocards.rules import WHOLE_SET, points
from zodiac_env.games.astrocards.state import DECK, GROUP_COUNT, MAIN_CARDS, complete_sets

# Whoever plays a set's last card is first in line to claim it, so `merit` weighs its terms by what
# a play leaves. The columns: it completes the set; it keeps all that the set still lacks; it leaves
# the rest to others; it keeps some and others hold some; it opens the set. A set's prize is its
# value above the average, since an indicator will claim some set anyway.
# The weights were fitted by policy gradient with 2 to 6 seats, and are frozen with the env version.
WEIGHTS = np.array(
    [
        [1.05, 0.85, 1.10, 0.65, -1.90],  # points played
        [0.00, 0.25, 0.00, 0.05, 2.05],  # points kept
        [0.00, 0.00, -0.55, -0.55, 0.60],  # points in other hands, above the average
        [-0.30, 0.10, -0.10, -0.20, -1.25],  # the prize, without an indicator
        [4.30, 2.55, -5.60, -0.20, -1.90],  # the prize, with an indicator
        [0.10, 0.15, 4.70, 0.50, 1.95],  # the same, as the round runs out
        [-3.40, 0.20, 1.70, -0.05, 0.05],  # the prize that the indicator could wait for
        [-0.85, -0.80, -0.15, 0.60, 0.00],  # one average card, as are those below
        [0.00, 1.35, 0.00, 0.60, -0.20],  # for each card kept
        [-1.10, -1.50, -0.60, 0.00, 0.00],  # for each card played after the first
        [0.00, 0.00, -0.55, 0.55, 1.15],  # if others hold just one card
        [-1.90, 2.05, -7.70, 0.65, -1.35],  # with an indicator
        [3.60, -1.50, 5.55, -0.65, 1.05],  # the same, as the round runs out
        [5.25, 1.75, 3.60, -0.30, 6.45],  # by the seat's share of the group's indicators
        [0.20, -0.20, -0.10, -0.20, 0.00],  # by its cards in other open sets, which let it wait
        [-0.85, 0.30, 0.30, 0.15, 1.45],  # the same, with an indicator
        [0.00, 0.00, 0.00, 0.00, 2.00],  # the same, for each card kept
    ]
)
OPENING = 4  # the column
SCORED_OPENING, SPARED_LEFTOVER = 4.1, 0.8  # more for points played, under those options
MOST_WAITS = 4

Outlook: TypeAlias = tuple[float, float, int, tuple[float, ...]]


@rule
def greedy(g: State, setup: Setup, level: Int, key: Int, scratch: np.ndarray) -> Int:
    return best_by(_points_now, g, setup, None, key)


@rule
def heuristic(g: State, setup: Setup, level: Int, key: Int, scratch: np.ndarray) -> Int:
    return best_by(merit, g, setup, outlook(g, setup), key)


@inlined_rule
def best_by(judge: Callable[..., float], g: State, setup: Setup, view: Any, key: Int) -> Int:
    """The legal action that `judge` rates highest, with ties broken at random."""
    best, best_rating, ties = 0, -np.inf, 0
    for word in range(len(g.legal)):
        bits = g.legal[word]
        while bits:
            action = 64 * word + lowest_bit(bits)
            bits = without_lowest(bits)
            rating = judge(g, setup, view, action)
            if rating > best_rating:
                best, best_rating, ties = action, rating, 1
            elif rating == best_rating:
                ties += 1
                best = action if below(key, action, ties) == 0 else best
    return best


@rule
def _points_now(g: State, setup: Setup, view: None, action: Int) -> float:
    """An opening that scores nothing throws its card's points away."""
    kind, chosen_set = divmod(action, SETS)
    shown = state.shown_cards(g, chosen_set)
    cards = cards_played(kind, shown)
    gain = points(g, setup, g.seat, chosen_set, cards)
    if kind < OPENS and not setup.score_openings:
        return -float(gain)
    if shown | cards == WHOLE_SET and g.indicators[GROUP_COUNT * g.seat + setup.groups[chosen_set]]:
        gain += points(g, setup, g.seat, chosen_set, WHOLE_SET)
    return float(gain)


@inlined_rule
def outlook(g: State, setup: Setup) -> Outlook:
    """What bears on every action. Counting in average cards lets the weights serve any scoring."""
    total, smallest_hand, playable = 0, DECK, 0
    first = MAIN_CARDS * g.round
    for card in range(MAIN_CARDS):
        total += lookup(setup.values, first + card)
    for seat in range(setup.players):
        smallest_hand = min(smallest_hand, g.sizes[seat])
    for card in range(SET_SIZE):
        playable += count_bits(g.hands[SET_SIZE * g.seat + card] & state.started_sets(g))
    average = total / MAIN_CARDS
    group_prizes = (
        _mean_prize(g, setup, 0, average),
        _mean_prize(g, setup, 1, average),
        _mean_prize(g, setup, 2, average),
        _mean_prize(g, setup, 3, average),
    )
    return average, 1 - smallest_hand * setup.players / DECK, playable, group_prizes


@inlined_rule
def _mean_prize(g: State, setup: Setup, group: Int, average: float) -> float:
    """Of the group's sets that are still to be claimed."""
    sets = setup.group_sets[group] & ~complete_sets(g)
    total, count = 0, max(1, count_bits(sets))
    while sets:
        total += points(g, setup, g.seat, lowest_bit(sets), WHOLE_SET)
        sets = without_lowest(sets)
    return total / count - SET_SIZE * average


@inlined_rule
def merit(g: State, setup: Setup, view: Outlook, action: Int) -> float:
    """How good an action is next to the others on offer."""
    average, lateness, playable, group_prizes = view
    seat, kind = g.seat, action // SETS
    chosen_set = action - SETS * kind
    shown, held = state.shown_cards(g, chosen_set), state.held_cards(g, seat, chosen_set)
    played, opening = cards_played(kind, shown), kind < OPENS
    kept, unseen, group = held & ~played, WHOLE_SET ^ (shown | held), setup.groups[chosen_set]
    indicators = g.indicators[GROUP_COUNT * seat + group]
    claim = 1.0 * (indicators > 0)
    share = indicators / count_bits(setup.group_sets[group] & ~complete_sets(g))
    prize = points(g, setup, seat, chosen_set, WHOLE_SET) - SET_SIZE * average
    waits = min(playable - (0 if opening else count_bits(held)), MOST_WAITS) / 2
    played_points = points(g, setup, seat, chosen_set, played)
    terms = (
        float(played_points),
        float(points(g, setup, seat, chosen_set, kept)),
        points(g, setup, seat, chosen_set, unseen) - average * count_bits(unseen),
        prize * (1 - claim),
        prize * claim,
        prize * claim * lateness,
        group_prizes[group] * claim,
        average,
        average * count_bits(kept),
        average * (count_bits(played) - 1),
        average * (count_bits(unseen) == 1),
        average * claim,
        average * claim * lateness,
        average * share,
        average * waits,
        average * waits * claim,
        average * waits * count_bits(kept),
    )
    column = OPENING if opening else (kept != 0) + 2 * (unseen != 0)
    total = SCORED_OPENING * (opening and setup.score_openings) * played_points
    total += SPARED_LEFTOVER * setup.subtract_leftovers * played_points
    for row in range(len(terms)):
        total += WEIGHTS[row, column] * terms[row]
    return total
