"""What makes a list of cards an edition, and the order in which its sets stand."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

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

Sets = dict[str, list[Card]]  # by constellation
Faults = Iterator[tuple[list[Card], str]]  # the cards at fault, and the rule that they break


def arrange(cards: Sequence[Card], rows: Sequence[int] | None = None) -> tuple[Card, ...]:
    """The cards in canonical order. An error names the rule, and the `rows` of a file if given."""
    sets: Sets = {}
    for card in cards:
        sets.setdefault(card.constellation, []).append(card)
    for faulty, rule in chain(_faults_of_sets(sets), _faults_of_groups(sets), _repeats(cards)):
        numbered = zip(rows or (), cards, strict=False)
        at = [row for row, card in numbered if any(card is other for other in faulty)]
        raise OptionError(f"{_row_list(at)}: {rule}" if at else rule)
    order = [
        *ZODIAC,
        *sorted(_sets_in(sets, "northern"), key=lambda short: (short != "UMi", short)),
        *sorted(_sets_in(sets, "southern"), key=lambda short: (short != "Oct", short)),
        *_sets_in(sets, "equatorial"),  # as given: Ophiuchus replaces the last
        OPHIUCHUS,
    ]
    return tuple(sorted(cards, key=lambda card: (order.index(card.constellation), card.id)))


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


def _faults_of_sets(sets: Sets) -> Faults:
    if missing := [sky.constellation_name(short) for short in PERMANENT if short not in sets]:
        variable = (card for short in sets.keys() - {*ZODIAC, OPHIUCHUS} for card in sets[short])
        rule = "Every edition has the 12 of the zodiac, Ursa Minor and Octans"
        intruders = [card for card in variable if card.group == "ecliptic"]
        yield intruders, f"missing permanent constellation: {', '.join(missing)}. {rule}"
    for short, cards in sorted(sets.items(), key=lambda item: -len(item[1])):
        name, size, ids = sky.constellation_name(short), len(cards), [card.id for card in cards]
        if size != SET_SIZE:
            yield cards, f"{name} has {size} card{'s' * (size != 1)}, but a set has {SET_SIZE}"
        if sorted(ids) != [f"{short}{number + 1}" for number in range(SET_SIZE)]:
            yield cards, f"{name} needs the ids {short}1 to {short}4, not {', '.join(ids)}"


def _faults_of_groups(sets: Sets) -> Faults:
    for short, cards in sets.items():
        name, allowed = sky.constellation_name(short), _possible_groups(short)
        if not allowed:
            yield cards, f"{name} fits no group: it is far from both poles and the equator"
        if wrong := [card for card in cards if card.group not in allowed]:
            groups = " or ".join(allowed)
            yield wrong, f"{name} belongs in the {groups} group, not the {wrong[0].group}"
        if len({card.group for card in cards}) > 1:
            yield cards, f"the cards of {name} must all be in one group"
    for group, needed in SETS_IN_GROUP.items():
        found = _sets_in(sets, group)
        ophiuchus_stands_in = group == "equatorial" and OPHIUCHUS in sets
        if len(found) not in (needed, needed - ophiuchus_stands_in):
            has = f"the {group} group has {len(found)} sets ({', '.join(found) or 'none'})"
            cards = [card for short in found for card in sets[short]]
            yield cards, f"{has}, but an edition has {needed}"


def _repeats(cards: Sequence[Card]) -> Faults:
    seen: dict[str, Card] = {}
    for card in cards:
        first = seen.setdefault(object_key(card.catalogue_id), card)
        if card.catalogue_id and first is not card:
            both = f"{first.id} and {card.id} both show {card.catalogue_id}"
            yield [first, card], f"{both}, but an object is on one card only"


def _sets_in(sets: Sets, group: str) -> list[str]:
    return [short for short, cards in sets.items() if cards[0].group == group]


def object_key(catalogue_id: str) -> str:
    """The same for "M 45" and "m45"."""
    return catalogue_id.replace(" ", "").lower()


def _possible_groups(short: str) -> list[str]:
    if short in PERMANENT or short == OPHIUCHUS:
        return [PERMANENT.get(short, "ecliptic")]
    south, north = sky.declination_range(short)
    return [group for group in GROUPS[1:] if north >= BANDS[group][0] and south <= BANDS[group][1]]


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
