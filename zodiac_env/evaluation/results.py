"""What `evaluate` returns: the standings, and their tables."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from zodiac_env.core.game import Game
from zodiac_env.evaluation import plots
from zodiac_env.evaluation.intervals import signed
from zodiac_env.evaluation.ratings import Rating
from zodiac_env.evaluation.report import Report, Sheet, power_sheet, start_notes, variety_notes
from zodiac_env.evaluation.seating import side_count
from zodiac_env.evaluation.totals import BREAKDOWNS, HEADINGS, SCORE_NOTE, Match, Totals

POWERS = "The agent's use of its power"
DETAILS = (*BREAKDOWNS.values(), POWERS)


@dataclass(frozen=True)
class Evaluation(Totals, Report):
    """The totals are the first agent's, over all the matches that it heads."""

    game: Game = field(repr=False, compare=False)
    seed: int
    agent: str
    matches: Sequence[Match] = field(repr=False)
    ratings: Sequence[Rating] = field(repr=False)  # empty unless `random` took part
    partial: bool = False
    search_settings: Mapping[str, Mapping[str, Any]] = field(default_factory=dict, repr=False)
    starts: int = field(default=0, repr=False)  # how many the user gave

    @property
    def par(self) -> float:
        """The score of an agent against itself."""
        return 1 / side_count(self.game)

    @property
    def rows(self) -> list[dict[str, Any]]:
        """A dict for each game, ready for `pandas.DataFrame`."""
        return [row for match in self.matches for row in match.rows()]

    def to_dict(self, rows: bool = True) -> dict[str, Any]:
        """Plain JSON data."""
        return super().to_dict() | ({"rows": self.rows} if rows else {})

    def show(self, details: bool = False) -> None:
        """Print the tables of `zodiac evaluate`. `details` adds those by seat, sign and power."""
        self._print(sheet for sheet in self._sheets() if details or sheet.title not in DETAILS)

    def _findings(self) -> dict[str, Any]:
        matches = [match.to_dict() for match in self.matches]
        ratings = [vars(rating) | {"bound": rating.bound} for rating in self.ratings]
        own = {"agent": self.agent, **self.totals(), "par": self.par, "starts": self.starts}
        return own | {"matches": matches, "ratings": ratings}

    def _csv_rows(self) -> Iterator[dict[str, Any]]:
        blank = [None] * self.game.players
        for row in itertools.chain.from_iterable(match.rows() for match in self.matches):
            yield row | {key: row[key] or blank for key in ("signs", "points")}

    @property
    def _is_round_robin(self) -> bool:
        return any(match.agent != self.agent for match in self.matches)

    def _subject(self) -> str:
        who = "round robin" if self._is_round_robin else self.agent
        games = max(match.games for match in self.matches)
        return f"{who}, {'up to ' * self.partial}{games:,} games a match"

    def _sheets(self) -> list[Sheet]:
        first, form = ("match", "{} v {}") if self._is_round_robin else ("against", "{1}")
        labelled = [(form.format(match.agent, match.opponent), match) for match in self.matches]
        bars: list[tuple[str, Totals]] = []
        for label, match in labelled:
            bars.append((label, match))
            if match.reference:
                bars.append(("  reference", match.reference))
        rows = [[label, *own.cells()] for label, own in bars]
        margins = [[label, signed(*margin, 1)] for label, m in labelled if (margin := m.margin)]
        notes, headings = [*self._protocol_notes(), *self._agent_notes()], [first, *HEADINGS]
        sheets = [
            Sheet("Results", headings, rows, notes, lambda: plots.outcome_bars(bars)),
            Sheet("Points above the others' mean", [first, "points (95%)"], margins),
            self._ratings_sheet(),
        ]
        for name, title in BREAKDOWNS.items():
            rows = [
                [f"{label}: {key}", *part.cells()]
                for label, match in labelled
                if len(parts := getattr(match, name)) > 1
                for key, part in parts.items()
            ]
            sheets.append(Sheet(title, headings, rows))
        uses = [
            (f"{label}: {sign}", use) for label, m in labelled for sign, use in m.power_use.items()
        ]
        sheets.append(power_sheet(POWERS, first, uses))
        return [sheet for sheet in sheets if sheet.rows]

    def _protocol_notes(self) -> Iterator[str]:
        matches = self.matches
        if (sides := side_count(self.game)) > 2:
            yield f"The agent has one seat, and the opponent the other {sides - 1}."
        elif self.game.players > 2:
            yield "An agent plays its partner too, unless only the other can play that sign."
        swapped = sum(match.swaps_signs for match in matches)
        signs = " and signs" if swapped == len(matches) else " (and signs, where both play them)"
        yield f"Each start was played from every side, swapping seats{signs if swapped else ''}."
        yield from start_notes(self.starts, min(match.games for match in matches) // sides)
        if self.game.is_uneven:
            yield "A handicap goes with its sign."
        distinct, games = sum(m.distinct_games for m in matches), sum(m.games for m in matches)
        yield from variety_notes(distinct, games, min(match.opening for match in matches))
        yield f"{SCORE_NOTE} Par is {100 * self.par:.3g}%."

    def _agent_notes(self) -> Iterator[str]:
        for agent, own in itertools.groupby(self.matches, lambda match: match.agent):
            matches = list(own)
            if strange := dict.fromkeys(sign for m in matches for sign in m.untrained_signs):
                yield f"{agent} never trained as {' or '.join(map(str.title, strange))}."
            if referenced := [match for match in matches if match.reference]:
                signs = " or ".join(referenced[0].by_sign)
                yield f"{agent} played {signs}. A reference is the opponent itself in that place."
            for met, verb in ((True, "trained against"), (False, "never met in training")):
                if names := [match.opponent for match in matches if match.trained_against is met]:
                    yield f"{agent} {verb}: {', '.join(names)}."

    def _ratings_sheet(self) -> Sheet:
        rows = [
            [r.agent, signed(r.elo, r.interval), signed(r.lead, r.lead_interval)]
            for r in self.ratings
        ]
        anchor = "".join(rating.agent for rating in self.ratings if rating.interval == (0, 0))
        notes = [f"{anchor} is 0, and 400 points multiply the odds by ten."]
        if any(rating.bound for rating in self.ratings):
            notes.append("Across a sweep there is only a bound: the true gap may be far wider.")
        if any(len(match.by_sign) == 1 for match in self.matches):
            notes.append("A one-sign agent's rating includes the strength of that sign.")
        headings = ["agent", "Elo (95%)", "lead over the next (95%)"]
        return Sheet("Ratings", headings, rows, notes, lambda: plots.rating_dots(self.ratings))
