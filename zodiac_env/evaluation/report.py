"""What every report can do: print its tables, and save them as JSON data, CSV, HTML and a plot."""

import codecs
import csv
import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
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
from zodiac_env.evaluation.powers import POWER_HEADINGS, PowerUse
from zodiac_env.registry import changed_options
from zodiac_env.search.settings import described
from zodiac_env.support import files
from zodiac_env.support.checks import printable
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
    search_settings: Mapping[str, Mapping[str, Any]]  # by agent

    @abstractmethod
    def _subject(self) -> str:
        """The heading's middle."""

    @abstractmethod
    def _sheets(self) -> Iterable[Sheet]: ...

    @property
    @abstractmethod
    def rows(self) -> list[dict[str, Any]]:
        """Ready for `pandas.DataFrame`."""

    def _csv_rows(self) -> Iterable[dict[str, Any]]:
        return self.rows

    @abstractmethod
    def _findings(self) -> dict[str, Any]: ...

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON data, with None for a number that is not finite."""
        game = self.game
        head = {"format": FORMAT, "package_version": zodiac_env.__version__, "game": game.name}
        head |= {"game_version": game.version, "options": game.options, "seed": self.seed}
        text = json.dumps(
            head
            | {"partial": self.partial, "search_settings": self.search_settings}
            | self._findings()
        )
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
            for number, cells in enumerate(flat(row | mark) for row in self._csv_rows()):
                cells = {
                    k: files.spreadsheet_text(v) if isinstance(v, str) else v
                    for k, v in cells.items()
                }
                writer.writerows([cells.values()] if number else [cells, cells.values()])

    def save_html(self, path: PathLike, overwrite: bool = False) -> None:
        """One file with all the tables and plots, which loads nothing else."""
        check_unused(path, overwrite)
        files.write_text(path, self._html(embedded=False))

    def _repr_html_(self) -> str:
        return self._html(embedded=True)

    def save_plot(self, path: PathLike, overwrite: bool = False) -> None:
        """The report's first plot, as .png, .svg or .pdf."""
        plots.check_picture_name("the plot", path)
        check_unused(path, overwrite)
        plots.save_picture(next(sheet.plot for sheet in self._sheets() if sheet.plot)(), path)

    def _html(self, embedded: bool) -> str:
        return html(self._heading(), self._with_settings(self._sheets()), embedded, self.game)

    def _with_settings(self, sheets: Iterable[Sheet]) -> list[Sheet]:
        notes = [described(*agent) for agent in self.search_settings.items()]
        return [*sheets, *[Sheet("Settings in use", notes=notes)] * bool(notes)]

    def _heading(self) -> str:
        changed = [written_option(*option) for option in changed_options(self.game).items()]
        title = self.game.title + (f" ({', '.join(changed)})" if changed else "")
        stopped = "; stopped early, so this is partial" * self.partial
        return f"{title}: {self._subject()}, seed {self.seed}{stopped}"

    def _print(self, sheets: Iterable[Sheet]) -> None:
        print_sheets(self._with_settings(sheets), self._heading())


def print_sheets(sheets: Iterable[Sheet], heading: str = "") -> None:
    console = Console(markup=False, emoji=False, highlight=False)  # names stay as typed
    if not console.is_terminal:
        console.width = max(console.width, 200)  # a file or a pipe has no edge to wrap at
    if heading:
        console.print(heading, style="bold")
    for sheet in sheets:
        console.print(f"\n{sheet.title}", style="bold")
        if sheet.rows:
            console.print(_table(sheet, is_wide=console.width >= 80))
        for note in sheet.notes:
            console.print(note, style="dim")


def written_option(key: str, value: Any) -> str:
    text = ",".join(value) if key == "signs" else json.dumps(value, default=str, ensure_ascii=False)
    return f"{key}={printable(text, '?') if len(text) <= 80 else 'custom'}"


def html(heading: str, sheets: Iterable[Sheet], embedded: bool, game: type[Game] | Game) -> str:
    """A page, or a part of a notebook's."""
    source = resources.files(__package__).joinpath("report.html.jinja").read_text("utf-8")
    page = jinja2.Template(source, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    about = {"heading": heading, "game": game, "version": zodiac_env.__version__}
    return page.render(about, sheets=sheets, embedded=embedded, svg=plots.inline_svg)


def variety_notes(distinct: int, games: int, opening: int) -> list[str]:
    notes = [f"{distinct:,} of the {games:,} games were distinct."]
    if 2 * distinct < games:
        notes[0] += " A longer --opening would vary them."
    return [*notes, f"Each opened with {opening} random actions."] if opening else notes


def start_notes(starts: int, pairs: int) -> list[str]:
    """Of the user's own starts."""
    if pairs < starts:
        return [f"Only the first {pairs:,} of the {starts:,} given starts were played."]
    return [f"The games began at the {starts:,} given start{'s' * (starts > 1)}, in turn."] * (
        starts > 0
    )


def power_sheet(title: str, heading: str, uses: Sequence[tuple[str, PowerUse]]) -> Sheet:
    """Without rows, if no power was ever used."""
    rows = [[name, *use.cells()] for name, use in uses] * any(use.uses for _, use in uses)
    note = "An action uses a power if it would not be legal without it."
    return Sheet(title, [heading, *POWER_HEADINGS], rows, [note])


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


def flat(row: Mapping[str, Any]) -> dict[str, Any]:
    """A list becomes a key for each item."""
    cells: dict[str, Any] = {}
    for key, value in row.items():
        is_list = isinstance(value, list | tuple)
        cells |= {f"{key}_{at}": one for at, one in enumerate(value)} if is_list else {key: value}
    return cells
