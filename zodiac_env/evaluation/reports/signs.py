"""The balance of the signs as tables, a heat map and HTML."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from rich.text import Text

from zodiac_env.core.signs import SIGNS
from zodiac_env.evaluation.matchups import RESAMPLES, Matchups
from zodiac_env.evaluation.reports import matches, plots
from zodiac_env.evaluation.reports.matches import HEADINGS, SCORE_NOTE, percent, totals_cells
from zodiac_env.evaluation.reports.sheets import Sheet, print_sheets, write_html
from zodiac_env.evaluation.totals import Totals
from zodiac_env.support.files import PathLike

MATRIX_TITLE = "The row's score against the column, in %"


def print_balance(balance: Matchups) -> None:
    sheets = [_matrix(balance), _signs(balance), _mix(balance)] if balance.has_matrix else []
    sheets += [_presets(balance)] if balance.presets else []
    print_sheets(_heading(balance), [*_cautions(balance), *sheets, _games(balance)])


def write_balance_html(balance: Matchups, path: PathLike) -> None:
    parts: list[tuple[Sheet, Figure | None]] = [(sheet, None) for sheet in _cautions(balance)]
    if balance.has_matrix:
        parts += [
            (Sheet("Sign against sign", [], [], [SCORE_NOTE]), heat_map(balance)),
            (_signs(balance), plots.outcome_bars(list(balance.by_sign.items()))),
            (_mix(balance), None),
        ]
    if balance.presets:
        parts.append((_presets(balance), plots.outcome_bars(list(balance.by_preset.items()))))
    turns = balance.finished_turns
    parts.append((_games(balance), plots.length_histogram(turns) if len(turns) else None))
    drawn = [(sheet, plots.inline_svg(figure) if figure else "") for sheet, figure in parts]
    write_html(path, _heading(balance), [matches.versions(balance.game)], drawn)


def heat_map(balance: Matchups) -> Figure:
    order = _best_first(balance)
    title = f"{MATRIX_TITLE} ({balance.agent}, {balance.games:,} games each)"
    return plots.heat_map(balance.matrix[np.ix_(order, order)], list(balance.by_sign), title)


def matchup_rows(balance: Matchups) -> Iterator[dict[str, Any]]:
    """Each ordered pair of signs, then each preset."""
    duels = [(row, column) for row in SIGNS for column in SIGNS] if balance.has_matrix else []
    duels = [duel for duel in duels if len(set(duel)) == 2 or not balance.game.distinct_signs]
    mark = {"partial": True} if balance.partial else {}
    for preset, table in [*(("", duel) for duel in duels), *balance.presets.items()]:
        sides = {"signs": " ".join(table[::2]), "against": " ".join(table[1::2])}
        yield {"preset": preset, **sides, **Totals.of(balance.games_of(table)).totals(), **mark}


def _cautions(balance: Matchups) -> list[Sheet]:
    return [Sheet("Warning", [], [], balance.warnings)] if balance.warnings else []


def _heading(balance: Matchups) -> str:
    stopped = f"{matches.PARTIAL}, up to " if balance.partial else ""
    return (
        f"{matches.describe(balance.game)}: the signs under {balance.agent}, "
        f"{stopped}{balance.games:,} games a matchup, seed {balance.seed}"
    )


def _best_first(balance: Matchups) -> list[int]:
    return [SIGNS.index(sign) for sign in balance.by_sign]


def _matrix(balance: Matchups) -> Sheet:
    order, matrix = _best_first(balance), balance.matrix
    rows: list[list[str | Text]] = [
        [SIGNS[row], *("-" if row == other else _shaded(matrix[row, other]) for other in order)]
        for row in order
    ]
    return Sheet(MATRIX_TITLE, ["", *(SIGNS[index][:3] for index in order)], rows, [SCORE_NOTE])


def _shaded(score: float) -> Text:
    ink = "#ffffff" if abs(score - 0.5) > 0.3 else "#000000"
    return Text(f"{100 * score:3.0f}", f"{ink} on {to_hex(colormaps['RdBu'](float(score)))}")


def _signs(balance: Matchups) -> Sheet:
    rows = [[sign, *totals_cells(totals)] for sign, totals in balance.by_sign.items()]
    return Sheet("Each sign against the other eleven", ["sign", *HEADINGS], rows)


def _mix(balance: Matchups) -> Sheet:
    if (balance.matrix == 0.5).all():
        return Sheet("The best mix of signs", [], [], ["These games tell no sign from another."])
    mix, support = balance.equilibrium, balance.equilibrium_support
    rows = [
        [sign, f"{100 * mix[sign]:.0f}", f"{100 * support[sign]:.0f}"]
        for sign in sorted(SIGNS, key=lambda sign: (-mix[sign], -support[sign]))
        if mix[sign] or support[sign] >= 0.05
    ]
    notes = [
        "Choose signs at these rates, unseen, and no sign scores above 50% against you.",
        f"The last column shows how sure that is, over {RESAMPLES} resamples of the games.",
    ]
    return Sheet("The best mix of signs", ["sign", "choose %", "in the mix %"], rows, notes)


def _presets(balance: Matchups) -> Sheet:
    rows = [[name, *totals_cells(totals)[1:]] for name, totals in balance.by_preset.items()]
    title = "Matchups played" if balance.partial else "Suggested matchups"
    return Sheet(f"{title}, for the side named first", ["preset", *HEADINGS[1:]], rows)


def _games(balance: Matchups) -> Sheet:
    first = balance.first_player
    notes = [
        f"The first player wins {first.wins:,} and loses {first.losses:,} of {first.games:,} "
        f"games: a score of {percent(first.score, first.score_interval)}%.",
        f"{first.truncations / first.games:.1%} were truncated.",
        *matches.variety_notes(first.distinct_games, first.games, balance.opening),
    ]
    if lengths := balance.lengths:
        notes.append(
            "Finished games take {mean:.1f} turns on average. The median is {median:.0f}, "
            "and four in five take {p10:.0f} to {p90:.0f}.".format(**lengths)
        )
    return Sheet("First player and length", [], [], notes)
