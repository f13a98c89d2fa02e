"""What games between signs show: their scores, the best mix, and the first player's edge."""

import functools
import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.colors import to_hex
from rich.text import Text
from scipy.optimize import linprog

from zodiac_env.core.game import Game
from zodiac_env.core.signs import SIGNS
from zodiac_env.evaluation import plots
from zodiac_env.evaluation.intervals import percent
from zodiac_env.evaluation.playing import LOSS, TIE, TRUNCATION, WIN
from zodiac_env.evaluation.powers import PowerUse, power_use
from zodiac_env.evaluation.ratings import PRIOR_PAIRS
from zodiac_env.evaluation.report import (
    Report,
    Sheet,
    flat,
    power_sheet,
    start_notes,
    variety_notes,
)
from zodiac_env.evaluation.totals import HEADINGS, SCORE_NOTE, Totals

RESAMPLES = 200
UNEVEN_NOTE = "A row's sign plays by the first of each pair of values, in either seat."
QUANTILES = {"min": 0, "p10": 0.1, "median": 0.5, "p90": 0.9, "max": 1}

Table = tuple[str, ...]  # signs by seat


@dataclass(frozen=True)
class Balance(Report):
    game: Game = field(repr=False)
    agent: str
    seed: int
    opening: int
    presets: Mapping[str, Table] = field(repr=False)
    played: Mapping[Table, np.ndarray] = field(repr=False)  # as the first sign's side saw them
    partial: bool = False  # if so and there is no matrix, `presets` names the matchups reached
    search_settings: Mapping[str, Mapping[str, Any]] = field(default_factory=dict, repr=False)
    starts: int = field(default=0, repr=False)  # how many the user gave

    @property
    def has_matrix(self) -> bool:
        return all(duel in self.played for duel in duels_of(self.game))

    @property
    def games(self) -> int:
        """For each matchup."""
        return len(next(iter(self.played.values())))

    def games_of(self, table: Table) -> np.ndarray:
        return self.played[table] if table in self.played else _reversed(self.played[table[::-1]])

    @functools.cached_property
    def _duels(self) -> np.ndarray:
        """(12, 12, games): the row's sign against the column's."""
        duels = np.zeros((len(SIGNS), len(SIGNS), self.games), self.games_of(SIGNS[:2]).dtype)
        duels["result"] = TIE  # in the mirror matches that are not played
        for row, column in np.ndindex(duels.shape[:2]):
            if row != column or (SIGNS[row], SIGNS[row]) in self.played:
                duels[row, column] = self.games_of((SIGNS[row], SIGNS[column]))
        return duels

    @property
    def matrix(self) -> np.ndarray:
        """(12, 12): the score of the row's sign. A mirror match is even by symmetry."""
        return np.where(np.eye(len(SIGNS)), 0.5, self._duels["score"].mean(axis=2))

    def rates(self, result: int) -> np.ndarray:
        return (self._duels["result"] == result).mean(axis=2)

    def games_as(self, sign: str) -> np.ndarray:
        """The sign's games against the other eleven."""
        return np.delete(self._duels[SIGNS.index(sign)], SIGNS.index(sign), axis=0).ravel()

    @property
    def by_sign(self) -> dict[str, Totals]:
        """Against the other eleven, best first."""
        totals = {sign: Totals.of(self.games_as(sign)) for sign in SIGNS}
        return dict(sorted(totals.items(), key=lambda item: -item[1].score))

    @functools.cached_property
    def power_use(self) -> dict[str, PowerUse]:
        """By sign, the most used first: against the other eleven, or else in the presets' duels."""
        if self.has_matrix:
            parts = [self.games_as(sign) for sign in SIGNS]
        else:
            duels = [games for table, games in self.played.items() if len(table) == 2]
            parts = [own for games in duels for own in (games, _reversed(games))]
        found = power_use(games := np.concatenate(parts), games["seat"]) if parts else {}
        return dict(sorted(found.items(), key=lambda item: -item[1].rate))

    @property
    def by_preset(self) -> dict[str, Totals]:
        return {name: Totals.of(self.games_of(table)) for name, table in self.presets.items()}

    @functools.cached_property
    def every_game(self) -> np.ndarray:
        """The matrix's games if there is one, else the presets'. Only the shared columns."""
        tables = duels_of(self.game) if self.has_matrix else self.played
        columns = ["pair", "fingerprint", "score", "result", "moved_first", "turns"]
        dtype = [(name, self.played[next(iter(tables))].dtype[name]) for name in columns]
        return np.concatenate([self.played[table][columns].astype(dtype) for table in tables])

    @property
    def first_player(self) -> Totals:
        games = self.every_game
        return Totals.of(np.where(games["moved_first"], games, _reversed(games)))

    @property
    def warnings(self) -> list[str]:
        """Why the ranking may mean little."""
        share = float(np.mean(self.every_game["result"] == TRUNCATION))
        if share == 1:
            return ["Every game was truncated, so this ranks no sign. Allow more turns."]
        if share > 0.5:
            return [
                f"Most games were truncated ({share:.0%}), so the scores show who can avoid losing "
                "as much as who can win. Try another agent, or more turns."
            ]
        return []

    @property
    def finished_turns(self) -> np.ndarray:
        return self.every_game["turns"][self.every_game["result"] != TRUNCATION]

    @property
    def lengths(self) -> dict[str, float] | None:
        """Of the games that were not truncated, in turns."""
        turns = self.finished_turns
        if not len(turns):
            return None
        quantiles = {name: float(np.quantile(turns, level)) for name, level in QUANTILES.items()}
        return {"mean": float(turns.mean()), **quantiles}

    @property
    def equilibrium(self) -> dict[str, float]:
        """Where several mixes are as good, no sign gains by its place in the zodiac."""
        orders = [np.roll(np.arange(len(SIGNS)), -first) for first in range(len(SIGNS))]
        mix = np.mean([_best_mix_in(order, self.matrix) for order in orders], axis=0)
        return dict(zip(SIGNS, mix.tolist(), strict=True))

    @functools.cached_property
    def equilibrium_support(self) -> dict[str, float]:
        """How often a sign is in the best mix when each matchup's pairs are weighted at random.

        A little of a won pair and of a lost one join them, so that few games leave doubt.
        """
        random = np.random.default_rng(self.seed)
        pairs = self._duels["score"].reshape(len(SIGNS), len(SIGNS), -1, 2).mean(axis=3)
        chosen = np.zeros(len(SIGNS))
        for _ in range(RESAMPLES):
            weights = random.exponential(size=pairs.shape)
            won, lost = random.gamma(PRIOR_PAIRS, size=(2, *pairs.shape[:2]))
            scores = ((weights * pairs).sum(axis=2) + won) / (weights.sum(axis=2) + won + lost)
            edge = np.triu(scores - 0.5, 1)
            chosen += best_mix(0.5 + edge - edge.T) > 0
        return dict(zip(SIGNS, (chosen / RESAMPLES).tolist(), strict=True))

    def _findings(self) -> dict[str, Any]:
        """Matrices are by row and column in the order of `signs`."""
        report = {
            "agent": self.agent,
            "warnings": self.warnings,
            "games_per_matchup": self.games,
            "opening": self.opening,
            "starts": self.starts,
            "power_use": {sign: use._asdict() for sign, use in self.power_use.items()},
            "first_player": self.first_player.totals(),
            "turns": self.lengths,
            "presets": {
                name: {"signs": self.presets[name], **totals.totals()}
                for name, totals in self.by_preset.items()
            },
        }
        if not self.has_matrix:
            return report
        report |= {
            "signs": SIGNS,
            "matrix": self.matrix.tolist(),
            "win_rates": self.rates(WIN).tolist(),
            "truncation_rates": self.rates(TRUNCATION).tolist(),
            "by_sign": {sign: totals.totals() for sign, totals in self.by_sign.items()},
        }
        if self.game.is_uneven:  # then the two players' best mixes differ
            return report
        return report | {
            "equilibrium": self.equilibrium,
            "equilibrium_support": self.equilibrium_support,
        }

    @property
    def rows(self) -> list[dict[str, Any]]:
        """Each ordered pair of signs, then each preset."""
        duels, rows = itertools.product(SIGNS, SIGNS) if self.has_matrix else (), []
        for preset, table in [*(("", duel) for duel in duels), *self.presets.items()]:
            if table in self.played or table[::-1] in self.played:
                sides = {"signs": " ".join(table[::2]), "against": " ".join(table[1::2])}
                rows.append(
                    flat({"preset": preset, **sides} | Totals.of(self.games_of(table)).totals())
                )
        return rows

    def _subject(self) -> str:
        return f"the signs under {self.agent}, {self.games:,} games a matchup"

    def _sheets(self) -> Iterator[Sheet]:
        if self.warnings:
            yield Sheet("Warning", notes=self.warnings)
        if self.game.is_uneven:
            yield Sheet("Handicap", notes=[UNEVEN_NOTE])
        if self.has_matrix:
            yield self._matrix_sheet()
            yield _totals_sheet("Each sign against the other eleven", "sign", self.by_sign)
            if not self.game.is_uneven:
                yield self._mix_sheet()
        if self.presets:
            title = "Matchups played" if self.partial else "Suggested matchups"
            yield _totals_sheet(f"{title}, for the side named first", "preset", self.by_preset)
        if (powers := power_sheet("Use of the powers", "sign", [*self.power_use.items()])).rows:
            yield powers
        yield self._games_sheet()

    def _matrix_sheet(self) -> Sheet:
        title, signs = "The row's score against the column, in %", list(self.by_sign)
        order = [SIGNS.index(sign) for sign in signs]
        matrix = self.matrix[np.ix_(order, order)]
        rows: list[list[str | Text]] = [
            [sign, *("-" if at == row else _shaded(score) for at, score in enumerate(matrix[row]))]
            for row, sign in enumerate(signs)
        ]
        caption = f"{title} ({self.agent}, {self.games:,} games each)"
        plot = functools.partial(plots.heat_map, matrix, signs, caption)
        return Sheet(title, ["", *(sign[:3] for sign in signs)], rows, [SCORE_NOTE], plot, True)

    def _mix_sheet(self) -> Sheet:
        if (self.matrix == 0.5).all():
            return Sheet("The best mix of signs", notes=["These games tell no sign from another."])
        mix, support = self.equilibrium, self.equilibrium_support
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

    def _games_sheet(self) -> Sheet:
        first, plot = self.first_player, None
        notes = [
            f"The first player wins {first.wins:,} and loses {first.losses:,} of {first.games:,} "
            f"games: a score of {percent(first.score, first.score_interval)}%.",
            f"{first.truncations / first.games:.1%} were truncated.",
            *variety_notes(first.distinct_games, first.games, self.opening),
            *start_notes(self.starts, self.games // 2),
        ]
        if lengths := self.lengths:
            plot = functools.partial(plots.length_histogram, self.finished_turns)
            notes.append(
                "Finished games take {mean:.1f} turns on average. The median is {median:.0f}, "
                "and four in five take {p10:.0f} to {p90:.0f}.".format(**lengths)
            )
        return Sheet("First player and length", notes=notes, plot=plot)


def _totals_sheet(title: str, heading: str, totals: dict[str, Totals]) -> Sheet:
    rows = [[name, *own.cells()] for name, own in totals.items()]
    plot = functools.partial(plots.outcome_bars, list(totals.items()))
    return Sheet(title, [heading, *HEADINGS], rows, plot=plot)


def _shaded(score: float) -> Text:
    ink = "#ffffff" if abs(score - 0.5) > 0.3 else "#000000"
    return Text(f"{100 * score:3.0f}", f"{ink} on {to_hex(colormaps['RdBu'](float(score)))}")


def duels_of(game: Game) -> list[Table]:
    """With a handicap, the first sign has the first seat's, so each pair comes in both orders."""
    if game.is_uneven:
        return [(one, other) for one in SIGNS for other in SIGNS if one != other]
    pairs = itertools.combinations_with_replacement(SIGNS, 2)
    return [(one, other) for one, other in pairs if one != other or not game.distinct_signs]


def _best_mix_in(order: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    return best_mix(matrix[np.ix_(order, order)])[np.argsort(order)]


def best_mix(matrix: np.ndarray) -> np.ndarray:
    """The mix of rows with the best score against its worst column."""
    rows, columns = matrix.shape
    solution = linprog(
        c=[0] * rows + [-1],  # the mix, then the score that it is sure of
        A_ub=np.hstack([-matrix.T, np.ones((columns, 1))]),
        b_ub=np.zeros(columns),
        A_eq=[[1] * rows + [0]],
        b_eq=[1],
    )
    mix = np.where(solution.x[:rows] > 1e-9, solution.x[:rows], 0)
    return mix / mix.sum()


def _reversed(games: np.ndarray) -> np.ndarray:
    """Games between two sides, as the other side saw them."""
    other, result = games.copy(), games["result"]
    other["result"] = np.select([result == WIN, result == LOSS], [LOSS, WIN], result)
    other["score"] = 1 - games["score"]
    other["moved_first"] = ~games["moved_first"]
    if "seat" in (games.dtype.names or ()):
        other["seat"] = 1 - games["seat"]
    return other
