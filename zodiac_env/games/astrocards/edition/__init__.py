"""Editions of Astrocards: which constellations are in the deck, and which objects they show."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

from zodiac_env.games.astrocards.edition.cards import CORNERS, GROUPS, Card, plain_text
from zodiac_env.games.astrocards.edition.csv_file import read_csv, write_csv
from zodiac_env.games.astrocards.edition.pictures import Picture, copy_pictures, read_pictures
from zodiac_env.games.astrocards.edition.sky import DATA
from zodiac_env.games.astrocards.edition.validity import OPHIUCHUS, SET_SIZE, arrange, object_key
from zodiac_env.support.checks import flag, items, shown
from zodiac_env.support.errors import OptionError, ParseError
from zodiac_env.support.files import PathLike, check_unused, read_text, real_path, write_text
from zodiac_env.support.pickling import Pickled

__all__ = ["CORNERS", "GROUPS", "Card", "Edition", "load_edition"]

CARDS_IN_PLAY = 100
UNNAMED = "custom"


@dataclass(frozen=True, repr=False)
class Edition(Pickled):
    """A valid deck of main cards. Editions with the same cards are equal, whatever their names.

    `cards` holds four consecutive cards a set: the zodiac from Aries, the northern sets from Ursa
    Minor, the southern from Octans, the equatorial as given, then Ophiuchus if there is one.
    """

    name: str = field(compare=False)
    cards: tuple[Card, ...]
    pictures: Mapping[str, Picture] | None = field(default=None, compare=False)  # by card id

    def __post_init__(self) -> None:
        cards = items("an edition's cards", self.cards)
        for card in cards:
            if not isinstance(card, Card):
                raise OptionError(f"an edition's cards must be Card objects, not {shown(card)}")
        object.__setattr__(self, "name", plain_text("an edition's name", self.name) or UNNAMED)
        object.__setattr__(self, "cards", arrange(cards))

    def __repr__(self) -> str:
        return f"<Edition {self.name!r} of {len(self.cards)} cards>"

    def _data(self) -> dict[str, Any]:
        plain = {card: tuple(found) for card, found in (self.pictures or {}).items()}
        return vars(self) | {"pictures": self.pictures and plain}

    def _restore(self, data: dict[str, Any]) -> None:
        plain = data["pictures"]
        pictures = plain and {card: Picture(*found) for card, found in plain.items()}
        super()._restore(data | {"pictures": pictures})

    @property
    def sets(self) -> dict[str, tuple[Card, ...]]:
        """Each constellation's four cards, by abbreviation."""
        starts = range(0, len(self.cards), SET_SIZE)
        return {self.cards[at].constellation: self.cards[at : at + SET_SIZE] for at in starts}

    def in_play(self, ophiuchus: bool = False) -> "Edition":
        """The 100 cards of a game. Ophiuchus takes the place of the last equatorial set."""
        wanted = flag("ophiuchus", ophiuchus)
        present = self.cards[-1].constellation == OPHIUCHUS
        if wanted and not present:
            raise OptionError(f"ophiuchus=True, but edition {self.name!r} has no Ophiuchus cards")
        if len(self.cards) == CARDS_IN_PLAY:
            if present and not wanted:
                raise OptionError(
                    f"edition {self.name!r} has Ophiuchus and only 4 equatorial sets: "
                    "pass ophiuchus=True, or add a fifth equatorial set"
                )
            return self
        last_set = self.cards[-SET_SIZE:] if wanted else self.cards[-2 * SET_SIZE : -SET_SIZE]
        return replace(self, cards=self.cards[: CARDS_IN_PLAY - SET_SIZE] + last_set)

    def picture(self, card: Card) -> bytes | None:
        found = (self.pictures or {}).get(card.id)
        return found.content if found else None

    def with_pictures_of(self, source: "PathLike | Edition") -> "Edition":
        """Each card takes the picture of the other edition's card, if that shows its object."""
        other = load_edition(source)
        theirs = {card.id: card for card in other.cards}
        same = {card.id for card in self.cards if _same_object(card, theirs.get(card.id))}
        return replace(
            self, pictures={k: v for k, v in (other.pictures or {}).items() if k in same}
        )

    def without_pictures(self) -> "Edition":
        return replace(self, pictures=None)

    def to_csv(self) -> str:
        files = {card: picture.file for card, picture in (self.pictures or {}).items()}
        return write_csv(self.name, self.cards, files)

    @classmethod
    def from_csv(cls, text: str) -> "Edition":
        if not isinstance(text, str):
            raise OptionError(f"from_csv takes a file's text, not {shown(text)}")
        return cls(*read_csv(text)[:2])

    def save(self, path: PathLike, overwrite: bool = False) -> None:
        check_unused(path, overwrite)
        copy_pictures(real_path(path).parent, self.pictures or {})
        text = self.to_csv()
        # Without the byte order mark, Excel reads accented letters in the local code page.
        write_text(path, text if text.isascii() else "\ufeff" + text)


def _same_object(card: Card, other: Card | None) -> bool:
    """A card may be renamed, or have its data corrected."""
    if other is None:
        return False
    if card.catalogue_id and object_key(card.catalogue_id) == object_key(other.catalogue_id):
        return True
    return card.name.lower() == other.name.lower() or replace(card, name=other.name) == other


def load_edition(source: PathLike | Edition | None = None) -> Edition:
    """The edition in a CSV file, or the standard one for None and "standard"."""
    if isinstance(source, Edition):
        return source
    if source is None or (isinstance(source, str) and source.strip().lower() == "standard"):
        return _standard_edition()
    if not isinstance(source, str | os.PathLike):
        raise OptionError(
            f'edition must be "standard", the path of a CSV file or an Edition, not {shown(source)}'
        )
    text = read_text(source, "edition")
    try:
        name, cards, images = read_csv(text)
    except ParseError as error:
        raise ParseError(f"edition {Path(source)}: {error}") from None
    return Edition(name, cards, read_pictures(real_path(source).parent, images))


@cache
def _standard_edition() -> Edition:
    return load_edition(DATA / "standard.csv")
