"""What an evaluation found: totals, their breakdowns, and a row for each game."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, Self

import numpy as np

import zodiac_env
from zodiac_env.core.game import Game, leads
from zodiac_env.core.signs import NO_SIGN, SIGNS
from zodiac_env.evaluation.intervals import Interval, mean_interval, share_interval
from zodiac_env.evaluation.playing import RESULTS, WIN
from zodiac_env.evaluation.ratings import Rating
from zodiac_env.evaluation.seating import side_count

FORMAT = 1


@dataclass(frozen=True)
class Totals:
    """Intervals are 95%. `score` shares out ties and truncations, so its par is exact."""

    games: int
    wins: int
    losses: int
    ties: int
    truncations: int
    win_rate: float
    interval: Interval
    score: float
    score_interval: Interval
    distinct_games: int

    @classmethod
    def of(cls, played: np.ndarray, /, **more: Any) -> Self:
        wins, losses, ties, truncations = np.bincount(played["result"], minlength=4).tolist()
        return cls(
            games=len(played),
            wins=wins,
            losses=losses,
            ties=ties,
            truncations=truncations,
            win_rate=wins / len(played),
            interval=share_interval(1.0 * (played["result"] == WIN), played["pair"]),
            score=float(played["score"].mean()),
            score_interval=share_interval(played["score"], played["pair"]),
            distinct_games=len(np.unique(played["fingerprint"])),
            **more,
        )

    def totals(self) -> dict[str, Any]:
        return {key: plain(getattr(self, key)) for key in Totals.__dataclass_fields__}


@dataclass(frozen=True)
class Match(Totals):
    """One agent against one opponent, who holds every other side."""

    agent: str
    opponent: str
    trained_against: bool | None  # None unless the agent says what it trained against
    swaps_signs: bool
    opening: int  # random actions that opened each game
    reference: Totals | None  # the opponent in the agent's place, on the same starts and signs
    played: np.ndarray = field(repr=False, compare=False)

    @property
    def by_seat(self) -> dict[int, Totals]:
        return _split(self.played, self.played["seat"])

    @property
    def by_order(self) -> dict[str, Totals]:
        return _split(self.played, np.where(self.played["moved_first"], "first", "later"))

    @property
    def by_sign(self) -> dict[str, Totals]:
        return _by_sign_at(self.played, 0)

    @property
    def by_opponent_sign(self) -> dict[str, Totals]:
        """By the sign in the seat after the agent's."""
        return _by_sign_at(self.played, 1)

    @property
    def margin(self) -> tuple[float, Interval | None] | None:
        """The agent's points less the mean of the others', in a game with points."""
        points = self.played["points"]
        if not points.any():
            return None
        margins = leads(points, self.played["seat"])
        return float(margins.mean()), mean_interval(margins, self.played["pair"])

    def to_dict(self) -> dict[str, Any]:
        margin, margin_interval = self.margin or (None, None)
        breakdowns = ("by_seat", "by_order", "by_sign", "by_opponent_sign")
        return {
            "agent": self.agent,
            "opponent": self.opponent,
            **self.totals(),
            "trained_against": self.trained_against,
            "swaps_signs": self.swaps_signs,
            "opening": self.opening,
            "mean_turns": float(self.played["turns"].mean()),
            "margin": margin,
            "margin_interval": plain(margin_interval),
            "reference": self.reference and self.reference.totals(),
            **{
                name: {str(key): part.totals() for key, part in getattr(self, name).items()}
                for name in breakdowns
            },
        }

    def rows(self) -> Iterator[dict[str, Any]]:
        has_points = self.played["points"].any()
        for number, game in enumerate(self.played):
            signs = [SIGNS[sign] for sign in game["signs"] if sign != NO_SIGN]
            yield {
                "agent": self.agent,
                "opponent": self.opponent,
                "game": number,
                "pair": int(game["pair"]),
                "seat": int(game["seat"]),
                "moved_first": bool(game["moved_first"]),
                "sign": signs[game["seat"]] if signs else None,
                "signs": signs or None,
                "result": RESULTS[game["result"]],
                "score": float(game["score"]),
                "points": game["points"].tolist() if has_points else None,
                "turns": int(game["turns"]),
                "steps": int(game["steps"]),
            }


@dataclass(frozen=True)
class Standings(Totals):
    """The totals are the first agent's, over all the matches that it heads."""

    game: Game = field(repr=False, compare=False)
    seed: int
    agent: str
    matches: Sequence[Match] = field(repr=False)
    ratings: Sequence[Rating] = field(repr=False)  # empty unless `random` took part
    partial: bool = False  # it was stopped, and has only each match's first pairs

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
        report = {
            **provenance(self.game, self.seed),
            "agent": self.agent,
            "partial": self.partial,
            **self.totals(),
            "par": self.par,
            "matches": [match.to_dict() for match in self.matches],
            "ratings": [plain(asdict(rating)) for rating in self.ratings],
        }
        return {**report, "rows": self.rows} if rows else report


def provenance(game: Game, seed: int) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "package_version": zodiac_env.__version__,
        "game": game.name,
        "game_version": game.version,
        "options": game.options,
        "seed": seed,
    }


def plain(value: Any) -> Any:
    """With lists for tuples, as JSON reads them back."""
    return json.loads(json.dumps(value))


def _by_sign_at(played: np.ndarray, places: int) -> dict[str, Totals]:
    """By the sign in the seat that is `places` after the agent's."""
    signs = np.roll(played["signs"], -places, axis=1)
    parts = _split(played, signs[np.arange(len(played)), played["seat"]])
    return {SIGNS[sign]: totals for sign, totals in parts.items() if sign != NO_SIGN}


def _split(played: np.ndarray, keys: np.ndarray) -> dict[Any, Totals]:
    return {key: Totals.of(played[keys == key]) for key in np.unique(keys).tolist()}
