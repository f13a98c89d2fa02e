"""The claims, skips and losses that an action brought about, which take no step of their own."""

from collections.abc import Iterator
from types import SimpleNamespace

import numpy as np

from zodiac_env.core.game import Event
from zodiac_env.core.rule import Setup
from zodiac_env.games.astrocards import rules, state
from zodiac_env.games.astrocards.actions import OPENS, SET_SIZE, SETS, cards_played
from zodiac_env.games.astrocards.edition import GROUPS, Edition
from zodiac_env.games.astrocards.state import GROUP_COUNT, POINT, seat_after

FIELDS = ("round", "signs", "seat", "openings", "resume", "table", "indicators")  # that rules read


def events(
    edition: Edition, setup: Setup, before: np.void, action: int, after: np.void
) -> Iterator[Event]:
    g = SimpleNamespace(**{name: before[name].astype(np.int64) for name in FIELDS})
    kind, index = divmod(action, SETS)
    seat, shown = int(g.seat), int(state.shown_cards(g, index))
    cards, gains = int(cards_played(kind, shown)), after["scores"] - before["scores"]
    gains[seat] -= rules.points(g, setup, seat, index, cards) * (
        kind >= OPENS or setup.score_openings
    )
    rules.pass_on(g, setup)

    if shown | cards == rules.WHOLE_SET:
        card, group = edition.cards[SET_SIZE * index], int(setup.groups[index])
        order = (int(seat_after(setup, seat, places)) for places in range(setup.players))
        claimer = next(one for one in order if g.indicators[GROUP_COUNT * one + group])
        worth = int(rules.points(g, setup, claimer, index, rules.WHOLE_SET))
        yield Event(claimer, f"claims {card.constellation_name}, {GROUPS[group]}", worth / POINT)
        gains[claimer] -= worth
        g.seat, g.openings, g.resume = claimer, 1, seat_after(setup, seat, 1)

    if after["done"] or after["round"] != before["round"]:
        for loser in np.flatnonzero(gains).tolist():
            yield Event(loser, "is left with cards", int(gains[loser]) / POINT)
        return
    g.table = after["table"]
    while (g.seat, g.openings) != (after["seat"], after["openings"]):
        yield Event(
            int(g.seat), f"is skipped: no card to {'open' if rules.offered_sets(g)[1] else 'add'}"
        )
        rules.pass_on(g, setup)
