"""What one viewer may know of an Astrocards scene. Text and pictures read nothing else."""

from collections import Counter
from typing import cast

import numpy as np

from zodiac_env.core.signs import SIGNS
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
        self.seat, self.done, self.round = int(g["seat"]), bool(g["done"]), int(g["round"])
        self.cards = {card.id: card for card in game.edition.cards}
        self.sets = game.edition.sets
        self.values = dict(zip(self.cards, game.card_values(self.round), strict=True))
        self.table = set(game.cards.in_planes(g["table"]))
        self.scores = [int(g["scores"][seat]) / POINT for seat in self.seats]
        self.outcomes = game.outcomes(np.array([g]))[0]
        self.sizes = [int(g["sizes"][seat]) for seat in self.seats]
        self.signs = [SIGNS[sign] if sign >= 0 else "" for sign in g["signs"][: game.players]]
        self.open_sets = [name for name in self.sets if 0 < self.shown(name) < SET_SIZE]
        self.opening = bool(g["openings"]) or not self.open_sets
        shown_seats = [seat for seat in self.seats if scene.seat in (None, seat)]
        # By seat: its main cards, and then how many indicators it has of each group.
        self.hands = {seat: Counter(game.cards.hand(g, seat)) for seat in shown_seats}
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

    def face(self, name: str, width: int, height: int) -> Canvas:
        card = self.cards[name]
        return card_face(card, self.values[name], width, height, self.game.edition.picture(card))

    def shown(self, constellation: str) -> int:
        """How many of a set's cards are on the table."""
        return sum(card.id in self.table for card in self.sets[constellation])

    def worth(self, constellation: str) -> float:
        return sum(self.values[card.id] for card in self.sets[constellation])

    def held_face(self, seat: int, name: str, width: int, height: int) -> Canvas:
        if name in self.cards:
            return self.face(name, width, height)
        return indicator_face(name, self.hands[seat][name], width, height)

    def winners(self) -> list[int]:
        return [seat for seat in self.seats if self.done and self.outcomes[seat] >= 0]

    def progress(self) -> str:
        direction = "" if self.game.options["clockwise"] else ", anticlockwise"
        return f"round {self.round + 1} of {self.game.rounds}{direction}"

    def status(self) -> str:
        if not self.done:
            task = "open a set" if self.opening else "add to an open set"
            return f"{self.name(self.seat)} to {task}"
        winners, best = self.winners(), points(max(self.scores))
        if len(winners) == self.game.players:
            return f"A tie at {best}"
        verb = "wins" if len(winners) == 1 else "win"
        return f"{' and '.join(map(self.name, winners))} {verb} with {best}"

    def last_action(self) -> str:
        if (before := self.scene.before) is None or not self.words:
            return ""
        parts = [f"{self.name(int(before['seat']))}: {self.words}"]
        parts += [f"{self.name(it.seat)} {it.text}" for it in consequences(self.scene)]
        if self.done or self.round != before["round"]:
            parts.append("the round ends")
        return "; ".join(parts)
