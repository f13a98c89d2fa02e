"""The results of evaluations and experiments."""

from collections import namedtuple
from typing import Any

import numpy as np

Data = dict[str, Any]

Group = namedtuple("Group", "name settings runs")
FoundRun = namedtuple("FoundRun", "folder config history finished")
LATER_OPTIONS = ("powers", "supplies", "head_start", "tiebreak")  # than 566e0da's


def in_digest(options: Data, changed: Data) -> Data:
    """Those that name an evaluation's checkpoint, so that a released one is still found."""
    return {k: v for k, v in options.items() if k in changed or k not in LATER_OPTIONS}


def kept_rows(stored: np.ndarray, rows: np.dtype, version: int) -> np.ndarray:
    """From the bytes in an evaluation's checkpoint."""
    return (
        stored.view(rows) if version > 1 else _with_powers(stored.view(np.dtype(rows.descr[:-2])))
    )


def _with_powers(played: np.ndarray) -> np.ndarray:
    """Up to 566e0da powers were not counted, which rows show by having no actions."""
    counts = [(name, np.int32, played.dtype["signs"].shape) for name in ("actions", "powers")]
    rows = np.zeros(len(played), played.dtype.descr + counts)
    rows[list(played.dtype.names or ())] = played
    return rows


def _match(data: Data) -> Data:
    return data | {"played": _with_powers(data["played"])}


def _balance(data: Data) -> Data:
    return data | {"played": {table: _with_powers(rows) for table, rows in data["played"].items()}}


def _report(data: Data) -> Data:
    return data | {"search_settings": {}}


def _comparison(data: Data) -> Data:
    from zodiac_env.experiments.comparison import Setting

    def setting(group: Group) -> Setting:
        runs = {run.config.seed: str(run.folder) for run in group.runs}
        return Setting(group.name, group.settings, runs, [run.history for run in group.runs])

    return _report(data) | {
        "duels": {},
        "ranked": [(setting(group), scores) for group, scores in data["ranked"]],
    }


def _exploitation(data: Data) -> Data:
    return data | {key: getattr(data["response"], key) for key in ("game", "seed", "partial")}


KINDS = {
    "totals": "zodiac_env.evaluation.totals:Totals",
    "match": "zodiac_env.evaluation.totals:Match",
    "rating": "zodiac_env.evaluation.ratings:Rating",
    "evaluation": "zodiac_env.evaluation.results:Evaluation",
    "balance": "zodiac_env.evaluation.matchups:Balance",
    "variation": "zodiac_env.evaluation.variation:Variation",
    "setting": "zodiac_env.experiments.comparison:Setting",
    "comparison": "zodiac_env.experiments.comparison:Comparison",
    "exploitation": "zodiac_env.experiments.exploit:Exploitation",
}
UPGRADES: dict[str, Any] = {
    "evaluation": [_report],
    "match": [dict, _match],
    "balance": [_report, _balance],
    "comparison": [_comparison],
    "exploitation": [_exploitation],
}
MOVED = {
    "zodiac_env.evaluation.results:Totals": KINDS["totals"],
    "zodiac_env.evaluation.results:Match": KINDS["match"],
    "zodiac_env.evaluation.balance:Balance": KINDS["balance"],
    "zodiac_env.experiments.run_groups:Group": f"{__name__}:Group",
    "zodiac_env.experiments.run_groups:FoundRun": f"{__name__}:FoundRun",
}
