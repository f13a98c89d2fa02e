"""One-move players. They read only their own hand and what is public. This is only compiled."""

import numpy as np

from zodiac_env.core.chance import below
from zodiac_env.core.rule import Int, Setup, State, count_bits, lowest_bit, rule
from zodiac_env.games.astrocards.actions import CARDS_PLAYED, OPENS, SET_SIZE, SETS
from zodiac_env.games.astrocards.rules import WHOLE_SET, points
from zodiac_env.games.astrocards.state import GROUP_COUNT, shown_cards


@rule
def greedy(g: State, setup: Setup, level: Int, key: Int, scratch: np.ndarray) -> Int:
    return _best_action(g, setup, key, _points_now)


@rule
def heuristic(g: State, setup: Setup, level: Int, key: Int, scratch: np.ndarray) -> Int:
    return _best_action(g, setup, key, _merit)


@rule
def _best_action(g: State, setup: Setup, key: Int, merit_of: State) -> Int:
    best, best_merit, ties = 0, -np.inf, 0
    for word in range(len(g.legal)):
        bits = g.legal[word]
        while bits:
            action = 64 * word + lowest_bit(bits)
            bits &= bits - 1
            merit = merit_of(g, setup, action // SETS, action % SETS)
            if merit > best_merit:
                best, best_merit, ties = action, merit, 1
            elif merit == best_merit:
                ties += 1
                best = action if below(key, action, ties) == 0 else best
    return best


@rule
def _points_now(g: State, setup: Setup, kind: Int, chosen_set: Int) -> float:
    """An opening that scores nothing throws its card's points away."""
    shown = shown_cards(g, chosen_set)
    cards = CARDS_PLAYED[16 * kind + shown]
    gain = points(g, setup, g.seat, chosen_set, cards)
    if kind < OPENS and not setup.score_openings:
        return -float(gain)
    if shown | cards == WHOLE_SET and g.indicators[GROUP_COUNT * g.seat + setup.groups[chosen_set]]:
        gain += points(g, setup, g.seat, chosen_set, WHOLE_SET)
    return float(gain)


@rule
def _merit(g: State, setup: Setup, kind: Int, chosen_set: Int) -> float:
    cards = CARDS_PLAYED[16 * kind + shown_cards(g, chosen_set)]
    held = 0
    for card in range(SET_SIZE):
        held |= ((g.hands[SET_SIZE * g.seat + card] >> chosen_set) & 1) << card
    kept = held & ~cards
    can_claim = g.indicators[GROUP_COUNT * g.seat + setup.groups[chosen_set]] > 0
    whole = points(g, setup, g.seat, chosen_set, WHOLE_SET)
    if kind < OPENS:
        control = whole * can_claim * count_bits(kept) / 4
        return _points_now(g, setup, kind, chosen_set) + control
    gain = _points_now(g, setup, kind, chosen_set)
    return gain + whole * (kept != 0) * (1.0 if can_claim else 0.5)
