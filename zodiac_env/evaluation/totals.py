"""What a match's rows add up to: totals and their breakdowns."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from zodiac_env.core.game import leads
from zodiac_env.core.signs import NO_SIGN, SIGNS
from zodiac_env.evaluation.intervals import Interval, mean_interval, percent, share_interval
from zodiac_env.evaluation.playing import RESULTS, WIN
from zodiac_env.evaluation.powers import PowerUse, power_use
from zodiac_env.support.pickling import Pickled

HEADINGS = ("games", "win", "loss", "tie", "trunc.", "win % (95%)", "score % (95%)")
SCORE_NOTE = "A score shares out ties and truncations. Neither is ever a win."
BREAKDOWNS = {
    "by_seat": "By seat",
    "by_order": "By order of play",
    "by_sign": "By the agent's sign",
    "by_opponent_sign": "By the opponent's sign",
}


@dataclass(frozen=True)
class Totals(Pickled):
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
        return {key: getattr(self, key) for key in Totals.__dataclass_fields__}

    def cells(self) -> list[str]:
        """Under `HEADINGS`."""
        counts = self.games, self.wins, self.losses, self.ties, self.truncations
        shares = percent(self.win_rate, self.interval), percent(self.score, self.score_interval)
        return [*map(str, counts), *shares]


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
    untrained_signs: tuple[str, ...] = ()  # that the agent was given, and was not made for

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
    def power_use(self) -> dict[str, PowerUse]:
        """In the agent's own seat, by its sign."""
        return power_use(self.played, self.played["seat"])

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
        own = "agent", "opponent", "trained_against", "untrained_signs", "swaps_signs", "opening"
        return {
            **{key: getattr(self, key) for key in own},
            **self.totals(),
            "mean_turns": float(self.played["turns"].mean()),
            "margin": margin,
            "margin_interval": margin_interval,
            "power_use": {sign: use._asdict() for sign, use in self.power_use.items()},
            "reference": self.reference and self.reference.totals(),
            **{
                name: {str(key): part.totals() for key, part in getattr(self, name).items()}
                for name in BREAKDOWNS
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


def _by_sign_at(played: np.ndarray, places: int) -> dict[str, Totals]:
    """By the sign in the seat that is `places` after the agent's."""
    signs = np.roll(played["signs"], -places, axis=1)
    parts = _split(played, signs[np.arange(len(played)), played["seat"]])
    return {SIGNS[sign]: totals for sign, totals in parts.items() if sign != NO_SIGN}


def _split(played: np.ndarray, keys: np.ndarray) -> dict[Any, Totals]:
    return {key: Totals.of(played[keys == key]) for key in np.unique(keys).tolist()}
