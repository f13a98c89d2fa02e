"""The real objects that editions are made from, and how four are chosen for a set."""

import csv
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

from zodiac_env.games.astrocards.edition import sky
from zodiac_env.games.astrocards.edition.cards import CORNER_OF_KIND, Card
from zodiac_env.games.astrocards.edition.validity import OPHIUCHUS, PERMANENT

REPEATED_CORNER_COST = 30  # in fame, so that a set mixes its colours where the sky allows


class SkyObject(NamedTuple):
    constellation: str
    name: str
    catalogue_id: str
    kind: str
    ra: float
    dec: float
    magnitude: float | None
    fame: int  # about 0 to 100: bright, named, and listed by Messier or Caldwell

    @property
    def corner(self) -> str:
        return CORNER_OF_KIND[self.kind]

    def card(self, number: int, group: str) -> Card:
        facts = {key: value for key, value in self._asdict().items() if key != "fame"}
        return Card(f"{self.constellation}{number}", group=group, corner=self.corner, **facts)


def natural_group(abbreviation: str) -> str | None:
    """The group in which our own editions use a constellation, if any."""
    if abbreviation in PERMANENT or abbreviation == OPHIUCHUS:
        return PERMANENT.get(abbreviation, "ecliptic")
    south, north = sky.declination_range(abbreviation)
    middle = (south + north) / 2
    if middle >= 44:  # few constellations surround the north pole, so this reaches to Cygnus
        return "northern"
    if middle <= -59:
        return "southern"
    if south <= 5 and north >= -5 and abs(middle) <= 15:
        return "equatorial"
    return None


@cache
def catalogue() -> dict[str, list[SkyObject]]:
    """Candidates for cards, by constellation."""
    objects: dict[str, list[SkyObject]] = {}
    with (sky.DATA / "objects.csv").open(encoding="utf-8", newline="") as file:
        _, *rows = csv.reader(file)
    for short, name, catalogue_id, kind, ra, dec, magnitude, fame in rows:
        known = float(magnitude) if magnitude else None
        objects.setdefault(short, []).append(
            SkyObject(short, name, catalogue_id, kind, float(ra), float(dec), known, int(fame))
        )
    return objects


def choose(
    candidates: Iterable[SkyObject],
    count: int,
    corners_held: Sequence[str] = (),
    luck: Callable[[SkyObject], int] = lambda _: 0,
) -> list[SkyObject]:
    """The most famous `count` candidates, give or take luck, preferring colours not yet held."""
    left, corners, chosen = list(candidates), list(corners_held), []
    for _ in range(min(count, len(left))):
        best = max(
            left,
            key=lambda it: it.fame + luck(it) - REPEATED_CORNER_COST * corners.count(it.corner),
        )
        left.remove(best)
        corners.append(best.corner)
        chosen.append(best)
    return chosen
