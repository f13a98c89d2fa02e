"""How a league ended, as a table of its signs."""

from typing import Any

from zodiac_env.core.signs import SIGNS
from zodiac_env.evaluation.report import Sheet

PROBES, RIVALS = "score/", "against/"


def league_sheets(latest: dict[str, dict[str, Any]]) -> list[Sheet]:
    """From each learner's last row of history: the signs against the probes, and each other."""
    last = {sign: row for sign, row in latest.items() if sign in SIGNS}

    def sheet(title: str, prefix: str, names: dict[str, str]) -> Sheet:
        scores = {sign: [row.get(prefix + name) for name in names] for sign, row in last.items()}
        rows = [
            [s.title(), *("" if x is None else f"{100 * x:.0f}" for x in scores[s])] for s in last
        ]
        return Sheet(title, ["sign", *names.values()], rows)

    keys = dict.fromkeys(key for row in last.values() for key in row)
    probes = [key.removeprefix(PROBES) for key in keys if key.startswith(PROBES)]
    rivals = {sign: sign[:3].title() for sign in SIGNS if RIVALS + sign in keys}
    parts = [
        ("Score % against the probes", PROBES, {name: name for name in probes}),
        ("Score % against each sign's policy", RIVALS, rivals),
    ]
    return [sheet(title, prefix, names) for title, prefix, names in parts if names]
