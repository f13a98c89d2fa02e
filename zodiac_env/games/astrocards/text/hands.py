"""Cards by name: reading hands into a state, and listing them from one."""

import re
from collections import Counter
from typing import Any

import numpy as np

from zodiac_env.games.astrocards.actions import SET_SIZE, SETS
from zodiac_env.games.astrocards.edition import GROUPS, Edition
from zodiac_env.games.astrocards.state import GROUP_COUNT, SEATS
from zodiac_env.support.checks import items, one_of
from zodiac_env.support.errors import OptionError

Hands = list[list[str]]


class Cards:
    """The names of the cards in play. An indicator's name is its group's."""

    def __init__(self, edition: Edition) -> None:
        self.ids = [card.id for card in edition.cards]  # at [4 * set + card]
        self.sets = [card.constellation for card in edition.cards[::SET_SIZE]]
        self.groups = [card.group for card in edition.cards[::SET_SIZE]]
        self._indices = {name: index for index, name in enumerate(self.ids)}
        self._spellings = {name.lower(): name for name in (*self.ids, *GROUPS)}
        named = Counter(card.name.lower() for card in edition.cards)
        self._ids_by_name = {
            name: card.id
            for card in edition.cards
            if named[name := card.name.lower()] == 1 and name not in self._spellings
        }

    def with_ids(self, text: str) -> str:
        """Ids in place of objects' names, such as Aldebaran, unless two cards share the name."""
        names = "|".join(map(re.escape, sorted(self._ids_by_name, key=len, reverse=True)))
        words = " ".join(text.lower().split())
        return re.sub(
            rf"(?<![^ ,])(?:{names})(?![^ ,])", lambda it: self._ids_by_name.get(it[0], ""), words
        )

    def name(self, typed: Any) -> str:
        known = self._spellings.get(typed.strip().lower()) if isinstance(typed, str) else None
        return known or one_of("card", typed, (*GROUPS, *self.ids))

    def place(self, name: str) -> tuple[int, int]:
        """A main card's set, and its number within the set from 0."""
        return divmod(self._indices[name], SET_SIZE)

    def in_planes(self, planes: np.ndarray) -> list[str]:
        bits = planes.tolist()
        return [name for i, name in enumerate(self.ids) if bits[i % SET_SIZE] >> i // SET_SIZE & 1]

    def hand(self, g: np.void, seat: int) -> list[str]:
        """Main cards in the edition's order, then indicators."""
        counts = g["indicators"].reshape(SEATS, GROUP_COUNT)[seat]
        indicators = [group for group, n in zip(GROUPS, counts, strict=True) for _ in range(n)]
        return self.in_planes(g["hands"].reshape(SEATS, SET_SIZE)[seat]) + indicators

    def read_hands(self, hands: Any, players: int) -> Hands:
        by_seat = [[self.name(card) for card in items("a hand", h)] for h in items("hands", hands)]
        if len(by_seat) != players:
            raise OptionError(f"hands must be given for {players} players, not {len(by_seat)}")
        for name, copies in Counter(card for hand in by_seat for card in hand).items():
            if copies > 1 and name not in GROUPS:
                raise OptionError(f"{name} is in the hands {copies} times")
        return by_seat

    def read_deal(self, hands: Any, players: int) -> Hands:
        """Hands that split the whole deck as a deal does."""
        by_seat = self.read_hands(hands, players)
        dealt = Counter(card for hand in by_seat for card in hand)
        if missing := [name for name in self.ids if not dealt[name]]:
            raise OptionError(f"the hands lack {len(missing)} main cards, such as {missing[0]}")
        self.check_indicators(by_seat, complete=0)
        sizes = [len(hand) for hand in by_seat]
        if max(sizes) - min(sizes) > 1:
            raise OptionError(f"hand sizes may differ by at most one, but they are {sizes}")
        return by_seat

    def check_indicators(self, hands: Hands, complete: int) -> None:
        """The hands must hold an indicator for each set that is not complete."""
        for group in GROUPS:
            held = sum(hand.count(group) for hand in hands)
            due = sum(self.groups[i] == group and not complete >> i & 1 for i in range(SETS))
            if held != due:
                raise OptionError(f"the hands must hold {due} {group} indicators, not {held}")

    def planes(self, names: list[str]) -> list[int]:
        planes = [0] * SET_SIZE
        for index, card in (self.place(name) for name in names if name not in GROUPS):
            planes[card] |= 1 << index
        return planes

    def give(self, g: np.void, hands: Hands) -> None:
        seats = [*hands, *[[]] * (SEATS - len(hands))]
        g["hands"] = [plane for hand in seats for plane in self.planes(hand)]
        g["indicators"] = [hand.count(group) for hand in seats for group in GROUPS]
