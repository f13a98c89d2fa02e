"""One game of Astrocards, set up and read in the words of the rules.

Unless a test says otherwise, a card is worth its number: Tau3 is 3 points, and a whole set is 10.
"""

from tests.games.contracts import fields, legal_ids, lists
from tests.reference.astrocards import whole_deck
from zodiac_env import make_batch
from zodiac_env.games.astrocards.edition import load_edition


def cards_in_play(ophiuchus=False):
    return load_edition().in_play(ophiuchus).cards


def its_number(card):
    return int(card.id[-1])


def hands_of(batch, index=0):
    hands = lists(fields(batch.position(index)).get("hands"), batch.players)
    return [sorted(hand) for hand in hands]


class Table:
    def __init__(self, players, start, **options):
        if "values" not in options:
            options.setdefault("scoring", its_number)
        self.batch = make_batch("astrocards", 1, seed=0, players=players, **options)
        self.batch.reset(options=start)

    def play(self, *actions):
        for action in actions:
            self.batch.step([self.batch.string_to_action(action)])
        return self

    def play_any(self):
        return self.play(self.legal[0])

    @property
    def legal(self):
        return sorted(legal_ids(self.batch))

    @property
    def hands(self):
        return hands_of(self.batch)

    @property
    def seat(self):
        return self.batch.seat[0]

    @property
    def scores(self):
        return self.batch.scores[0].tolist()

    @property
    def rewards(self):
        return self.batch.rewards[0].tolist()

    @property
    def done(self):
        return self.batch.done[0]


def deal(*wanted):
    """Even hands, in which each seat has the cards wanted for it and others in the deck's order."""
    deck = whole_deck(cards_in_play())
    hands = [cards.split() for cards in wanted]
    for hand in hands:
        for card in hand:
            deck.remove(card)
    for card in deck:
        min(hands, key=len).append(card)
    return hands


def dealt(*wanted, **options):
    """A game about to open, with `deal`'s hands."""
    return Table(len(wanted), {"hands": deal(*wanted)}, **options)


def position(*hands, **options):
    """Late in a round, with seat 0 on turn. Every card that is in no hand has been played."""
    by_seat = "/".join(",".join(hand.split()) for hand in hands)
    return Table(len(hands), {"position": f"hands={by_seat} seat=0"}, **options)
