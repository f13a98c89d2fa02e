"""Actions as text, both ways: `open Tau1`, `add Tau2 Tau4`."""

import numpy as np

from zodiac_env.core.game import legal_actions
from zodiac_env.games.astrocards.actions import OPENS, SET_SIZE, SETS, cards_played
from zodiac_env.games.astrocards.text.hands import Cards
from zodiac_env.games.astrocards.text.refusals import reason
from zodiac_env.support.checks import one_of, shown
from zodiac_env.support.errors import IllegalActionError, OptionError, ParseError


def action_to_string(cards: Cards, g: np.void, action: int) -> str:
    kind, index = divmod(action, SETS)
    on_table = sum((plane >> index & 1) << card for card, plane in enumerate(g["table"].tolist()))
    played = int(cards_played(kind, on_table))
    if kind >= OPENS and played.bit_count() < (kind - OPENS + 1).bit_count():
        return f"add more than {cards.sets[index]} lacks"
    names = [cards.ids[SET_SIZE * index + card] for card in range(SET_SIZE) if played >> card & 1]
    return " ".join(["open" if kind < OPENS else "add", *names])


def parse_action(cards: Cards, text: str) -> tuple[str, list[str]]:
    """The verb and the sorted cards of a well-formed action, whether or not it is legal."""
    first, *rest = text.replace(",", " ").split() or [""]
    try:
        verb = one_of("action", first, ("open", "add"))
        if not 1 <= len(rest) <= (1 if verb == "open" else SET_SIZE):
            raise OptionError("write it as: open CARD, or add CARD [CARD [CARD]]")
        return verb, sorted(cards.name(word) for word in rest)
    except OptionError as error:
        raise ParseError(f"cannot read {shown(text)}: {error}") from None


def string_to_action(cards: Cards, g: np.void, text: str) -> int:
    try:
        verb, names = parse_action(cards, text)
    except ParseError:
        if (by_id := cards.with_ids(text)).split() == text.lower().split():
            raise
        verb, names = parse_action(cards, by_id)
    wanted = " ".join([verb, *names])
    for action in legal_actions(g):
        if action_to_string(cards, g, action) == wanted:
            return action
    raise IllegalActionError(f"{wanted} is not legal here: {reason(cards, g, verb, names)}")
