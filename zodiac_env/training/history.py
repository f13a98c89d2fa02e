"""A run's measurements as plain rows."""

from typing import Any

import numpy as np

from zodiac_env.core.game import Game
from zodiac_env.evaluation.ratings import rate
from zodiac_env.evaluation.seating import side_count
from zodiac_env.support.files import PathLike, user_path
from zodiac_env.training.checkpoint import Checkpoint, Learner
from zodiac_env.training.folder import read_run


def load_history(run: PathLike) -> list[dict[str, Any]]:
    """A dict for each time that a learner was probed, ready for `pandas.DataFrame`.

    Every row has the same keys, which docs/training.md lists. None marks what was not measured.
    """
    config, state = read_run(user_path(run))
    return history_rows(state, config.make_game())


def history_rows(state: Checkpoint, game: Game) -> list[dict[str, Any]]:
    rows = [row for learner in state.learners.values() for row in _rows(learner, game)]
    blank = dict.fromkeys(key for row in rows for key in row)
    return [blank | row for row in rows]


def steps_at(row: dict[str, Any]) -> int:
    """A learner's `all_steps`, at a row of its history."""
    return row["steps"] + row["imitated"]


def best_of(learner: Learner) -> int | None:
    """Its best milestone so far, by its steps."""
    return next((row["best"] for row in reversed(learner.history) if "best" in row), None)


def _rows(learner: Learner, game: Game) -> list[dict[str, Any]]:
    rows, elos = [], _milestone_ratings(learner, game)
    for kept in learner.history:
        steps = steps_at(kept)
        row = {"sign": learner.sign, **kept, "steps": steps, "milestone": "milestone" in kept}
        elo, low, high = elos.get(str(steps), (None, None, None))
        rows.append(row | {"elo": elo, "elo_low": low, "elo_high": high})
    return rows


def _milestone_ratings(learner: Learner, game: Game) -> dict[str, tuple[float | None, ...]]:
    """By their steps: Elo points above the first, with a 95% interval."""
    matches = {
        (str(steps_at(row)), earlier): scores
        for row in learner.history
        for earlier, scores in row.get("milestone", {}).items()
    }
    if not matches:
        return {}
    starts = min(map(len, matches.values()))
    scores = np.array([each[:starts] for each in matches.values()])
    first = next(iter(matches))[1]
    ratings = rate(list(matches), scores, side_count(game), first, seed=0)
    return {r.agent: tuple(map(_finite, (r.elo, *r.interval))) for r in ratings}


def _finite(elo: float) -> float | None:
    return round(elo, 1) if np.isfinite(elo) else None
