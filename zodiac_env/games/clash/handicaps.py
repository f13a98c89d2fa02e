"""The handicap that evens each matchup, from the table that `scripts/find_handicaps.py` writes."""

import csv
import functools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from zodiac_env.core.game import Handicap
from zodiac_env.games.clash.state import SUPPLY
from zodiac_env.support.errors import OptionError

TABLE = Path(__file__).with_name("handicaps.csv")
EVEN = (40, 60)  # the scores, in %, that count as even
MEASURED_WITH = {
    "players": 2, "strategic": False, "layout": None, "protect_spawns": False,
    "aries_spares_protected": False, "powers": None, "supplies": [SUPPLY, SUPPLY],
    "head_start": [0, 0], "tiebreak": None,
}  # fmt: skip


@functools.cache
def _rows() -> dict[frozenset[str], dict[str, str]]:
    rows = csv.DictReader(TABLE.read_text("utf-8").splitlines())
    return {frozenset((row["weaker"], row["stronger"])): row for row in rows}


def handicap_options(head_start: int, supply: int, weaker_seat: int) -> dict[str, Any]:
    """For the weaker sign's head start and supply."""
    given = {"head_start": [head_start, 0]} if head_start else {}
    given |= {"supplies": [supply, SUPPLY]} if supply != SUPPLY else {}
    return {key: pair[::-1] if weaker_seat else pair for key, pair in given.items()}


def handicap(signs: Sequence[str] | None, options: Mapping[str, Any]) -> Handicap:
    for key, usual in MEASURED_WITH.items():
        if options[key] != usual:
            raise OptionError(
                f"handicaps are known for two players and the usual rules, so leave out {key}"
            )
    if signs is None:
        raise OptionError("a handicap depends on the signs, so choose them")
    needless = Handicap({}, f"{signs[0].title()} against {signs[1].title()} needs no handicap.")
    if signs[0] == signs[1]:
        return needless
    row = _rows()[frozenset(signs)]
    stars, supply, weaker = int(row["head_start"]), int(row["supply"]), row["weaker"].title()
    text = needless.text
    if stars:
        text = f"{weaker} starts with {stars} star{'s' * (stars > 1)} on the board"
        text += f", and has {supply} in all." if supply != SUPPLY else "."
    if not EVEN[0] <= (score := float(row["score"])) <= EVEN[1]:
        text = text if stars else "No handicap was found that is better than none."
        text += f" Between champions {weaker} then scored {score:.0f}%."
    return Handicap(handicap_options(stars, supply, signs.index(row["weaker"])), text)
