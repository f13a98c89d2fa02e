"""Which sign is best: one agent plays every sign against every other."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from zodiac_env.core.signs import SIGNS
from zodiac_env.evaluation.entrants import enter, opening_for, work_for
from zodiac_env.evaluation.matchups import Matchups, Table, duels_of
from zodiac_env.evaluation.playing import Fixture, play_fixtures, returned_or_attached
from zodiac_env.evaluation.reports import signs as reports
from zodiac_env.evaluation.reports.plots import check_picture_name, save_picture
from zodiac_env.evaluation.reports.sheets import write_csv
from zodiac_env.evaluation.seating import rotate
from zodiac_env.evaluation.tournament import checked_seed
from zodiac_env.registry import DEFAULT_GAME, game_class, make_game
from zodiac_env.support.checks import count, items, one_of
from zodiac_env.support.errors import OptionError
from zodiac_env.support.files import PathLike, check_unused

MAX_GAMES = 100_000  # for each matchup


class Balance(Matchups):
    def show(self) -> None:
        """Print the tables of `zodiac balance`."""
        reports.print_balance(self)

    def save_csv(self, path: PathLike, overwrite: bool = False) -> None:
        """A row for each matchup."""
        check_unused(path, overwrite)
        write_csv(path, reports.matchup_rows(self))

    def save_html(self, path: PathLike, overwrite: bool = False) -> None:
        check_unused(path, overwrite)
        reports.write_balance_html(self, path)

    def save_plot(self, path: PathLike, overwrite: bool = False) -> None:
        """The heat map, as .png, .svg or .pdf."""
        check_picture_name("the heat map", path)
        check_unused(path, overwrite)
        if not self.has_matrix:
            raise OptionError("the heat map needs every sign's games against every other")
        save_picture(reports.heat_map(self), path)


def balance(
    game: str = DEFAULT_GAME,
    agent: Any = "search:2",
    games: int = 100,
    seed: int | None = 0,
    *,
    presets: Sequence[str] | None = None,
    opening: int | None = None,
    progress: bool = False,
    workers: int | None = None,
    executor: str = "local",
    address: str | None = None,
    **options: Any,
) -> Balance:
    """One agent plays every sign against every other, in pairs with the signs' seats swapped.

    `games` is for each matchup. `presets` names suggested matchups, or "all", to play only those.
    The rest is as in `evaluate`.
    """
    if chosen := {"signs", "players"} & set(options):
        raise OptionError(f"balance sets {' and '.join(sorted(chosen))} itself")
    starts = -(-count("games", games, 1, MAX_GAMES) // 2)
    seed = checked_seed(seed)
    duel = make_game(game, {**options, "players": 2}, "games", *balance.__kwdefaults__ or ())
    named = _presets(game, presets)
    (entrant,) = enter(duel, [(None, agent)], twins=False)
    work = work_for([entrant], executor, workers, address, progress)
    opening = opening_for(duel, [entrant], opening)

    tables = [] if presets else duels_of(duel)
    for table in named.values():
        if table not in tables and table[::-1] not in tables:
            tables.append(table)
    if missing := [s for s in SIGNS if s not in entrant.signs and any(s in t for t in tables)]:
        raise OptionError(f"{entrant.name} was not made to play {', '.join(missing)}")

    played: dict[Table, np.ndarray] = {}
    for players in sorted({len(table) for table in tables}):
        made = make_game(game, {**options, "players": players})
        these = [table for table in tables if len(table) == players]
        signs = np.repeat([[SIGNS.index(sign) for sign in table] for table in these], starts, 0)
        fixture = Fixture(entrant.agent, entrant.agent, rotate(made, signs, swap=False), opening)
        (results,), stopped_by = play_fixtures(made, [fixture], seed, work, begun=bool(played))
        results["pair"] += len(played) * starts
        for table, first in zip(these, range(0, len(results), 2 * starts), strict=False):
            played[table] = results[first : first + 2 * starts]
        if stopped_by:
            named = {"-".join(table): table for table in played}
            break
    found = Balance(duel, entrant.name, seed, opening, named, played, stopped_by is not None)
    return returned_or_attached(found, stopped_by)


def _presets(game: str, names: Sequence[str] | None) -> dict[str, Table]:
    known = dict(game_class(game).matchups)
    if not names:
        return known
    if not known:
        raise OptionError(f"{game} has no presets")
    listed = [names] if isinstance(names, str) else items("presets", names)
    chosen = [one_of("preset", name, ["all", *known]) for name in listed]
    return known if "all" in chosen else {name: known[name] for name in chosen}
