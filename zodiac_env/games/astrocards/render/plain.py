"""Astrocards as plain text."""

import textwrap
from collections.abc import Iterable

from zodiac_env.games.astrocards.actions import SET_SIZE
from zodiac_env.games.astrocards.edition.cards import GROUPS, Card
from zodiac_env.games.astrocards.render.view import View
from zodiac_env.rendering.scene import Scene
from zodiac_env.rendering.words import counted, points

WIDTH = 79


def text(scene: Scene) -> str:
    view = View(scene)
    lines = [f"{view.game.title}: {view.progress()}", "", *_scores(view), "", *_table(view)]
    for seat in view.hands:
        lines += ["", *_hand(view, seat)]
    lines.append("")
    if last := view.last_action():
        lines += textwrap.wrap(f"Last action, {last}", WIDTH, subsequent_indent="  ")
    return "\n".join(line.rstrip() for line in [*lines, view.status()])


def _scores(view: View) -> list[str]:
    names = [
        view.name(seat) + (f" ({sign.title()})" if sign else "")
        for seat, sign in enumerate(view.signs)
    ]
    lines = []
    for seat, name in enumerate(names):
        pointer = ">" if seat == view.seat and not view.done else " "
        score, size = points(view.scores[seat]), counted(view.sizes[seat], "card")
        lines.append(f"{pointer} {name:{max(map(len, names))}}  {score:>6} points  {size:>8}")
    return lines


def _table(view: View) -> list[str]:
    lines = ["Open sets:" if view.open_sets else "Open sets: none"]
    for name in view.open_sets:
        cards = view.sets[name]
        worth = points(view.worth(name))
        lines.append(f"  {cards[0].constellation_name} ({cards[0].group}, worth {worth})")
        shown = [f"{_valued(view, c)} {c.name} ({c.corner})," for c in cards if c.id in view.table]
        missing = " ".join(_valued(view, card) for card in cards if card.id not in view.table)
        lines += _flow("    ", [*shown, f"lacks {missing}"])
    for label, shown_cards in (("Complete:", SET_SIZE), ("Unopened:", 0)):
        names = [name for name in view.sets if view.shown(name) == shown_cards]
        lines += _flow(f"{label} ", names or ["none"])
    return lines


def _hand(view: View, seat: int) -> list[str]:
    hand = view.hands[seat]
    cards = [view.cards[name] for name in hand if name in view.cards]
    playable = [card for card in cards if card.id in view.playable]
    lines = [f"Hand of {view.name(seat)}:" + " empty" * (not hand)]
    others = [card for card in cards if card not in playable]
    for heading, listed in (("can play:", playable), ("others:" if playable else "cards:", others)):
        lines += [f"  {heading}"] * bool(listed)
        for group in GROUPS:
            named = [
                _valued(view, card, seat) + f" {card.name}," * (card in playable)
                for card in listed
                if card.group == group
            ]
            lines += _flow(f"    {group:11}", named)
            lines[-1] = lines[-1].removesuffix(",")
    held = ", ".join(f"{hand[group]} {group}" for group in GROUPS if group in hand)
    return lines + [f"  indicators: {held}"] * bool(held)


def _valued(view: View, card: Card, seat: int | None = None) -> str:
    doubled = "(doubled)" * view.doubled(card.constellation, seat)
    return f"{card.id}={points(view.value(card.id, seat))}{doubled}"


def _flow(label: str, pieces: Iterable[str]) -> list[str]:
    """Lines that break only between pieces, and hang from the label."""
    lines: list[str] = []
    for piece in pieces:
        if lines and len(lines[-1]) + len(piece) < WIDTH:
            lines[-1] += f" {piece}"
        else:
            lines.append((" " * len(label) if lines else label) + piece)
    return lines
