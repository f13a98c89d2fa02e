"""Draws other seats' hands afresh, to fit all that one seat has seen. This is only compiled.

Cards that some seat is known not to hold are dealt first, each to a seat in proportion to its free
places, but never so that the rest could not be dealt (Hall's condition). No true hand is read.
"""

import numpy as np

from zodiac_env.core.chance import below, mix
from zodiac_env.core.rule import Int, Setup, State, count_bits, rule
from zodiac_env.games.astrocards.actions import SET_SIZE, SETS
from zodiac_env.games.astrocards.rules import find_legal, held_sets, offered_sets
from zodiac_env.games.astrocards.state import DECK, GROUP_COUNT, MAIN_CARDS, SEATS, complete_sets

HIDDEN_HANDS = -5  # a label under the episode's key
FREE_TRIES = 16


@rule
def determinize(g: State, setup: Setup, seat: Int) -> None:
    cards, holders = np.empty(DECK, np.int64), np.empty(DECK, np.int64)
    count = _unseen_cards(g, setup, seat, cards, holders)
    # The seat on turn was not skipped, so it holds a card to play. Redealing until it does keeps
    # the odds right; if that is too unlikely, it is handed one.
    offered = 0 if g.done or g.seat == seat else offered_sets(g)[0]
    key = mix(g.chance, HIDDEN_HANDS)
    for attempt in range(FREE_TRIES + 1):
        needed = offered if attempt == FREE_TRIES else 0
        _deal_unseen(g, setup, seat, cards[:count], holders[:count], needed, mix(key, attempt))
        if offered == 0 or offered & held_sets(g, g.seat):
            break
    find_legal(g)


@rule
def _unseen_cards(g: State, setup: Setup, seat: Int, cards: np.ndarray, holders: np.ndarray) -> int:
    """List the cards out of sight, each with a bit for every seat that may hold it."""
    count = 0
    for unseen_set in range(SETS):
        possible = 0
        for other in range(setup.players):
            possible |= (other != seat and not (g.voids[other] >> unseen_set) & 1) << other
        for card in range(SET_SIZE):
            if not ((g.table[card] | g.hands[SET_SIZE * seat + card]) >> unseen_set) & 1:
                cards[count], holders[count] = SETS * card + unseen_set, possible
                count += 1
    for group in range(GROUP_COUNT):
        possible = 0
        for other in range(setup.players):
            possible |= (other != seat and not (g.lacks[other] >> group) & 1) << other
        unplayed = count_bits(setup.group_sets[group] & ~complete_sets(g))
        for _ in range(unplayed - g.indicators[GROUP_COUNT * seat + group]):
            cards[count], holders[count] = MAIN_CARDS + group, possible
            count += 1
    return count


@rule
def _deal_unseen(
    g: State, setup: Setup, seat: Int, cards: np.ndarray, holders: np.ndarray, needed: Int, key: Int
) -> None:
    """`needed` names sets of which the seat on turn is first handed a card."""
    others = ((1 << setup.players) - 1) ^ (1 << seat)
    room = np.zeros(SEATS, np.int64)
    for other in range(setup.players):
        if other != seat:
            room[other] = g.sizes[other]
            for k in range(SET_SIZE):
                g.hands[SET_SIZE * other + k] = g.indicators[GROUP_COUNT * other + k] = 0
    # For each group of seats, its free places less the cards that only it can take.
    slack = np.zeros(others + 1, np.int64)
    for seats in range(others):
        for other in range(setup.players):
            slack[seats] += room[other] * ((seats >> other) & 1)
    for possible in holders:
        for seats in range(others if possible != others else 0):
            slack[seats] -= possible & ~seats == 0

    handed, start = -1, below(key, -1, len(cards))
    for step in range(len(cards) if needed else 0):
        i = (start + step) % len(cards)
        playable = cards[i] < MAIN_CARDS and (needed >> cards[i] % SETS) & 1
        if playable and (_takers(holders[i], others, slack) >> g.seat) & 1:
            _use_slack(holders[i], np.int64(g.seat), others, slack)
            _give(g, cards[i], np.int64(g.seat), room)
            handed = i
            break
    for restricted in (True, False):
        for step in range(len(cards)):
            i = start + step if start + step < len(cards) else start + step - len(cards)
            if i != handed and (holders[i] != others) == restricted:
                takers = _takers(holders[i], others, slack) if restricted else others
                taker = _by_room(takers, room, key, i)
                if restricted:
                    _use_slack(holders[i], taker, others, slack)
                _give(g, cards[i], taker, room)


@rule
def _takers(possible: Int, others: Int, slack: np.ndarray) -> Int:
    """The seats that can take this card and still leave a place for every other card."""
    takers = possible
    for seats in range(others):
        if slack[seats] <= 0 and possible & ~seats and seats & ~others == 0:
            takers &= ~seats
    return takers


@rule
def _use_slack(possible: Int, taker: Int, others: Int, slack: np.ndarray) -> None:
    for seats in range(others):
        slack[seats] -= (seats >> taker) & 1 & (possible & ~seats != 0)


@rule
def _by_room(takers: Int, room: np.ndarray, key: Int, label: Int) -> Int:
    total = 0
    for seat in range(SEATS):
        total += room[seat] * ((takers >> seat) & 1)
    place, taker = below(key, label, total), 0
    for seat in range(SEATS - 1):
        place -= room[seat] * ((takers >> seat) & 1)
        taker += place >= 0
    return taker


@rule
def _give(g: State, card: Int, taker: Int, room: np.ndarray) -> None:
    room[taker] -= 1
    if card < MAIN_CARDS:
        g.hands[SET_SIZE * taker + card // SETS] |= 1 << card % SETS
    else:
        g.indicators[GROUP_COUNT * taker + card - MAIN_CARDS] += 1
