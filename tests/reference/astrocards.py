"""A plain, slow referee for Astrocards, to hold the engine to seeds/astrocards.md.

It shares no code with the package. A main card is its id ("Tau1"), an indicator is its group
("ecliptic"), a set is its abbreviation ("Tau") and an action is its text.
"""

import math
from itertools import combinations

GROUPS = ("ecliptic", "northern", "southern", "equatorial")
VALUES = {"white": 5, "blue": 10, "red": 20, "yellow": 25}
SET_OF_SIGN = {
    "aries": "Ari",
    "taurus": "Tau",
    "gemini": "Gem",
    "cancer": "Cnc",
    "leo": "Leo",
    "virgo": "Vir",
    "libra": "Lib",
    "scorpio": "Sco",
    "sagittarius": "Sgr",
    "capricorn": "Cap",
    "aquarius": "Aqr",
    "pisces": "Psc",
}


def set_of(card):
    return card[:-1]


def whole_deck(cards):
    """The 125 cards that go with 100 main cards: those, and an indicator for each set."""
    return [card.id for card in cards] + [card.group for card in cards if card.id.endswith("1")]


def points_table(cards, values, scoring):
    if callable(scoring):
        return {card.id: scoring(card) for card in cards}
    if scoring == "brightness":
        faintness = {c.id: math.inf if c.magnitude is None else c.magnitude for c in cards}
        return {
            card: 1 + sum(other > own for other in faintness.values())
            for card, own in faintness.items()
        }
    return {card.id: values[card.corner] for card in cards}


class Astrocards:
    """One game. Ask `legal()`, then `play()` one of its answers.

    `cards` are the 100 main cards, each with an id, a group, a corner and a magnitude.
    `deals` holds the hands of every round, by seat.
    """

    def __init__(
        self,
        cards,
        deals,
        clockwise=True,
        values=VALUES,
        scoring=None,
        score_openings=False,
        subtract_leftovers=False,
        reward="outcome",
        signs=None,
        first_player=0,
    ):
        self.first_player = first_player
        self.deals = deals
        self.players = len(deals[0])
        self.direction = +1 if clockwise else -1
        self.score_openings = score_openings
        self.subtract_leftovers = subtract_leftovers
        self.reward = reward
        self.own_sets = [SET_OF_SIGN[sign] for sign in signs] if signs else [None] * self.players
        self.main_cards = [card.id for card in cards]
        self.group_of = {set_of(card.id): card.group for card in cards}
        values_by_round = values if isinstance(values, list) else [values] * len(deals)
        self.points = [points_table(cards, each, scoring) for each in values_by_round]

        self.scores = [0] * self.players
        self.rewards = [0] * self.players  # of the last step
        self.done = False
        # The game reads best as a story, so it is a generator that pauses at each decision.
        self.story = self.game()
        self.seat, self.choices = next(self.story)

    def legal(self):
        """The legal actions' texts, sorted."""
        return [] if self.done else sorted(self.choices)

    def play(self, action):
        """Play one action, which the caller has found in `legal()`."""
        before = list(self.scores)
        try:
            self.seat, self.choices = self.story.send(action.split()[1:])
        except StopIteration:
            self.done = True
        if self.reward == "score":
            self.rewards = [now - then for now, then in zip(self.scores, before, strict=True)]
        elif self.done:
            self.rewards = self.outcome()

    def outcome(self):
        won = [score == max(self.scores) for score in self.scores]
        if all(won):
            return [0] * self.players
        return [1 / won.count(True) if each else -1 / won.count(False) for each in won]

    # The story

    def game(self):
        for self.round, hands in enumerate(self.deals):  # noqa: B020
            self.hands = [list(hand) for hand in hands]
            self.table = []
            self.indicators_played = []
            # What everyone can prove that each seat does not hold.
            self.lacks = [set() for _ in hands]
            yield from self.play_round(
                (self.first_player + self.round * self.direction) % self.players
            )
            if self.subtract_leftovers:
                for seat, hand in enumerate(self.hands):
                    self.scores[seat] -= self.worth(seat, [c for c in hand if c not in GROUPS])

    def play_round(self, starter):
        for seat in self.round_the_table(starter):
            yield from self.open_a_set(seat)
        seat = starter
        while all(self.hands):
            if self.sets_showing(1, 2, 3):
                yield from self.add_to_a_set(seat)
            else:
                yield from self.open_a_set(seat)
            seat = self.round_the_table(seat)[1]

    def open_a_set(self, seat):
        unopened = self.sets_showing(0)
        choices = [f"open {card}" for card in self.held(seat, unopened)]
        if not choices:
            self.note_skip(seat, unopened)
            return
        cards = yield seat, choices
        self.lay_down(seat, cards)
        if self.score_openings:
            self.scores[seat] += self.worth(seat, cards)

    def add_to_a_set(self, seat):
        open_sets = self.sets_showing(1, 2, 3)
        choices = [
            "add " + " ".join(cards)
            for name in open_sets
            for size in (1, 2, 3)
            for cards in combinations(self.held(seat, [name]), size)
        ]
        if not choices:
            self.note_skip(seat, open_sets)
            return
        cards = yield seat, choices
        self.lay_down(seat, cards)
        self.scores[seat] += self.worth(seat, cards)
        if set_of(cards[0]) in self.sets_showing(4):
            claimer = self.claim(set_of(cards[0]), completer=seat)
            if all(self.hands):
                yield from self.open_a_set(claimer)

    def claim(self, name, completer):
        indicator = self.group_of[name]
        for seat in self.round_the_table(completer):
            if indicator in self.hands[seat]:
                self.hands[seat].remove(indicator)
                self.indicators_played.append(indicator)
                self.scores[seat] += self.worth(seat, [f"{name}{k}" for k in (1, 2, 3, 4)])
                return seat
            self.lacks[seat].add(indicator)
        raise AssertionError(f"nobody holds an indicator for {name}")

    # Its vocabulary

    def round_the_table(self, first):
        return [(first + k * self.direction) % self.players for k in range(self.players)]

    def sets_showing(self, *counts):
        showing = [set_of(card) for card in self.table]
        return [name for name in self.group_of if showing.count(name) in counts]

    def held(self, seat, sets):
        return sorted(card for card in self.hands[seat] if set_of(card) in sets)

    def lay_down(self, seat, cards):
        for card in cards:
            self.hands[seat].remove(card)
            self.table.append(card)

    def note_skip(self, seat, sets):
        self.lacks[seat].update(card for card in self.main_cards if set_of(card) in sets)

    def worth(self, seat, cards):
        return sum(
            self.points[self.round][card] * (2 if set_of(card) == self.own_sets[seat] else 1)
            for card in cards
        )
