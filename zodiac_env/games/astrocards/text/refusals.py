"""Which rule forbids an action, told from the table and the player's own hand alone."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from zodiac_env.games.astrocards.actions import SET_SIZE
from zodiac_env.games.astrocards.edition import GROUPS
from zodiac_env.games.astrocards.text.hands import Cards


def objections(cards: Cards, g: np.void, verb: str, *names: str) -> Iterator[str]:
    if any(name in GROUPS for name in names):
        yield "an indicator is played for you, when you claim a completed set of its group"
    if len(set(names)) < len(names):
        yield "it names a card twice"
    table, hand = cards.in_planes(g["table"]), cards.hand(g, int(g["seat"]))
    for name in names:
        if name in table:
            yield f"{name} is already on the table"
        if name not in hand:
            yield f"{name} is not in your hand"
    sets = {cards.place(name)[0] for name in names}
    if len(sets) > 1:
        yield "a turn adds cards to one set only"

    index = sets.pop()
    laid = Counter(cards.place(name)[0] for name in table)
    started = index in laid
    opening = g["openings"] or all(count == SET_SIZE for count in laid.values())
    if opening and verb == "add":
        yield "you must open a new set now, with: open CARD"
    if not opening and verb == "open":
        yield "while a set is open you must add to one, with: add CARD [CARD [CARD]]"
    if opening and started:
        yield f"the {cards.sets[index]} set is already open, and you must open a new one"
    if not opening and not started:
        yield f"the {cards.sets[index]} set is not open yet, and you must add to one that is"
