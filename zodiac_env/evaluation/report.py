"""What every report can do: print its tables, and save them as JSON data, CSV, HTML and a plot."""

import codecs
import csv
import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib import resources
from typing import Any, NamedTuple

import jinja2
from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

import zodiac_env
from zodiac_env.core.game import Game
from zodiac_env.evaluation import plots
from zodiac_env.registry import changed_options
from zodiac_env.support import files
from zodiac_env.support.files import PathLike, check_unused
from zodiac_env.support.pickling import Pickled

FORMAT = 1


class Sheet(NamedTuple):
    """A section of a report. The first column holds names, and the others numbers."""

    title: str
    headings: Sequence[str] = ()
    rows: Sequence[Sequence[str | Text]] = ()
    notes: Sequence[str] = ()
    plot: Callable[[], plots.Figure] | None = None
    plot_is_table: bool = False  # so a page needs only the plot


class Report(Pickled, ABC):
    game: Game
    seed: int
    partial: bool  # it was stopped, and has only each match's first pairs

    @abstractmethod
    def _subject(self) -> str:
        """The heading's middle."""

    @abstractmethod
    def _sheets(self) -> Iterable[Sheet]: ...

    @abstractmethod
    def _csv_rows(self) -> Iterable[dict[str, Any]]: ...

    @abstractmethod
    def _findings(self) -> dict[str, Any]: ...

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON data, with None for a number that is not finite."""
        game = self.game
        head = {"format": FORMAT, "package_version": zodiac_env.__version__, "game": game.name}
        head |= {"game_version": game.version, "options": game.options, "seed": self.seed}
        text = json.dumps(head | {"partial": self.partial} | self._findings())
        return json.loads(text, parse_constant=lambda _: None)

    def show(self) -> None:
        """Print the command's tables."""
        self._print(self._sheets())

    def save_csv(self, path: PathLike, overwrite: bool = False) -> None:
        """The report's rows. A list becomes a column for each item."""
        check_unused(path, overwrite)
        mark = {"partial": True} if self.partial else {}
        with files.atomic_writer(path) as file:
            writer = csv.writer(codecs.getwriter("utf-8-sig")(file))  # Excel needs the mark
            for number, cells in enumerate(dict(_cells(row | mark)) for row in self._csv_rows()):
                writer.writerows([cells.values()] if number else [cells, cells.values()])

    def save_html(self, path: PathLike, overwrite: bool = False) -> None:
        """One file with all the tables and plots, which loads nothing else."""
        check_unused(path, overwrite)
        source = resources.files(__package__).joinpath("report.html.jinja").read_text("utf-8")
        page = jinja2.Template(source, autoescape=True, trim_blocks=True, lstrip_blocks=True)
        about = {"heading": self._heading(), "game": self.game, "version": zodiac_env.__version__}
        files.write_text(path, page.render(about, sheets=self._sheets(), svg=plots.inline_svg))

    def save_plot(self, path: PathLike, overwrite: bool = False) -> None:
        """The report's first plot, as .png, .svg or .pdf."""
        plots.check_picture_name("the plot", path)
        check_unused(path, overwrite)
        plots.save_picture(next(sheet.plot for sheet in self._sheets() if sheet.plot)(), path)

    def _heading(self) -> str:
        changed = []
        for key, value in changed_options(self.game).items():
            text = ",".join(value) if key == "signs" else json.dumps(value)
            changed.append(f"{key}={text if len(text) <= 80 else 'custom'}")
        title = self.game.title + (f" ({', '.join(changed)})" if changed else "")
        stopped = "; stopped early, so this is partial" * self.partial
        return f"{title}: {self._subject()}, seed {self.seed}{stopped}"

    def _print(self, sheets: Iterable[Sheet]) -> None:
        console = Console(markup=False, emoji=False, highlight=False)  # names stay as typed
        if not console.is_terminal:
            console.width = max(console.width, 200)  # a file or a pipe has no edge to wrap at
        console.print(self._heading(), style="bold")
        for sheet in sheets:
            console.print(f"\n{sheet.title}", style="bold")
            if sheet.rows:
                console.print(_table(sheet, is_wide=console.width >= 80))
            for note in sheet.notes:
                console.print(note, style="dim")


def variety_notes(distinct: int, games: int, opening: int) -> list[str]:
    notes = [f"{distinct:,} of the {games:,} games were distinct."]
    if 2 * distinct < games:
        notes[0] += " A longer --opening would vary them."
    return [*notes, f"Each opened with {opening} random actions."] if opening else notes


def _table(sheet: Sheet, is_wide: bool) -> Table:
    first, *others = sheet.headings
    width = max(len(row[0]) for row in [sheet.headings, *sheet.rows])
    names = Column(first, overflow="fold", min_width=min(width, 10))
    numbers = (Column(title, justify="right", overflow="fold", no_wrap=is_wide) for title in others)
    table = Table(
        names, *numbers, box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True
    )
    for row in sheet.rows:
        table.add_row(*row)
    return table


def _cells(row: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in row.items():
        if isinstance(value, list | tuple):
            yield from ((f"{key}_{index}", item) for index, item in enumerate(value))
        else:
            yield key, files.spreadsheet_text(value) if isinstance(value, str) else value
