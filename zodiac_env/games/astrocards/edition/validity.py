"""What makes a list of cards an edition, and the order in which its sets stand."""

from collections.abc import Iterable, Sequence

from zodiac_env.games.astrocards.actions import SET_SIZE
from zodiac_env.games.astrocards.edition import sky
from zodiac_env.games.astrocards.edition.cards import CORNER_OF_KIND, GROUPS, Card
from zodiac_env.support.errors import OptionError

ZODIAC = ("Ari", "Tau", "Gem", "Cnc", "Leo", "Vir", "Lib", "Sco", "Sgr", "Cap", "Aqr", "Psc")
OPHIUCHUS = "Oph"
PERMANENT = dict.fromkeys(ZODIAC, "ecliptic") | {"UMi": "northern", "Oct": "southern"}
SETS_IN_GROUP = {"northern": 4, "southern": 4, "equatorial": 5}
# The declinations that some part of a variable constellation must reach. They are generous:
# what is circumpolar depends on where the players live.
BANDS = {"northern": (45, 90), "southern": (-90, -45), "equatorial": (-15, 15)}


def arrange(cards: Sequence[Card], rows: Sequence[int] | None = None) -> tuple[Card, ...]:
    """The cards in canonical order. An error names the rule, and the `rows` of a file if given."""
    deck = _Deck(cards, rows)
    deck.check_permanent_sets()
    deck.check_set_sizes()
    deck.check_groups()
    deck.check_group_counts()
    deck.check_objects_differ()
    return deck.in_order()


def doubts(cards: Iterable[Card]) -> list[str]:
    """What looks wrong about the astronomy, though the cards can be played."""
    found = []
    for card in cards:
        label = f"{card.id} ({card.name})"
        placed = card.ra is not None and card.dec is not None
        if placed and not sky.contains(card.constellation, card.ra or 0.0, card.dec or 0.0):
            found.append(
                f"{label}: ra {card.ra:g}, dec {card.dec:g} (degrees) "
                f"lies outside {card.constellation_name}"
            )
        usual = CORNER_OF_KIND.get(card.kind, card.corner)
        if card.corner != usual:
            found.append(f"{label}: the corner is {card.corner}, but kind {card.kind!r} is {usual}")
    return found


class _Deck:
    """Cards that are not yet known to be an edition, held as their indices by constellation."""

    def __init__(self, cards: Sequence[Card], rows: Sequence[int] | None) -> None:
        self.cards, self.rows = cards, rows
        self.sets: dict[str, list[int]] = {}
        for index, card in enumerate(cards):
            self.sets.setdefault(card.constellation, []).append(index)

    def check_permanent_sets(self) -> None:
        missing = [sky.constellation_name(short) for short in PERMANENT if short not in self.sets]
        if missing:
            raise self._broken(
                [i for i, card in enumerate(self.cards) if _intrudes_on_ecliptic(card)],
                f"missing permanent constellation: {', '.join(missing)}. Every edition has "
                "the 12 of the zodiac, Ursa Minor and Octans",
            )

    def check_set_sizes(self) -> None:
        for short, members in sorted(self.sets.items(), key=lambda item: -len(item[1])):
            name, size = sky.constellation_name(short), len(members)
            if size != SET_SIZE:
                cards = "card" if size == 1 else "cards"
                raise self._broken(members, f"{name} has {size} {cards}, but a set has {SET_SIZE}")
            ids = [self.cards[index].id for index in members]
            if sorted(ids) != [f"{short}{number + 1}" for number in range(SET_SIZE)]:
                raise self._broken(
                    members, f"{name} needs the ids {short}1 to {short}4, not {', '.join(ids)}"
                )

    def check_groups(self) -> None:
        for short, members in self.sets.items():
            name, allowed = sky.constellation_name(short), _possible_groups(short)
            if not allowed:
                raise self._broken(
                    members, f"{name} fits no group: it is far from both poles and the equator"
                )
            if wrong := [index for index in members if self.cards[index].group not in allowed]:
                raise self._broken(
                    wrong,
                    f"{name} belongs in the {' or '.join(allowed)} group, "
                    f"not the {self.cards[wrong[0]].group}",
                )
            if len({self.cards[index].group for index in members}) > 1:
                raise self._broken(members, f"the cards of {name} must all be in one group")

    def check_group_counts(self) -> None:
        for group, needed in SETS_IN_GROUP.items():
            sets = self._sets_of(group)
            ophiuchus_stands_in = group == "equatorial" and OPHIUCHUS in self.sets
            if len(sets) != needed and not (ophiuchus_stands_in and len(sets) == needed - 1):
                raise self._broken(
                    [index for short in sets for index in self.sets[short]],
                    f"the {group} group has {len(sets)} sets ({', '.join(sets) or 'none'}), "
                    f"but an edition has {needed}",
                )

    def check_objects_differ(self) -> None:
        seen: dict[str, int] = {}
        for index, card in enumerate(self.cards):
            first = seen.setdefault(object_key(card.catalogue_id), index)
            if card.catalogue_id and first != index:
                raise self._broken(
                    [first, index],
                    f"{self.cards[first].id} and {card.id} both show {card.catalogue_id}, "
                    "but an object is on one card only",
                )

    def in_order(self) -> tuple[Card, ...]:
        order = [
            *ZODIAC,
            *sorted(self._sets_of("northern"), key=lambda short: (short != "UMi", short)),
            *sorted(self._sets_of("southern"), key=lambda short: (short != "Oct", short)),
            *self._sets_of("equatorial"),  # as given: Ophiuchus replaces the last
            OPHIUCHUS,
        ]
        return tuple(sorted(self.cards, key=lambda c: (order.index(c.constellation), c.id)))

    def _sets_of(self, group: str) -> list[str]:
        return [short for short, held in self.sets.items() if self.cards[held[0]].group == group]

    def _broken(self, indices: list[int], rule: str) -> OptionError:
        if self.rows is None or not indices:
            return OptionError(rule)
        return OptionError(f"{_row_list([self.rows[index] for index in indices])}: {rule}")


def object_key(catalogue_id: str) -> str:
    """The same for "M 45" and "m45"."""
    return catalogue_id.replace(" ", "").lower()


def _possible_groups(short: str) -> list[str]:
    if short in PERMANENT or short == OPHIUCHUS:
        return [PERMANENT.get(short, "ecliptic")]
    south, north = sky.declination_range(short)
    return [group for group in GROUPS[1:] if north >= BANDS[group][0] and south <= BANDS[group][1]]


def _intrudes_on_ecliptic(card: Card) -> bool:
    return card.group == "ecliptic" and card.constellation not in (*ZODIAC, OPHIUCHUS)


def _row_list(rows: list[int]) -> str:
    """Single rows for a few, and "rows 2-9, 14-17" for more."""
    runs: list[list[int]] = []
    for row in sorted(rows):
        if runs and row == runs[-1][-1] + 1 and len(rows) > 2 * SET_SIZE:
            runs[-1].append(row)
        else:
            runs.append([row])
    parts = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    listed = ", ".join(parts[:12]) + (", ..." if len(parts) > 12 else "")
    return f"row {listed}" if len(rows) == 1 else f"rows {listed}"
