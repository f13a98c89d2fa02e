"""Where editions that were pickled by the first release look for `Card`."""

from zodiac_env.games.astrocards.edition.cards import Card as Card
