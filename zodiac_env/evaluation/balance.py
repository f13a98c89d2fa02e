"""Which sign is best: one agent plays every sign against every other."""

import functools
import itertools
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy.optimize import linprog

from zodiac_env.core.game import Game
from zodiac_env.core.signs import SIGNS
from zodiac_env.evaluation.entrants import enter, opening_for, work_for
from zodiac_env.evaluation.playing import LOSS, TRUNCATION, WIN, Fixture, play_fixtures
from zodiac_env.evaluation.seating import rotate
from zodiac_env.evaluation.totals import Totals, provenance
from zodiac_env.evaluation.tournament import checked_seed
from zodiac_env.registry import make_game
from zodiac_env.support.checks import count
from zodiac_env.support.errors import OptionError

MAX_GAMES = 100_000  # for each matchup
RESAMPLES = 200
QUANTILES = {"min": 0, "p10": 0.1, "median": 0.5, "p90": 0.9, "max": 1}

Table = tuple[str, ...]  # signs by seat
ALL_DUELS: list[Table] = list(itertools.combinations_with_replacement(SIGNS, 2))


@dataclass(frozen=True)
class Balance:
    game: Game = field(repr=False)
    agent: str
    seed: int
    opening: int
    presets: Mapping[str, Table] = field(repr=False)
    played: Mapping[Table, np.ndarray] = field(repr=False)  # as the first sign's side saw them

    @property
    def has_matrix(self) -> bool:
        return all(duel in self.played for duel in ALL_DUELS)

    @property
    def games(self) -> int:
        """For each matchup."""
        return len(next(iter(self.played.values())))

    def games_of(self, table: Table) -> np.ndarray:
        return self.played[table] if table in self.played else _reversed(self.played[table[::-1]])

    @functools.cached_property
    def _duels(self) -> np.ndarray:
        """(12, 12, games): the row's sign against the column's."""
        return np.array([[self.games_of((row, column)) for column in SIGNS] for row in SIGNS])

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
        tables = ALL_DUELS if self.has_matrix else self.played
        columns = ["pair", "fingerprint", "score", "result", "moved_first", "turns"]
        dtype = [(name, self.played[next(iter(tables))].dtype[name]) for name in columns]
        return np.concatenate([self.played[table][columns].astype(dtype) for table in tables])

    @property
    def first_player(self) -> Totals:
        games = self.every_game
        return Totals.of(np.where(games["moved_first"], games, _reversed(games)))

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
        return dict(zip(SIGNS, best_mix(self.matrix).tolist(), strict=True))

    @functools.cached_property
    def equilibrium_support(self) -> dict[str, float]:
        """How often a sign is in the best mix when each matchup's pairs are drawn again."""
        random = np.random.default_rng(self.seed)
        pairs = self._duels["score"].reshape(len(SIGNS), len(SIGNS), -1, 2).mean(axis=3)
        chosen = np.zeros(len(SIGNS))
        for _ in range(RESAMPLES):
            drawn = np.take_along_axis(pairs, random.integers(pairs.shape[2], size=pairs.shape), 2)
            edge = np.triu(drawn.mean(axis=2) - 0.5, 1)
            chosen += best_mix(0.5 + edge - edge.T) > 0
        return dict(zip(SIGNS, (chosen / RESAMPLES).tolist(), strict=True))

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON data. Matrices are by row and column in the order of `signs`."""
        report = {
            **provenance(self.game, self.seed),
            "agent": self.agent,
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


def measure_balance(
    game: str,
    agent: Any,
    games: int,
    seed: int | None,
    options: Mapping[str, Any],
    *,
    presets: Mapping[str, Table],
    matrix: bool = True,
    opening: int | None = None,
    progress: bool = False,
    workers: int | None = None,
    executor: str = "local",
    address: str | None = None,
) -> Balance:
    """`games` for each matchup, in pairs with the same start and the signs' seats swapped."""
    if chosen := {"signs", "players"} & set(options):
        raise OptionError(f"balance sets {' and '.join(sorted(chosen))} itself")
    starts = -(-count("games", games, 1, MAX_GAMES) // 2)
    seed = checked_seed(seed)
    duel = make_game(game, {**options, "players": 2})
    (entrant,) = enter(duel, [(None, agent)], twins=False)
    work = work_for([entrant], executor, workers, address, progress)
    opening = opening_for(duel, [entrant], opening)

    tables = list(ALL_DUELS) if matrix else []
    for table in presets.values():
        if table not in tables and table[::-1] not in tables:
            tables.append(table)
    if missing := [s for s in SIGNS if s not in entrant.signs and any(s in t for t in tables)]:
        raise OptionError(f"{entrant.name} was not made to play {', '.join(missing)}")

    played: dict[Table, np.ndarray] = {}
    for players in sorted({len(table) for table in tables}):
        made = make_game(game, {**options, "players": players})
        these = [table for table in tables if len(table) == players]
        signs = np.repeat([[SIGNS.index(sign) for sign in table] for table in these], starts, 0)
        fixture = Fixture(entrant.agent, entrant.agent, rotate(made, signs, swap=False), opening)
        (results,) = play_fixtures(made, [fixture], seed, work)
        results["pair"] += len(played) * starts
        played.update(zip(these, np.split(results, len(these)), strict=True))
    return Balance(duel, entrant.name, seed, opening, presets, played)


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
