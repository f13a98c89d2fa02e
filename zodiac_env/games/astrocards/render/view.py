"""What one viewer may know of an Astrocards scene. Text and pictures read nothing else."""

from collections import Counter
from typing import NamedTuple, cast

import numpy as np

from zodiac_env.core.signs import SIGNS
from zodiac_env.games.astrocards.actions import SET_SIZE
from zodiac_env.games.astrocards.edition.cards import GROUPS, Card
from zodiac_env.games.astrocards.game import Astrocards
from zodiac_env.games.astrocards.state import GROUP_COUNT, POINT
from zodiac_env.rendering.scene import Scene
from zodiac_env.rendering.words import points


class Hand(NamedTuple):
    cards: list[Card]
    indicators: dict[str, int]  # the groups held, and how many of each


class Play(NamedTuple):
    """The last action and what followed from it, all of which happened in the open."""

    seat: int
    cards: list[Card]
    claimer: int | None  # who played the indicator, if the set was completed
    skipped: list[int]
    ended_round: bool


class View:
    def __init__(self, scene: Scene) -> None:
        game, g = cast(Astrocards, scene.game), scene.g
        self.game, self.name = game, scene.name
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
        self.hands = {seat: self._hand(game.cards.hand(g, seat)) for seat in shown_seats}
        self.words = scene.last_action
        self.play = self._play(scene) if self.words else None
        self.gains = [0.0] * game.players
        if scene.before is not None:
            self.gains = ((g["scores"] - scene.before["scores"]) / POINT).tolist()[: game.players]

    def _hand(self, names: list[str]) -> Hand:
        indicators = Counter(name for name in names if name in GROUPS)
        return Hand([self.cards[name] for name in names if name not in GROUPS], dict(indicators))

    def _play(self, scene: Scene) -> Play:
        before = scene.before
        assert before is not None
        seat, cards = int(before["seat"]), [self.cards[name] for name in self.words.split()[1:]]
        on_table = {*self.game.cards.in_planes(before["table"]), *(card.id for card in cards)}
        claimer, openings, resume = None, int(before["openings"]), int(before["resume"])
        turn = resume if openings == 1 else self._after(seat)
        openings = max(0, openings - 1)
        if all(card.id in on_table for card in self.sets[cards[0].constellation]):
            held = before["indicators"][GROUPS.index(cards[0].group) :: GROUP_COUNT]
            claimer = next(s for k in self.seats if held[s := self._after(seat, k)])
            turn, openings, resume = claimer, 1, self._after(seat)
        ended = self.done or self.round != before["round"]
        skipped: list[int] = []
        if not ended:
            now = self.seat, scene.g["openings"]
            while (turn, openings) != now and len(skipped) < 2 * self.game.players:
                skipped.append(turn)
                turn, openings = (
                    resume if openings == 1 else self._after(turn),
                    max(0, openings - 1),
                )
        return Play(seat, cards, claimer, list(dict.fromkeys(skipped)), ended)

    def _after(self, seat: int, places: int = 1) -> int:
        return (seat + places * (1 if self.game.options["clockwise"] else -1)) % self.game.players

    def latest_cards(self) -> list[Card]:
        """Those of the last action, unless a new deal has cleared them from the table."""
        return [card for card in self.play.cards if card.id in self.table] if self.play else []

    def shown(self, constellation: str) -> int:
        """How many of a set's cards are on the table."""
        return sum(card.id in self.table for card in self.sets[constellation])

    def worth(self, constellation: str) -> float:
        return sum(self.values[card.id] for card in self.sets[constellation])

    def playable(self, seat: int, card: Card) -> bool:
        if self.done or seat != self.seat:
            return False
        return (self.shown(card.constellation) == 0) == self.opening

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
        if not (play := self.play):
            return ""
        parts = [f"{self.name(play.seat)}: {self.words}"]
        if play.claimer is not None:
            parts.append(f"{self.name(play.claimer)} claims {play.cards[0].constellation_name}")
        if play.skipped:
            parts.append(f"{', '.join(map(self.name, play.skipped))} cannot play")
        if play.ended_round:
            parts.append("the round ends")
        return "; ".join(parts)
