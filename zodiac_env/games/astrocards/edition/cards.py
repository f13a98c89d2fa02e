"""A main card: one real object in one constellation."""

import numbers
import re
from dataclasses import dataclass
from typing import Any

from zodiac_env.games.astrocards.edition import sky
from zodiac_env.support.checks import NOT_NUMBERS, one_of, shown
from zodiac_env.support.errors import OptionError
from zodiac_env.support.pickling import Pickled

GROUPS = ("ecliptic", "northern", "southern", "equatorial")
CORNERS = ("white", "blue", "red", "yellow")
_NEBULAE = (f"{kind} nebula" for kind in ("emission", "reflection", "dark", "planetary"))
CORNER_OF_KIND = {
    **dict.fromkeys(("galaxy", "galaxy group"), "white"),
    **dict.fromkeys(("open cluster", "globular cluster"), "blue"),
    **dict.fromkeys(("nebula", *_NEBULAE, "supernova remnant"), "red"),
    **dict.fromkeys(("star", "double star"), "yellow"),
}
NUMBER_RANGES = {"ra": (0, 360), "dec": (-90, 90), "magnitude": (-30, 40)}
MAX_TEXT_LENGTH = 100
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff]")


@dataclass(frozen=True)
class Card(Pickled):
    """Fields are checked, and respelt as the rules spell them: "TAURUS" becomes "Tau"."""

    id: str  # the constellation and 1 to 4: "Tau1"
    name: str
    constellation: str  # IAU abbreviation
    group: str  # one of GROUPS
    corner: str  # one of CORNERS
    catalogue_id: str = ""
    kind: str = ""
    ra: float | None = None  # J2000 degrees
    dec: float | None = None
    magnitude: float | None = None  # apparent: smaller is brighter

    def __post_init__(self) -> None:
        constellation = sky.abbreviation_of(self.constellation)
        clean = {
            "id": _card_id(self.id, constellation),
            "name": plain_text("name", self.name),
            "constellation": constellation,
            "group": one_of("group", self.group, GROUPS),
            "corner": one_of("corner", self.corner, CORNERS),
            "catalogue_id": plain_text("catalogue_id", self.catalogue_id),
            "kind": plain_text("kind", plain_text("kind", self.kind).lower()),
            **{field: _number(field, getattr(self, field)) for field in NUMBER_RANGES},
        }
        if not clean["name"]:
            raise OptionError(f"card {clean['id']} needs a name")
        for field, value in clean.items():
            object.__setattr__(self, field, value)

    @property
    def constellation_name(self) -> str:
        return sky.constellation_name(self.constellation)


def plain_text(what: str, text: object) -> str:
    """One short line, safe to print in a terminal, with runs of white space made single spaces."""
    if not isinstance(text, str):
        raise OptionError(f"{what} must be text, not {shown(text)}")
    line = " ".join(text.split())
    if len(line) > MAX_TEXT_LENGTH:
        raise OptionError(f"{what} {shown(line)} is longer than {MAX_TEXT_LENGTH} characters")
    if UNPRINTABLE.search(line):
        raise OptionError(f"{what} {shown(line)} holds a character that cannot be printed")
    return line


def _card_id(text: object, constellation: str) -> str:
    # Any digit passes, so that the edition can refuse a "Tau5" as one card too many.
    match = re.fullmatch(rf"{constellation} ?([0-9])", plain_text("id", text), re.IGNORECASE)
    if not match:
        raise OptionError(
            f"a card of {sky.constellation_name(constellation)} has an id from "
            f"{constellation}1 to {constellation}4, not {shown(text)}"
        )
    return constellation + match[1]


def is_number(value: object) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, NOT_NUMBERS)


def _number(field: str, value: Any) -> float | None:
    if value is None:
        return None
    low, high = NUMBER_RANGES[field]
    if not is_number(value):
        raise OptionError(f"{field} must be a number or None, not {shown(value)}")
    if not low <= value <= high:  # also refuses NaN
        raise OptionError(f"{field} must be from {low} to {high}, not {shown(value)}")
    return float(value)
