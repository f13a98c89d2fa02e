"""Batches and referees that have been dealt the same cards."""

from tests.games.astrocards.table import cards_in_play
from tests.reference.astrocards import GROUPS, Astrocards, whole_deck
from zodiac_env import make_batch


def random_hands(rng, deck, players, clumped):
    """A clumped deal keeps sets and indicators together, which makes skips common."""
    deck = rng.sample(deck, len(deck))
    if clumped:
        place = {card[:3]: rng.random() for card in deck}
        loose = set(rng.sample(deck, rng.choice([0, 10, 30]))) - set(GROUPS)
        indicators = rng.choice([-1, rng.random()])
        deck.sort(
            key=lambda card: (
                rng.random() if card in loose else indicators if card in GROUPS else place[card[:3]]
            )
        )
    cuts = [len(deck) * seat // players for seat in range(players + 1)]
    return rng.sample([deck[cuts[seat] : cuts[seat + 1]] for seat in range(players)], players)


def dealt_alike(rng, games, backends, players, rounds=1, ophiuchus=False, **options):
    """A batch for each back end, and a referee for each game."""
    cards = cards_in_play(ophiuchus)
    deals = [
        [random_hands(rng, whole_deck(cards), players, clumped=game % 2) for _ in range(rounds)]
        for game in range(games)
    ]
    shape = {"players": players, "rounds": rounds, "ophiuchus": ophiuchus}
    batches = [make_batch("astrocards", games, 0, each, **shape, **options) for each in backends]
    for batch in batches:
        batch.reset(options=[{"deals": each} for each in deals])
    return batches, [Astrocards(cards, each, **options) for each in deals]
