"""What games between signs show: their scores, the best mix, and the first player's edge."""

import functools
import itertools
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy.optimize import linprog

from zodiac_env.core.game import Game
from zodiac_env.core.signs import SIGNS
from zodiac_env.evaluation.playing import LOSS, TIE, TRUNCATION, WIN
from zodiac_env.evaluation.ratings import PRIOR_PAIRS
from zodiac_env.evaluation.totals import Totals, provenance

RESAMPLES = 200
QUANTILES = {"min": 0, "p10": 0.1, "median": 0.5, "p90": 0.9, "max": 1}

Table = tuple[str, ...]  # signs by seat


@dataclass(frozen=True)
class Matchups:
    game: Game = field(repr=False)
    agent: str
    seed: int
    opening: int
    presets: Mapping[str, Table] = field(repr=False)
    played: Mapping[Table, np.ndarray] = field(repr=False)  # as the first sign's side saw them
    partial: bool = False  # it was stopped, and `presets` names the matchups that it had reached

    @property
    def has_matrix(self) -> bool:
        return not self.partial and all(duel in self.played for duel in duels_of(self.game))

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
            if row != column or not self.game.distinct_signs:
                duels[row, column] = self.games_of((SIGNS[row], SIGNS[column]))
        return duels

    @property
    def matrix(self) -> np.ndarray:
        """(12, 12): the score of the row's sign. A mirror match is even by symmetry."""
        return np.where(np.eye(len(SIGNS)), 0.5, self._duels["score"].mean(axis=2))

    def rates(self, result: int) -> np.ndarray:
        return (self._duels["result"] == result).mean(axis=2)

    @property
    def by_sign(self) -> dict[str, Totals]:
        """Against the other eleven, best first."""
        totals = {
            sign: Totals.of(np.delete(self._duels[index], index, axis=0).ravel())
            for index, sign in enumerate(SIGNS)
        }
        return dict(sorted(totals.items(), key=lambda item: -item[1].score))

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

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON data. Matrices are by row and column in the order of `signs`."""
        report = {
            **provenance(self.game, self.seed),
            "agent": self.agent,
            "partial": self.partial,
            "warnings": self.warnings,
            "games_per_matchup": self.games,
            "opening": self.opening,
            "first_player": self.first_player.totals(),
            "turns": self.lengths,
            "presets": {
                name: {"signs": list(self.presets[name]), **totals.totals()}
                for name, totals in self.by_preset.items()
            },
        }
        if not self.has_matrix:
            return report
        return report | {
            "signs": list(SIGNS),
            "matrix": self.matrix.tolist(),
            "win_rates": self.rates(WIN).tolist(),
            "truncation_rates": self.rates(TRUNCATION).tolist(),
            "by_sign": {sign: totals.totals() for sign, totals in self.by_sign.items()},
            "equilibrium": self.equilibrium,
            "equilibrium_support": self.equilibrium_support,
        }


def duels_of(game: Game) -> list[Table]:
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
    return other
