"""What one viewer may know of an Astrocards scene. Text and pictures read nothing else."""

from collections import Counter
from dataclasses import replace
from typing import cast

from zodiac_env.core.signs import NO_SIGN, SIGNS
from zodiac_env.games.astrocards.actions import SET_SIZE
from zodiac_env.games.astrocards.game import Astrocards
from zodiac_env.games.astrocards.render.cards import card_face, indicator_face
from zodiac_env.games.astrocards.state import POINT
from zodiac_env.rendering.canvas import Canvas
from zodiac_env.rendering.history import consequences
from zodiac_env.rendering.scene import Scene
from zodiac_env.rendering.words import points


class View:
    def __init__(self, scene: Scene) -> None:
        game, g = cast(Astrocards, scene.game), scene.g
        self.scene, self.game, self.name = scene, game, scene.name
        self.seats = range(game.players)
        self.seat, self.done, self.round = int(g["seat"]), scene.done, int(g["round"])
        self.cards = {card.id: card for card in game.edition.cards}
        self.sets = game.edition.sets
        self.values = dict(zip(self.cards, game.card_values(self.round), strict=True))
        self.table = set(game.cards.in_planes(g["table"]))
        self.scores = [int(g["scores"][seat]) / POINT for seat in self.seats]
        self.sizes = [int(g["sizes"][seat]) for seat in self.seats]
        self.signs = [SIGNS[sign] if sign >= 0 else "" for sign in g["signs"][: game.players]]
        self.open_sets = [name for name in self.sets if 0 < self.shown(name) < SET_SIZE]
        self.opening = bool(g["openings"]) or not self.open_sets
        self.task = "open a set" if self.opening else "add to an open set"
        shown_seats = [seat for seat in self.seats if scene.seat in (None, seat)]
        # By seat: its main cards, and then how many indicators it has of each group.
        self.hands = {seat: Counter(game.cards.hand(g, seat)) for seat in shown_seats}
        # Whose hand a page shows, and so whose points: of several, that of the seat on turn.
        self.holder = self.seat if self.seat in self.hands else next(iter(self.hands), None)
        self.playable = [
            name
            for name in self.hands.get(self.seat, ())
            if name in self.cards and not self.done
            if (self.shown(self.cards[name].constellation) == 0) == self.opening
        ]
        self.words = scene.last_action
        # The last action's cards, unless a new deal has cleared them from the table.
        self.latest = [name for name in self.words.split()[1:] if name in self.table]
        self.gains = [0.0] * game.players
        if scene.before is not None:
            self.gains = ((g["scores"] - scene.before["scores"]) / POINT).tolist()[: game.players]

    def earlier(self) -> "View":
        """Before the last action, if there is one."""
        scene = self.scene
        if scene.before is None:
            return self
        return View(Scene(self.game, scene.before, scene.seat, names=scene.names))

    def doubled(self, constellation: str, seat: int | None) -> bool:
        """Whether it is the constellation of that seat's sign."""
        sign = NO_SIGN if seat is None else int(self.scene.g["signs"][seat])
        return sign == [*self.sets].index(constellation)

    def value(self, name: str, seat: int | None = None) -> float:
        """To that seat, or else as printed."""
        return self.values[name] * (1 + self.doubled(self.cards[name].constellation, seat))

    def face(self, name: str, width: int, height: int, seat: int | None = None) -> Canvas:
        card, value = self.cards[name], self.value(name, seat)
        photo, doubled = self.game.edition.picture(card), self.doubled(card.constellation, seat)
        return card_face(card, value, width, height, photo, doubled)

    def shown(self, constellation: str) -> int:
        """How many of a set's cards are on the table."""
        return sum(card.id in self.table for card in self.sets[constellation])

    def worth(self, constellation: str, seat: int | None = None) -> float:
        return sum(self.value(card.id, seat) for card in self.sets[constellation])

    def held_face(self, seat: int, name: str, width: int, height: int) -> Canvas:
        if name in self.cards:
            return self.face(name, width, height, seat)
        return indicator_face(name, self.hands[seat][name], width, height)

    def progress(self) -> str:
        direction = "" if self.game.options["clockwise"] else ", anticlockwise"
        return f"round {self.round + 1} of {self.game.rounds}{direction}"

    def status(self) -> str:
        if not self.done:
            return f"{self.name(self.seat)} to {self.task}"
        winners, resigned = self.scene.winners, self.scene.resigned
        best = points(self.scores[winners[0]])
        if len(winners) == self.game.players:
            return f"A tie at {best}"
        verb = "wins" if len(winners) == 1 else "win"
        how = f" with {best}" if resigned is None else f": {self.name(resigned)} resigned"
        return f"{' and '.join(map(self.name, winners))} {verb}{how}"

    def last_action(self) -> str:
        if (before := self.scene.before) is None or not self.words:
            return ""
        name = replace(self.scene, names=self.scene.names_before or self.scene.names).name
        parts = [f"{name(int(before['seat']))}: {self.words}"]
        parts += [f"{name(it.seat)} {it.text}" for it in consequences(self.scene)]
        if self.scene.g["done"] or self.round != before["round"]:
            parts.append("the round ends")
        return "; ".join(parts)
