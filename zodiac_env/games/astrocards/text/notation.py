"""Actions as text, both ways: `open Tau1`, `add Tau2 Tau4`."""

import numpy as np

from zodiac_env.games.astrocards.actions import OPENS, SET_SIZE, SETS, cards_played
from zodiac_env.games.astrocards.text.hands import Cards
from zodiac_env.support.checks import one_of
from zodiac_env.support.errors import OptionError


def action_to_string(cards: Cards, g: np.void, action: int) -> str:
    kind, index = divmod(action, SETS)
    on_table = sum((plane >> index & 1) << card for card, plane in enumerate(g["table"].tolist()))
    played = int(cards_played(kind, on_table))
    if kind >= OPENS and played.bit_count() < (kind - OPENS + 1).bit_count():
        return f"add more than {cards.sets[index]} lacks"
    names = [cards.ids[SET_SIZE * index + card] for card in range(SET_SIZE) if played >> card & 1]
    return " ".join(["open" if kind < OPENS else "add", *names])


def read_action(cards: Cards, text: str) -> list[str]:
    """A card may be given by its object's name."""
    first, *rest = text.replace(",", " ").split() or [""]
    verb = one_of("action", first, ("open", "add"))
    try:
        names = sorted(map(cards.name, rest))
    except OptionError:
        names = sorted(map(cards.name, cards.with_ids(text).replace(",", " ").split()[1:]))
    if not 1 <= len(names) <= (1 if verb == "open" else SET_SIZE):
        raise OptionError("write it as: open CARD, or add CARD [CARD [CARD]]")
    return [verb, *names]
