"""An evaluation as tables, for the terminal and for HTML."""

import json
from collections.abc import Sequence

import zodiac_env
from zodiac_env.core.game import Game
from zodiac_env.evaluation.intervals import Interval
from zodiac_env.evaluation.reports.sheets import Sheet, print_sheets, write_html
from zodiac_env.evaluation.seating import side_count
from zodiac_env.evaluation.totals import Match, Standings, Totals
from zodiac_env.registry import changed_options
from zodiac_env.support.files import PathLike

HEADINGS = ("games", "win", "loss", "tie", "trunc.", "win % (95%)", "score % (95%)")
SCORE_NOTE = "A score shares out ties and truncations. Neither is ever a win."
PARTIAL = "stopped early, so this is partial"
BREAKDOWNS = {
    "by_seat": "By seat",
    "by_order": "By order of play",
    "by_sign": "By the agent's sign",
    "by_opponent_sign": "By the opponent's sign",
}


def percent(share: float, interval: Interval, digits: int = 1) -> str:
    return "{0:.{3}f} ({1:.{3}f}-{2:.{3}f})".format(*(100 * x for x in (share, *interval)), digits)


def signed(value: float | None, interval: Interval | None, digits: int = 0) -> str:
    if value is None:
        return ""
    around = "" if interval is None else " ({0:z.{2}f} to {1:z.{2}f})".format(*interval, digits)
    return f"{value:z.{digits}f}{around}"


def totals_cells(totals: Totals) -> list[str]:
    counts = (totals.games, totals.wins, totals.losses, totals.ties, totals.truncations)
    shares = ((totals.win_rate, totals.interval), (totals.score, totals.score_interval))
    return [*map(str, counts), *(percent(*share) for share in shares)]


def describe(game: Game) -> str:
    """Its title, and the options that differ from the defaults."""
    changed = []
    for key, value in changed_options(game).items():
        text = ",".join(value) if key == "signs" else json.dumps(value)
        changed.append(f"{key}={text if len(text) <= 80 else 'custom'}")
    return f"{game.title} ({', '.join(changed)})" if changed else game.title


def variety_notes(distinct: int, games: int, opening: int) -> list[str]:
    notes = [f"{distinct:,} of the {games:,} games were distinct."]
    if 2 * distinct < games:
        notes[0] += " A longer --opening would vary them."
    return [*notes, f"Each opened with {opening} random actions."] if opening else notes


def versions(game: Game) -> str:
    return f"zodiac_env {zodiac_env.__version__}, {game.name}_v{game.version}."


def print_evaluation(result: Standings, details: bool) -> None:
    sheets = [_results(result), _margins(result), _ratings(result)]
    sheets += [_breakdown(result, name) for name in BREAKDOWNS if details]
    print_sheets(_heading(result), [sheet for sheet in sheets if sheet.rows])


def write_evaluation_html(result: Standings, path: PathLike) -> None:
    from zodiac_env.evaluation.reports import plots

    bars = plots.outcome_bars(_result_rows(result))
    parts = [(_results(result), plots.inline_svg(bars)), (_margins(result), "")]
    if result.ratings:
        ratings = [plots.Estimate(r.agent, r.elo, r.interval) for r in result.ratings]
        parts.append((_ratings(result), plots.inline_svg(plots.interval_dots(ratings, "Elo", 0))))
    parts += [(_breakdown(result, name), "") for name in BREAKDOWNS]
    about = [versions(result.game)]
    write_html(path, _heading(result), about, [part for part in parts if part[0].rows])


def _is_one_agents(result: Standings) -> bool:
    return all(match.agent == result.agent for match in result.matches)


def _heading(result: Standings) -> str:
    who = result.agent if _is_one_agents(result) else "round robin"
    games = result.matches[0].games
    size = f"{PARTIAL}, up to {games:,}" if result.partial else f"{games:,}"
    return f"{describe(result.game)}: {who}, {size} games a match, seed {result.seed}"


def _label(result: Standings, match: Match) -> str:
    return match.opponent if _is_one_agents(result) else f"{match.agent} v {match.opponent}"


def _label_heading(result: Standings) -> str:
    return "against" if _is_one_agents(result) else "match"


def _result_rows(result: Standings) -> list[tuple[str, Totals]]:
    rows: list[tuple[str, Totals]] = []
    for match in result.matches:
        rows.append((_label(result, match), match))
        if match.reference:
            rows.append(("  reference", match.reference))
    return rows


def _results(result: Standings) -> Sheet:
    matches = result.matches
    distinct, games = sum(m.distinct_games for m in matches), sum(m.games for m in matches)
    swapped = sum(match.swaps_signs for match in matches)
    signs = "" if not swapped else " and signs"
    if 0 < swapped < len(matches):
        signs = " (and signs, where both agents play them)"
    notes = [
        f"Each start was played from every side, swapping seats{signs}.",
        *variety_notes(distinct, games, min(match.opening for match in matches)),
        f"{SCORE_NOTE} Par is {100 * result.par:.3g}%.",
    ]
    if len({match.opening for match in matches}) > 1:
        longest = max(match.opening for match in matches)
        notes.append(f"Games without a scripted agent opened with {longest} random actions.")
    if (sides := side_count(result.game)) > 2:
        notes.insert(0, f"The agent has one seat, and the opponent the other {sides - 1}.")
    elif result.game.players > 2:
        notes.append("An agent plays its partner too, unless only the other can play that sign.")
    for agent in dict.fromkeys(match.agent for match in matches):
        notes += _agent_notes(agent, [match for match in matches if match.agent == agent])
    rows = [[label, *totals_cells(totals)[1:]] for label, totals in _result_rows(result)]
    return Sheet("Results", [_label_heading(result), *HEADINGS[1:]], rows, notes)


def _agent_notes(agent: str, matches: Sequence[Match]) -> list[str]:
    notes = []
    if referenced := [match for match in matches if match.reference]:
        signs = " or ".join(referenced[0].by_sign)
        notes.append(f"{agent} played {signs}. A reference is the opponent itself in that place.")
    for met, verb in ((True, "trained against"), (False, "never met in training")):
        if names := [match.opponent for match in matches if match.trained_against is met]:
            notes.append(f"{agent} {verb}: {', '.join(names)}.")
    return notes


def _margins(result: Standings) -> Sheet:
    rows = [[_label(result, m), signed(*margin, 1)] for m in result.matches if (margin := m.margin)]
    return Sheet("Points above the others' mean", [_label_heading(result), "points (95%)"], rows)


def _ratings(result: Standings) -> Sheet:
    rows = [
        [r.agent, signed(r.elo, r.interval), signed(r.lead, r.lead_interval)]
        for r in result.ratings
    ]
    notes = ["random is 0, and 400 points multiply the odds by ten."]
    if any(match.score in (0, 1) for match in result.matches):
        notes.append("A clean sweep gives only a bound: the true gap may be far wider.")
    if any(len(match.by_sign) == 1 for match in result.matches):
        notes.append("The rating of an agent that keeps one sign includes that sign's strength.")
    return Sheet("Ratings", ["agent", "Elo (95%)", "lead over the next (95%)"], rows, notes)


def _breakdown(result: Standings, name: str) -> Sheet:
    rows = []
    for match in result.matches:
        parts = getattr(match, name)
        if len(parts) > 1:
            label = _label(result, match)
            rows += [[f"{label}: {key}", *totals_cells(part)] for key, part in parts.items()]
    return Sheet(BREAKDOWNS[name], [_label_heading(result), *HEADINGS], rows)
