"""Edition files: a CSV with a row for each card, read as spreadsheets and people save it."""

import csv
import datetime
import difflib
import io
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import astuple, fields
from typing import Any

from zodiac_env.games.astrocards.edition.cards import NUMBER_RANGES, Card, plain_text
from zodiac_env.games.astrocards.edition.validity import SET_SIZE, arrange
from zodiac_env.support.checks import shown, unknown
from zodiac_env.support.errors import ParseError, ZodiacError
from zodiac_env.support.files import FORMULA_STARTS

FORMAT = 1
CARD_COLUMNS = tuple(field.name for field in fields(Card))
# The name and the version are columns, so that the header is the first row and rows can be sorted.
COLUMNS = (*CARD_COLUMNS, "edition", "format")
REQUIRED = ("id", "name", "constellation", "group", "corner")
IMAGE = "image"  # written only if a card has one
COLUMN_OF_HEADING = {column.replace("_", ""): column for column in (*COLUMNS, IMAGE)} | {
    "catalogid": "catalogue_id",
    "rightascension": "ra",
    "radeg": "ra",
    "declination": "dec",
    "decdeg": "dec",
    "mag": "magnitude",
}
DELIMITERS = ",;\t|"
MAX_TITLE_ROWS = 50
MAX_HEADER_LENGTH = 5000
MAX_CARD_ROWS = 1000
UNKNOWN_NUMBERS = ("", "-", "–", "—", "?", "na", "n/a", "#n/a", "nan", "none", "null")
NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]+)?")
SPREADSHEET_EPOCH, OCTOBER = datetime.date(1899, 12, 30), 10

Row = tuple[int, list[str]]  # the number that a spreadsheet shows, and the cells


def write_csv(name: str, cards: Iterable[Card], images: Mapping[str, str]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*COLUMNS, *[IMAGE] * bool(images)])
    for card in cards:
        cells = (*astuple(card), name, FORMAT, *[images.get(card.id, "")] * bool(images))
        writer.writerow(_guarded(cell) if isinstance(cell, str) else cell for cell in cells)
    return text.getvalue()


def read_csv(text: str) -> tuple[str, tuple[Card, ...], dict[str, str]]:
    """The edition's name, which may be empty, its cards in canonical order, and images by id."""
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    columns, body = _table(text)
    name = ""
    cards: list[Card] = []
    rows: list[int] = []
    images = {}
    for row, cells in body:
        if _is_filler(cells, columns):
            continue
        try:
            if len(cards) == MAX_CARD_ROWS:
                raise ParseError(f"over {MAX_CARD_ROWS:,} cards, but an edition has 100 or 104")
            record = _record(cells, columns)
            cards.append(_card(record))
            if record.get(IMAGE):
                images[cards[-1].id] = _unguarded(record[IMAGE])
            name = name or plain_text("edition", _unguarded(record.get("edition", "")))
        except ZodiacError as error:
            raise ParseError(f"row {row}: {error}") from None
        rows.append(row)
    if not cards:
        raise ParseError("there are no cards under the header row")
    try:
        return name, arrange(cards, rows), images
    except ZodiacError as error:
        raise ParseError(str(error)) from None


def _table(text: str) -> tuple[list[str], Iterator[Row]]:
    """The column of each header cell ("" for one of the user's own), and the rows below."""
    lines = text.split("\n", MAX_TITLE_ROWS + 1)
    readings = [
        (row, delimiter, _cells(line, delimiter))
        for row, line in enumerate(lines[: MAX_TITLE_ROWS + 1], start=1)
        for delimiter in DELIMITERS
    ]
    # The header is the line, split by the delimiter, that names the most columns.
    row, delimiter, cells = max(readings, key=lambda it: len({*_columns(it[2])} - {""}))
    columns = _columns(cells)
    if len({*columns} - {""}) < 2:
        raise ParseError(
            f"no header row: an edition is a CSV file with the columns {', '.join(REQUIRED)}"
        )
    _check_header(row, cells, columns)
    return columns, _rows("\n".join(lines[row:]), delimiter, row)


def _cells(line: str, delimiter: str) -> list[str]:
    start = line[:MAX_HEADER_LENGTH]
    return next(csv.reader([start], delimiter=delimiter, skipinitialspace=True), [])


def _columns(cells: list[str]) -> list[str]:
    return [COLUMN_OF_HEADING.get(re.sub(r"[\W_]", "", cell.lower()), "") for cell in cells]


def _check_header(row: int, cells: list[str], columns: list[str]) -> None:
    for column in COLUMNS:
        if columns.count(column) > 1:
            raise ParseError(f"row {row}: the column {column!r} appears twice")
    absent = [column for column in CARD_COLUMNS if column not in columns]
    for cell, column in zip(cells, columns, strict=True):
        # Users may add columns, but a misspelt heading would silently lose its data.
        heading = re.sub(r"\(.*\)", "", cell[:60]).strip().lower()
        if not column and difflib.get_close_matches(heading, absent, n=1, cutoff=0.8):
            raise ParseError(f"row {row}: {unknown('column', cell, absent)}")
    if missing := [column for column in REQUIRED if column in absent]:
        raise ParseError(f"row {row}: the header has no column {', '.join(map(repr, missing))}")


def _rows(body: str, delimiter: str, row: int) -> Iterator[Row]:
    try:
        for cells in csv.reader(io.StringIO(body), delimiter=delimiter, skipinitialspace=True):
            row += 1
            yield row, [cell.strip() for cell in cells]
    except csv.Error as error:
        raise ParseError(f"row {row + 1}: this is not CSV ({error})") from None


def _is_filler(cells: list[str], columns: list[str]) -> bool:
    """An empty row, a # comment or the header again."""
    if not any(cells) or _columns(cells) == columns:
        return True
    # Where the columns were moved, the first cell may be a name such as "#1".
    return cells[0].startswith("#") and (columns[0] == "id" or not any(cells[1:]))


def _record(cells: list[str], columns: list[str]) -> dict[str, str]:
    if any(cells[len(columns) :]):
        raise ParseError(
            f"{len(cells)} cells under {len(columns)} headings. "
            "Put quotes round a cell that holds the separator"
        )
    record = {column: cell for column, cell in zip(columns, cells, strict=False) if column}
    if empty := [column for column in REQUIRED if not record.get(column)]:
        raise ParseError(f"a card needs its {', '.join(empty)}")
    version = record.get("format", "")
    if version and _number("format", version) not in (FORMAT, None):
        raise ParseError(
            f"the format is {shown(version)}, but this version of zodiac_env reads format {FORMAT}"
        )
    return record


def _card(record: dict[str, str]) -> Card:
    values: dict[str, Any] = {
        column: _number(column, cell) if column in NUMBER_RANGES else _unguarded(cell)
        for column, cell in record.items()
        if column in CARD_COLUMNS
    }
    values["id"] = _id_from_date(values["id"])
    return Card(**values)


def _id_from_date(cell: str) -> str:
    """A spreadsheet takes Oct2 for the 2nd of October or for October 2002, and saves it so."""
    text = re.sub(r"[ t]0?0:00(:00)?$", "", cell.lower().lstrip("'"))
    numbers = [int(number) for number in re.findall(r"[0-9]{1,5}", text)]
    if re.fullmatch(r"[0-9]{5}(\.0+)?", text):
        day = SPREADSHEET_EPOCH + datetime.timedelta(numbers[0])
        numbers = [day.year, day.month, day.day]
    elif not re.fullmatch(r"[-/., 0-9]*(o[ck]t[a-z]*|ott|out|paź|lok)?[-/., 0-9]*", text):
        return cell
    elif re.search("[a-z]", text):
        numbers.append(OCTOBER)
    # The card's number is the day or the year. Where it is the year, the day is the first.
    fitting = [number % 2000 for number in numbers if 1 <= number % 2000 <= SET_SIZE]
    return f"Oct{max(fitting)}" if OCTOBER in numbers and fitting else cell


def _number(column: str, cell: str) -> float | None:
    """A comma is always a decimal mark: no number on a card reaches a thousand."""
    if cell.lower() in UNKNOWN_NUMBERS:
        return None
    plain = cell.lower().lstrip("'").rstrip("°").replace(",", ".").replace("−", "-")
    if not NUMBER.fullmatch(plain):
        unit = " of degrees" if column in ("ra", "dec") else ""
        raise ParseError(f"{column} must be a decimal number{unit} or empty, not {shown(cell)}")
    return float(plain)


def _guarded(text: str) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe, which reading drops."""
    return "'" + text if text.lstrip("'").startswith(FORMULA_STARTS) else text


def _unguarded(cell: str) -> str:
    return cell.removeprefix("'") if cell.lstrip("'").startswith(FORMULA_STARTS) else cell
