"""A deal as explicit draws: who starts, if that is drawn, and then the seat that gets each card."""

from collections.abc import Sequence

import numpy as np

from zodiac_env.core.game import Draws
from zodiac_env.core.rule import Setup
from zodiac_env.games.astrocards.actions import SET_SIZE, SETS
from zodiac_env.games.astrocards.state import (
    DECK,
    DRAWN,
    FIRST_PLAYER,
    GROUP_COUNT,
    MAIN_CARDS,
    SEATS,
    seat_after,
)
from zodiac_env.games.astrocards.text.hands import Cards

BITS = 1 << np.arange(SETS)


class DealDraws(Draws):
    """The cards come in the edition's order, and then each set's indicator."""

    def __init__(self, cards: Cards, setup: Setup) -> None:
        self._setup, self._names = setup, [*cards.ids, *cards.groups]
        self.most_outcomes = setup.players
        self.most_draws = DECK * setup.rounds + (setup.first_player == DRAWN)
        self.most_actions = MAIN_CARDS * setup.rounds

    def count(self, g: np.void) -> int:
        return DECK + int(self._setup.first_player == DRAWN and g["round"] == 0)

    def weights(self, g: np.void, drawn: Sequence[int]) -> Sequence[int]:
        """By the room left in each hand."""
        setup, draws_first = self._setup, self.count(g) - DECK
        if len(drawn) < draws_first:
            return [1] * setup.players
        first = drawn[0] if draws_first else int(g["padding"][FIRST_PLAYER])
        room = [0] * setup.players
        for place in range(setup.players):
            seat = seat_after(setup, first, (int(g["round"]) + place) % setup.players)
            room[seat] = len(range(place, DECK, setup.players)) - drawn[draws_first:].count(seat)
        return room

    def to_string(self, g: np.void, drawn: Sequence[int], outcome: int) -> str:
        card = len(drawn) - (self.count(g) - DECK)
        return f"seat {outcome} starts" if card < 0 else f"{self._names[card]} to seat {outcome}"

    def arrange(self, g: np.void, drawn: Sequence[int]) -> None:
        if len(drawn) > DECK:
            g["padding"][FIRST_PLAYER] = drawn[0]
        owners = np.array(drawn[-DECK:])
        held = np.arange(SEATS)[:, None, None] == owners[:MAIN_CARDS].reshape(SETS, SET_SIZE).T
        g["hands"] = (held @ BITS).ravel()
        g["indicators"] = self._indicators(owners)

    def leading_to(self, drawn: Sequence[int], now: np.void, sampled: np.void) -> Sequence[int]:
        """What has been played stays with whoever played it."""
        owners = np.array(drawn[-DECK:])
        held = self._indicators(owners) - now["indicators"] + sampled["indicators"]
        for group, counts in enumerate(held.reshape(SEATS, GROUP_COUNT).T):
            owners[MAIN_CARDS:][self._setup.groups == group] = np.repeat(range(SEATS), counts)
        seats, cards, sets = np.nonzero(sampled["hands"].reshape(SEATS, SET_SIZE, 1) & BITS)
        owners[SET_SIZE * sets + cards] = seats
        return [*drawn[:-DECK], *owners.tolist()]

    def _indicators(self, owners: np.ndarray) -> np.ndarray:
        slots = GROUP_COUNT * owners[MAIN_CARDS:] + self._setup.groups
        return np.bincount(slots, minlength=SEATS * GROUP_COUNT)
