"""Shuffling and dealing. Written twice, since the two back ends need different shapes of loop."""

import numpy as np

from zodiac_env.core.chance import below, mix
from zodiac_env.core.rule import Setup, State, compiled_as
from zodiac_env.games.astrocards import state
from zodiac_env.games.astrocards.actions import SET_SIZE, SETS
from zodiac_env.games.astrocards.state import DECK, GROUP_COUNT, MAIN_CARDS, SEATS, seat_after

# Card `25 * k + set` is that set's main card k + 1, or its indicator for k = 4. Dealing a shuffled
# deck round the table is the same as shuffling the list of who gets each card, which both do by
# Fisher and Yates's method, inside out.


def _deal_one(g: State, setup: Setup) -> None:
    key, first = mix(g.chance, g.round), state.starter(g, setup)
    owners = np.zeros(DECK, np.uint8)
    place = 0
    for card in range(DECK):
        other = below(key, card, card + 1)
        owners[card] = owners[other]
        owners[other] = seat_after(setup, first, place)
        place = place + 1 if place + 1 < setup.players else 0
    for slot in range(SEATS * SET_SIZE):
        g.hands[slot] = 0
        g.indicators[slot] = 0
    for dealt_set in range(SETS):
        for card in range(SET_SIZE):
            g.hands[SET_SIZE * owners[SETS * card + dealt_set] + card] |= 1 << dealt_set
        g.indicators[GROUP_COUNT * owners[MAIN_CARDS + dealt_set] + setup.groups[dealt_set]] += 1


@compiled_as(_deal_one)
def deal(g: State, setup: Setup) -> None:
    """Fill the hands for the round that `g.round` names."""
    games, cards = len(g), np.arange(DECK)[:, None]
    others = below(mix(g.chance, g.round), cards, cards + 1) * games + np.arange(games)
    first = np.broadcast_to(state.starter(g, setup), games)
    seats = seat_after(setup, first, cards % setup.players).astype(np.uint8)
    owners = np.zeros((DECK, games), np.uint8)
    flat = owners.ravel()
    for owner, other, seat in zip(owners, others, seats, strict=True):
        owner[:] = flat[other]
        flat[other] = seat

    held = (owners == np.arange(SEATS, dtype=np.uint8)[:, None, None]).reshape(
        SEATS, -1, SETS, games
    )
    planes = np.einsum("s,pksg->pkg", 1 << np.arange(SETS, dtype=np.int32), held)
    g.hands.fill(planes[:, :SET_SIZE].reshape(-1, games))
    counts = np.bitwise_count(planes[:, SET_SIZE, None] & setup.group_sets[:, None])
    g.indicators.fill(counts.reshape(-1, games))
