"""What a change of rules does: balances that were played on the same starts, pair against pair."""

import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from zodiac_env.core.game import Game
from zodiac_env.core.signs import SIGNS
from zodiac_env.evaluation import plots
from zodiac_env.evaluation.intervals import Interval, mean_interval, signed
from zodiac_env.evaluation.matchups import UNEVEN_NOTE, Balance
from zodiac_env.evaluation.playing import TRUNCATION
from zodiac_env.evaluation.report import Report, Sheet, flat, start_notes

# By name: what a game counts for, its label, and the unit that it is shown in.
OVERALL: dict[str, tuple[Callable[[np.ndarray], np.ndarray], str, int]] = {
    "first_player": (
        lambda games: np.where(games["moved_first"], games["score"], 1 - games["score"]),
        "first player's score, %",
        100,
    ),
    "turns": (lambda games: games["turns"], "turns a game", 1),
    "truncations": (lambda games: games["result"] == TRUNCATION, "games truncated, %", 100),
}
TITLES = {
    "sign": "Each sign's score against the other eleven, in %",
    "preset": "The score of the side named first, in %",
}
SPREAD = "spread between signs, points"
NOTES = (
    "The spread is the standard deviation of the twelve signs' scores.",
    "Truncated games count in the turns, and as half a win in the scores.",
)


class Change(NamedTuple):
    before: float
    after: float
    change: float
    interval: Interval | None  # 95%, or None for a single pair

    def cells(self, unit: int = 100) -> list[str]:
        ends = self.interval and (unit * self.interval[0], unit * self.interval[1])
        both = f"{unit * self.before:.1f}", f"{unit * self.after:.1f}"
        return [*both, signed(unit * self.change, ends, 1)]


class Changes(NamedTuple):
    """From the first set of rules to another. Scores and shares are from 0 to 1."""

    by_sign: dict[str, Change]  # empty unless every matchup was played
    by_preset: dict[str, Change]
    spread: Change | None
    first_player: Change
    turns: Change
    truncations: Change

    def overall(self) -> dict[str, Change]:
        return {name: own for name in ("spread", *OVERALL) if (own := getattr(self, name))}


@dataclass(frozen=True)
class Variation(Report):
    """What `balance` returns with `vary`. The first set of rules is the one compared with."""

    game: Game = field(repr=False)
    seed: int
    rules: Sequence[str]  # a name for each set
    balances: Sequence[Balance] = field(repr=False)
    partial: bool = False
    search_settings: Mapping[str, Mapping[str, Any]] = field(default_factory=dict, repr=False)

    @functools.cached_property
    def changes(self) -> list[Changes]:
        """For each set of rules but the first."""
        return [_changes(self.balances[0], other) for other in self.balances[1:]]

    @property
    def warnings(self) -> list[str]:
        named, first = list(zip(self.rules, self.balances, strict=True)), self.balances[0]
        idle = [name for name, one in named[1:] if np.array_equal(one.every_game, first.every_game)]
        found = [f"{name}: {warning}" for name, one in named for warning in one.warnings]
        cause = " What a start says holds over the options." * (first.starts > 0)
        return found + [f"{name} changed none of these games.{cause}" for name in idle]

    def _findings(self) -> dict[str, Any]:
        def plain(changes: Mapping[str, Change]) -> dict[str, Any]:
            return {name: change._asdict() for name, change in changes.items()}

        changes = [
            {"rules": name, "by_sign": plain(own.by_sign), "presets": plain(own.by_preset)}
            | {"spread": None, **plain(own.overall())}
            for name, own in zip(self.rules[1:], self.changes, strict=True)
        ]
        about = {"agent": self.balances[0].agent, "warnings": self.warnings, "rules": self.rules}
        return about | {"changes": changes, "balances": [one.to_dict() for one in self.balances]}

    @property
    def rows(self) -> list[dict[str, Any]]:
        """Each figure's change, for each set of rules but the first."""
        return [
            flat(
                {"rules": rules, "figure": figure, **change._asdict()}
                | {"interval": change.interval or (None, None)}
            )
            for rules, own in zip(self.rules[1:], self.changes, strict=True)
            for figure, change in (own.by_sign | own.by_preset | own.overall()).items()
        ]

    def _subject(self) -> str:
        first = self.balances[0]
        return (
            f"{len(self.rules)} sets of rules under {first.agent}, {first.games:,} games a matchup"
        )

    def _sheets(self) -> Iterator[Sheet]:
        if self.warnings:
            yield Sheet("Warning", notes=self.warnings)
        first = self.balances[0]
        for name, other, own in zip(self.rules[1:], self.balances[1:], self.changes, strict=True):
            headings = [self.rules[0], name, "change (95%)"]
            uneven = first.game.is_uneven or other.game.is_uneven
            notes = [UNEVEN_NOTE] * uneven
            scores, what = (own.by_sign, "sign") if own.by_sign else (own.by_preset, "preset")
            rows = [[key, *change.cells()] for key, change in scores.items()]
            plot = functools.partial(plots.change_dots, scores, *headings[:2])
            yield Sheet(TITLES[what], [what, *headings], rows, notes, plot)
            rows = [[SPREAD, *own.spread.cells()]] if own.spread else []
            rows += [
                [label, *getattr(own, key).cells(unit)] for key, (_, label, unit) in OVERALL.items()
            ]
            notes = [*NOTES[own.spread is None :], *start_notes(first.starts, first.games // 2)]
            yield Sheet("The game as a whole", ["", *headings], rows, notes)


def _changes(before: Balance, after: Balance) -> Changes:
    def scores(games_of: Callable[[Balance], np.ndarray]) -> np.ndarray:
        return _paired(games_of(before), games_of(after), lambda games: games["score"])

    signs = list(before.by_sign) if before.has_matrix and after.has_matrix else []
    by_sign = {sign: scores(functools.partial(Balance.games_as, sign=sign)) for sign in signs}
    by_preset = {
        name: _change(scores(functools.partial(Balance.games_of, table=table)))
        for name, table in before.presets.items()
        if name in after.presets
    }
    games = before.every_game, after.every_game
    return Changes(
        {sign: _change(pairs) for sign, pairs in by_sign.items()},
        by_preset,
        _spread(list(by_sign.values())) if by_sign else None,
        **{name: _change(_paired(*games, value)) for name, (value, *_) in OVERALL.items()},
    )


def _paired(before: np.ndarray, after: np.ndarray, value: Callable[..., np.ndarray]) -> np.ndarray:
    """(3, n): the pairs that both played, and each one's mean value before and after."""
    pairs = np.intersect1d(before["pair"], after["pair"])
    means = [
        np.bincount(games["pair"], value(games))[pairs] / np.bincount(games["pair"])[pairs]
        for games in (before, after)
    ]
    return np.stack([pairs, *means])


def _change(paired: np.ndarray) -> Change:
    pairs, before, after = paired
    both = float(before.mean()), float(after.mean())
    return Change(*both, both[1] - both[0], mean_interval(after - before, pairs))


def _spread(by_sign: list[np.ndarray]) -> Change:
    """By the delta method: a standard deviation is a weighted sum of the signs' scores."""
    pairs, *scores = np.stack(by_sign, axis=1)  # each (12, n)
    weighted = []
    for own in scores:
        means = own.mean(axis=1, keepdims=True)
        weights = (means - means.mean()) / (means.std() or 1)
        weighted.append(means.std() + weights * (own - means))
    return _change(np.stack([pairs, *weighted]).reshape(3, len(SIGNS) * pairs.shape[1]))
