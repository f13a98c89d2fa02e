"""Card values, from agreed corner colours or from a scoring."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from zodiac_env.games.astrocards.edition.cards import CORNERS, Card, is_number
from zodiac_env.support.checks import items, known_keys, one_of, shown
from zodiac_env.support.errors import OptionError

DEFAULT_VALUES = {"white": 5, "blue": 10, "red": 20, "yellow": 25}
MAX_VALUE = 10**6

Values = Mapping[str, float] | Sequence[Mapping[str, float]]
Scoring = str | Callable[[Card], float] | Mapping[str, float]


def _points(what: str, value: Any) -> float:
    """A value as it is kept: to a thousandth."""
    if not is_number(value) or not abs(value) <= MAX_VALUE:  # also refuses NaN
        raise OptionError(f"{what} must be a number within ±{MAX_VALUE:,}, not {shown(value)}")
    points = round(float(value), 3)
    return int(points) if points.is_integer() else points


def _colour_values(values: Any) -> dict[str, float]:
    if not isinstance(values, Mapping):
        raise OptionError(f"values must map corner colours to points, not {shown(values)}")
    agreed: dict[str, float] = dict(DEFAULT_VALUES)
    for key, value in values.items():
        colour = one_of("corner colour", key, CORNERS)
        agreed[colour] = _points(f"the value of {colour}", value)
    return agreed


def read_values(values: Values) -> dict[str, float] | list[dict[str, float]]:
    """One mapping, or one for each round. A colour that is left out keeps its default."""
    if isinstance(values, Mapping):
        return _colour_values(values)
    return [_colour_values(agreed) for agreed in items("values", values)]


def read_scoring(scoring: Scoring, cards: Sequence[Card]) -> dict[str, float]:
    """Each card's points by its id."""
    if isinstance(scoring, Mapping):
        known_keys("card in scoring", scoring, [card.id for card in cards])
        points = [scoring.get(card.id) for card in cards]
    elif callable(scoring):
        points = [scoring(card) for card in cards]
    else:
        one_of("scoring", scoring, ["brightness"])
        magnitudes = [math.inf if card.magnitude is None else card.magnitude for card in cards]
        points = [1 + sum(other > own for other in magnitudes) for own in magnitudes]
    return {
        card.id: _points(f"the points of {card.id}", value)
        for card, value in zip(cards, points, strict=True)
    }
