"""Tables of text, and the three ways to show them: a terminal, HTML and CSV."""

import codecs
import csv
import html
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from zodiac_env.support.files import PathLike, atomic_writer, spreadsheet_text, write_text

STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1c2330; background: #fff;
       max-width: 62rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h1 { font-size: 1.6rem; margin-bottom: .2rem } h2 { font-size: 1.15rem; margin: 2rem 0 .5rem }
p { color: #556; margin: .4rem 0 } section { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .25rem .6rem; text-align: right; white-space: nowrap }
th { border-bottom: 2px solid #ccd } tbody tr:nth-child(even) { background: #f3f5f9 }
.name { text-align: left; white-space: normal; min-width: 6rem }
svg { display: block; max-width: 100%; height: auto; margin: .8rem 0 }
"""


@dataclass(frozen=True)
class Sheet:
    """The first column holds names, and the others numbers."""

    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str | Text]]
    notes: Sequence[str] = ()


def print_sheets(heading: str, sheets: Iterable[Sheet]) -> None:
    """Everything goes in as `Text`, so that brackets in a name are not read as markup."""
    console = Console()
    if not console.is_terminal:
        console.width = max(console.width, 200)  # a file or a pipe has no edge to wrap at
    console.print(Text(heading, "bold"))
    for sheet in sheets:
        table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
        for index, title in enumerate(sheet.headings):
            is_name = index == 0
            width = max(len(row[index]) for row in [sheet.headings, *sheet.rows])
            table.add_column(
                Text(title),
                justify="left" if is_name else "right",
                overflow="fold",
                no_wrap=not is_name and console.width >= 80,
                min_width=min(width, 10) if is_name else None,
            )
        for row in sheet.rows:
            table.add_row(*(Text(cell) if isinstance(cell, str) else cell for cell in row))
        console.print(Text(f"\n{sheet.title}", "bold"))
        if sheet.rows:
            console.print(table)
        for note in sheet.notes:
            console.print(Text(note, "dim"))


def write_html(
    path: PathLike, heading: str, about: Iterable[str], parts: Iterable[tuple[Sheet, str]]
) -> None:
    """One file that loads nothing else. Each sheet comes with a plot in SVG, or with ""."""
    lines = [
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"{_tag('title', heading)}\n<style>{STYLE}</style>\n</head>\n<body>",
        _tag("h1", heading),
        *(_tag("p", line) for line in about),
    ]
    for sheet, plot in parts:
        lines += ["<section>", _tag("h2", sheet.title), plot]
        if sheet.rows:
            lines += ["<table><thead>", _row("th", sheet.headings), "</thead><tbody>"]
            lines += [*(_row("td", row) for row in sheet.rows), "</tbody></table>"]
        lines += [*(_tag("p", note) for note in sheet.notes), "</section>"]
    write_text(path, "\n".join([*lines, "</body>\n</html>\n"]))


def _row(tag: str, cells: Sequence[str | Text]) -> str:
    name, *numbers = map(str, cells)
    tags = [_tag(tag, name, ' class="name"'), *(_tag(tag, number) for number in numbers)]
    return f"<tr>{''.join(tags)}</tr>"


def _tag(name: str, text: str, attributes: str = "") -> str:
    return f"<{name}{attributes}>{html.escape(text)}</{name}>"


def write_csv(path: PathLike, rows: Iterable[dict[str, Any]]) -> None:
    """The first row names the columns. A list becomes one column for each item."""
    with atomic_writer(path) as file:
        writer = csv.writer(codecs.getwriter("utf-8-sig")(file))  # Excel needs the mark
        for number, cells in enumerate(dict(_cells(row)) for row in rows):
            writer.writerows([cells.values()] if number else [cells, cells.values()])


def _cells(row: dict[str, Any]) -> Iterable[tuple[str, Any]]:
    for key, value in row.items():
        if isinstance(value, list):
            yield from ((f"{key}_{index}", item) for index, item in enumerate(value))
        else:
            yield key, spreadsheet_text(value) if isinstance(value, str) else value
