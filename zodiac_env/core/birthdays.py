"""The sign of a birthday, by the tropical dates."""

import re
from contextlib import suppress
from datetime import date, timedelta

from zodiac_env.core.signs import SIGNS
from zodiac_env.support.checks import shown
from zodiac_env.support.errors import ParseError

MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
LEAP_YEAR = 2000  # so that 29 February needs no year
MAX_LENGTH = 60
_DAYS = (21, 20, 21, 21, 23, 23, 23, 23, 22, 22, 20, 19)  # a month each, from Aries in March
FIRST_DAY = {sign: ((k + 2) % 12 + 1, _DAYS[k]) for k, sign in enumerate(SIGNS)}
BY_DATE = sorted(SIGNS, key=FIRST_DAY.__getitem__)


def sign_of_birthday(text: str) -> str:
    """Reads 1990-08-05, 5 Aug or 25/12/1990, and refuses a date that could be either of two."""
    readings = sorted(_readings(text)) if len(text) <= MAX_LENGTH else []
    if not readings:
        raise ParseError(f"{shown(text)} is not a date: write it as 1990-08-05 or '5 August'")
    if len(readings) > 1:
        meanings = " or ".join(f"'{_day_name(*day)}' ({_sign(day).title()})" for day in readings)
        raise ParseError(f"{shown(text)} is ambiguous: write {meanings}, or as YYYY-MM-DD")
    return _sign(readings[0])


def dates_of(sign: str) -> tuple[str, str]:
    """The sign's first and last day: "23 July"."""
    following = BY_DATE[(BY_DATE.index(sign) + 1) % len(BY_DATE)]
    last = date(LEAP_YEAR, *FIRST_DAY[following]) - timedelta(days=1)
    return _day_name(*FIRST_DAY[sign]), _day_name(last.month, last.day)


def _sign(day: tuple[int, int]) -> str:
    return BY_DATE[sum(FIRST_DAY[sign] <= day for sign in BY_DATE) - 1]


def _day_name(month: int, day: int) -> str:
    return f"{day} {MONTHS[month - 1]}"


def _readings(text: str) -> set[tuple[int, int]]:
    """Every month and day that the text could mean."""
    plain = re.sub(r"(?<=[0-9])(st|nd|rd|th)\b|\bof\b", " ", text.strip().lower())
    plain = re.sub(r"^([0-9]{4})([0-9]{2})([0-9]{2})$", r"\1-\2-\3", plain)
    if not re.fullmatch(r"[0-9a-z][0-9a-z\s,./-]*", plain):
        return set()
    parts = re.findall("[0-9]+|[a-z]+", plain)
    # With a two-digit year, as in 05/08/09, the year too may come first.
    orders = {2: ("dm", "md"), 3: ("dmy", "mdy", "ymd")}.get(len(parts), ())
    found = set()
    for order in orders:
        fields = dict(zip(order, parts, strict=True))
        with suppress(ValueError):
            day = date(_year(fields.get("y")), _month(fields["m"]), _small_number(fields["d"]))
            found.add((day.month, day.day))
    return found


def _year(digits: str | None) -> int:
    if digits is None:
        return LEAP_YEAR
    if len(digits) not in (2, 4):
        raise ValueError(digits)
    return int(digits) + LEAP_YEAR * (len(digits) == 2)


def _month(word: str) -> int:
    names = [name for name in MONTHS if len(word) >= 3 and name.lower().startswith(word)]
    return MONTHS.index(names[0]) + 1 if names else _small_number(word)


def _small_number(digits: str) -> int:
    return int(digits) if len(digits) <= 2 else 0
