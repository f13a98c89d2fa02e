"""Is this setting better? Runs play a fixed panel and each other, and are compared over seeds."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from zodiac_env.core.game import Game
from zodiac_env.evaluation.entrants import Entrant, enter, listed, settings_of, work_for
from zodiac_env.evaluation.playing import checked_seed
from zodiac_env.evaluation.scheduling import Rows, play_matches
from zodiac_env.evaluation.seating import pairings, side_count
from zodiac_env.evaluation.tournament import fixture_for
from zodiac_env.experiments.comparison import Comparison, Setting
from zodiac_env.experiments.run_groups import find_runs, grouped
from zodiac_env.registry import make_game
from zodiac_env.support.checks import items, shown
from zodiac_env.support.errors import OptionError
from zodiac_env.support.files import PathLike

MOST_DUELLING = 16  # settings; their matches grow as the square


def compare(
    runs: PathLike | Sequence[PathLike],
    against: Any = None,
    games: int = 1000,
    seed: int | None = 0,
    *,
    opening: int | None = None,
    progress: bool = False,
    workers: int | None = None,
    executor: str = "local",
    address: str | None = None,
    **options: Any,
) -> Comparison:
    """Group runs that differ only by seed, and give each group's score with an honest interval.

    Args:
        runs: Runs, or folders that hold them, such as a sweep's.
        against: The panel: an opponent, a list or dict of them, or "ladder". Default "greedy".
        games: In each match. The rest is as in `evaluate`.

    The game's options are the runs' own. `options` must settle those in which they differ.
    """
    found, empty = find_runs([runs] if isinstance(runs, str | os.PathLike) else items("runs", runs))
    groups, config, seed = grouped(found), found[0].config, checked_seed(seed)
    keywords = "against", "games", "seed", *(compare.__kwdefaults__ or ())
    game, notes = make_game(config.game, config.options | options, *keywords), []
    trained_with = [run.config.make_game().options for run in found]
    for key, value in game.options.items():
        if others := [own[key] for own in trained_with if own[key] != value]:
            if key not in options:
                raise OptionError(
                    f"the runs trained with different {key}, such as {shown(value)} and "
                    f"{shown(others[0])}: choose what they all play with, by --option {key}=VALUE"
                )
            notes.append(f"{len(others)} of the {len(found)} runs trained with another {key}.")
    opponents = listed("against", "greedy" if against is None else against, game.ladder)
    panel, folders = enter(game, opponents, False), [f for g in groups for f in g.runs.values()]
    field = [enter(game, [(None, Path(folder))], False)[0] for folder in folders]
    work = work_for([*field, *panel], executor, workers, address, progress)
    meetings = [(entrant, opponent) for entrant in field for opponent in panel]
    fixtures = [fixture_for(game, meeting, None, games, opening, seed) for meeting in meetings]
    duels: dict[tuple[str, str], slice] = {}
    try:
        for names, pairs in _duels(game, groups, dict(zip(folders, field, strict=True))):
            matches = [fixture_for(game, pair, None, games, opening, seed) for pair in pairs]
            duels[names] = slice(len(fixtures), len(fixtures) + len(matches))
            fixtures += matches
    except OptionError as error:
        notes.append(f"Some runs did not play each other: {error}.")

    met = {other.name for entrant, other in meetings if entrant.trained_against(other, game)}
    notes += [f"Some runs trained against {name}." for name in sorted(met)]
    notes += [f"{run.folder} may not be finished." for run in found if not run.finished]
    notes += [f"{folder} has no policy, and is left out." for folder in empty]

    def report(rows: Rows, partial: bool) -> Comparison:
        scores = np.array([own["score"][: min(map(len, rows))] for own in rows])
        scores = scores.reshape(len(rows), -1, sides := side_count(game)).mean(axis=2)
        by_run = scores[: len(meetings)].reshape(len(field), len(panel), -1)
        by_group = np.split(by_run, np.cumsum([len(g.runs) for g in groups[:-1]], dtype=int))
        ranked = sorted(zip(groups, by_group, strict=True), key=lambda pair: -pair[1].mean())
        played = {names: scores[at] for names, at in duels.items()}
        played |= {names[::-1]: 1 - own for names, own in played.items() if sides == 2}
        against, in_use = [one.name for one in panel], settings_of(panel, game)
        return Comparison(game, seed, against, ranked, notes, partial, in_use, played)

    return play_matches(fixtures, work, report, enough=all)


def _duels(
    game: Game, groups: list[Setting], by_folder: dict[str, Entrant]
) -> Iterator[tuple[tuple[str, str], list[tuple[Entrant, Entrant]]]]:
    """No run plays twice for one pair of settings, so that their matches are independent."""
    if len(groups) > MOST_DUELLING:
        raise OptionError(f"that takes at most {MOST_DUELLING} settings")
    for one, other in pairings(game, groups):
        folders = zip(one.runs.values(), other.runs.values(), strict=False)
        yield (one.name, other.name), [(by_folder[a], by_folder[b]) for a, b in folders]
