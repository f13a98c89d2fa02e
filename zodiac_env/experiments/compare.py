"""Is this setting better? Every run plays one fixed panel, and settings are compared over seeds."""

import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from zodiac_env.evaluation.entrants import enter, listed, work_for
from zodiac_env.evaluation.playing import play_fixtures, returned_or_attached
from zodiac_env.evaluation.seating import side_count
from zodiac_env.evaluation.tournament import MAX_GAMES, checked_seed, fixture_for
from zodiac_env.experiments.comparison import Comparison
from zodiac_env.experiments.run_groups import find_runs, grouped
from zodiac_env.registry import make_game
from zodiac_env.support.checks import count, items
from zodiac_env.support.files import PathLike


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
        games: For each run against each opponent. The rest is as in `evaluate`.

    The game's options are those that all the runs share, and then `options`.
    """
    found, empty = find_runs([runs] if isinstance(runs, str | os.PathLike) else items("runs", runs))
    groups, configs = grouped(found), [run.config for run in found]
    shared = {
        key: value
        for key, value in configs[0].options.items()
        if all(config.options.get(key) == value for config in configs)
    }
    keywords = "against", "games", "seed", *(compare.__kwdefaults__ or ())
    game = make_game(configs[0].game, shared | options, *keywords)
    sides, seed = side_count(game), checked_seed(seed)
    starts = -(-count("games", games, 1, MAX_GAMES) // sides)
    panel = enter(
        game, listed("against", "greedy" if against is None else against, game.ladder), False
    )
    field = [enter(game, [(None, run.folder)], False)[0] for group in groups for run in group.runs]
    work = work_for([*field, *panel], executor, workers, address, progress)

    meetings = [(entrant, opponent) for entrant in field for opponent in panel]
    fixtures = [fixture_for(game, meeting, None, opening, starts, seed) for meeting in meetings]
    played, stopped_by = play_fixtures(game, fixtures, seed, work)
    if stopped_by and not all(map(len, played)):
        raise stopped_by
    reached = min(map(len, played))
    scores = np.array([own["score"][:reached] for own in played])
    by_run = scores.reshape(len(field), len(panel), -1, sides).mean(axis=3)
    by_group = np.split(by_run, np.cumsum([len(group.runs) for group in groups[:-1]], dtype=int))

    met = {
        opponent.name for entrant, opponent in meetings if entrant.trained_against(opponent, game)
    }
    notes = [f"Some runs trained against {name}." for name in sorted(met)]
    notes += [f"{run.folder} may not be finished." for run in found if not run.finished]
    notes += [f"{folder} has no policy, and is left out." for folder in empty]
    ranked = sorted(zip(groups, by_group, strict=True), key=lambda pair: -pair[1].mean())
    names = [opponent.name for opponent in panel]
    result = Comparison(game, seed, names, ranked, notes, partial=stopped_by is not None)
    return returned_or_attached(result, stopped_by)
