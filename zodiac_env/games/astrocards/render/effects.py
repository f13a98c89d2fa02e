"""What an action scores, claims and keeps back, told from the table and its player's hand."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from zodiac_env.games.astrocards.render.view import View
from zodiac_env.rendering.board import Note
from zodiac_env.rendering.scene import Scene
from zodiac_env.rendering.words import listed, points

MOST_NOTES = 3


def effects(scene: Scene) -> list[Note]:
    assert scene.before is not None
    verb, *ids = scene.last_action.split()
    view = View(replace(scene, seat=int(scene.before["seat"]))).earlier()
    played = _Set(view, view.cards[ids[0]].constellation, ids)
    notes = _opening(played) if verb == "open" else _adding(played)
    return [*islice(notes, MOST_NOTES)]


class _Set:
    """As the player on turn knows it, once they have laid some of its cards."""

    def __init__(self, view: View, name: str, laid: list[str]) -> None:
        self.view, self.name, self.laid = view, name, laid
        hand, cards = view.hands[view.seat], view.sets[name]
        self.title, self.group = cards[0].constellation_name, cards[0].group
        missing = [it.id for it in cards if it.id not in view.table and it.id not in laid]
        self.kept = [card for card in missing if card in hand]
        self.elsewhere = [card for card in missing if card not in hand]
        self.can_claim = hand[self.group] > 0
        self.indicator = f"{'an' if self.group[0] == 'e' else 'a'} {self.group} indicator"
        self.doubled = ", doubled by the sign" * view.doubled(name, view.seat)
        self.worth = points(view.worth(name, view.seat))
        self.printed_worth = points(view.worth(name))

    def value(self, cards: list[str]) -> str:
        return points(sum(self.view.value(card, self.view.seat) for card in cards))


def _opening(it: _Set) -> Iterator[Note]:
    free = "" if it.view.game.options["score_openings"] else " for nothing"
    if it.kept:
        yield Note(
            f"It lays {it.value(it.laid)} points{free}, so that {listed(it.kept)} can then be "
            f"added for {it.value(it.kept)}{it.doubled}.",
            (*it.kept,),
        )
    else:
        yield Note(
            f"It lays {it.value(it.laid)} points{free}, with no other card of {it.title} to follow."
        )
    if not it.can_claim:
        text = f"Without {it.indicator}, the {it.printed_worth} for {it.title} will go to another."
        yield Note(text, (it.group,), True)
    elif it.kept:
        text = f"Laying its last card would claim {it.worth}, with {it.indicator}."
        yield Note(text, (it.group, *it.kept))


def _adding(it: _Set) -> Iterator[Note]:
    yield Note(f"It scores {it.value(it.laid)}{it.doubled}.")
    marks = (it.name, it.group)
    if it.kept:
        after = f", and laying the last claims {it.worth}" * it.can_claim
        text = f"It keeps back {listed(it.kept)}, so nobody else can complete {it.title}{after}."
        yield Note(text, (*it.kept, it.name))
    elif it.elsewhere:
        short = f"It leaves {it.title} to whoever holds {listed(it.elsewhere)}"
        chance = "who has the first chance to claim" if it.can_claim else "and another will claim"
        yield Note(f"{short}, {chance} its {it.printed_worth}.", (it.name,), len(it.elsewhere) == 1)
    elif it.can_claim:
        yield Note(f"It completes {it.title}, and claims {it.worth} with {it.indicator}.", marks)
    else:
        text = f"It completes {it.title} without {it.indicator}, so another claims its"
        yield Note(f"{text} {it.printed_worth}.", marks, True)
    others = (_Set(it.view, name, []) for name in it.view.open_sets if name != it.name)
    for other in sorted(others, key=lambda other: -it.view.worth(other.name)):
        if other.kept:
            yield Note(_waiting(other), (*other.kept, other.name))


def _waiting(it: _Set) -> str:
    """Of another open set, which cannot be completed without this hand."""
    holding = f"It holds on to {listed(it.kept)}"
    if not it.can_claim:
        return f"{holding}, which keeps the {it.printed_worth} for {it.title} from the others."
    if it.elsewhere:
        return f"{holding}, to complete {it.title} and claim {it.worth} once the rest is laid."
    return f"{holding}: nobody else can complete {it.title}, so its claim of {it.worth} can wait."
