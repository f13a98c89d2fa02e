"""Find the handicap that brings each Clash matchup nearest to even, and check it on fresh games.

python scripts/find_handicaps.py   # writes the table that `zodiac play --even` reads

The weaker sign gets a head start. Only where nine stars are too few does the stronger one lose
something too: the first of `PENALTIES` that is enough.
"""

import argparse
import csv
import functools
import io
import itertools
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from zodiac_env import SIGNS, evaluate
from zodiac_env.evaluation import Evaluation
from zodiac_env.executors import open_executor
from zodiac_env.games.clash.handicaps import EVEN, TABLE, handicap_options
from zodiac_env.games.clash.start import MAX_HEAD_START
from zodiac_env.games.clash.state import SUPPLY
from zodiac_env.support.files import write_text

PENALTIES = ((9, True), (8, True), (SUPPLY, False))  # its supply and its power
STAGES = 6  # for each penalty that is tried
NEAR = 0.05  # of an even score, which ends the search
SLOPE, SLOPE_DOUBT = 0.15, 0.08  # log-odds a star, until the games say otherwise
MATCHUPS = list(itertools.combinations(SIGNS, 2))
CHECK_SEED = 10**6  # beyond those of the search


class Trial(NamedTuple):
    weaker: str
    stronger: str
    head_start: int = 0
    supply: int = SUPPLY
    power: bool = True

    def with_head_start(self, stars: int) -> "Trial":
        """Below 0, the other sign is the weaker."""
        return self._replace(head_start=stars) if stars >= 0 else Trial(*self[1::-1], -stars)

    def play(self, agent: str, games: int, seed: int) -> Evaluation:
        """A head start varies the games by itself, so they begin as they do at the table."""
        signs, options = self[:2], handicap_options(*self[2:], weaker_seat=0)
        opening = 0 if self.head_start else None
        return evaluate(
            "clash", agent, agent, games, seed, signs=signs, sign=self.weaker, opening=opening,
            reference=False, workers=1, **options,
        )  # fmt: skip


Scorer = Callable[[Trial], float]


def evenest(stars: list[int], scores: list[float], games: int, ladder: range) -> tuple[int, float]:
    """A head start and its score, on a logistic curve through the stages so far."""

    def cost(line: np.ndarray) -> float:
        odds = line[0] + line[1] * np.array(stars)
        misfit = games * (np.logaddexp(0, odds) - np.array(scores) * odds).sum()
        return float(misfit + ((line[1] - SLOPE) / SLOPE_DOUBT) ** 2 / 2 + line[0] ** 2 / 50)

    level, slope = minimize(cost, [0, SLOPE]).x
    best = min(ladder, key=lambda rung: abs(level + slope * rung))
    return best, float(expit(level + slope * best))


def climb(first: Trial, ladder: range, score_of: Scorer, games: int) -> tuple[float, Trial]:
    """Each stage plays the head start that looks evenest. Returns the miss that is left, too."""
    stars, scores, best = [], [], first.head_start
    for stage in range(1, STAGES + 1):
        stars.append(best)
        score = score_of(first.with_head_start(best))
        scores.append(score if best >= 0 else 1 - score)
        best, score = evenest(stars, scores, games, ladder)
        doubt = 1 / np.sqrt(games * stage)  # two standard errors, at most
        if best == stars[-1] and abs(score - 0.5) > NEAR + doubt:
            break  # the ladder ends too soon
    return abs(score - 0.5), first.with_head_start(best)


def search(signs: tuple[str, str], agent: str, games: int, seed: int) -> Trial:
    seeds, most = itertools.count(seed), MAX_HEAD_START

    def score_of(trial: Trial) -> float:
        return trial.play(agent, games, next(seeds)).score

    found = [climb(Trial(*signs), range(-most, most + 1), score_of, games)]
    for penalty in PENALTIES:
        if min(found)[0] > NEAR and found[0][1].head_start == most:
            first = Trial(*found[0][1][:2], most // 2, *penalty)
            found.append(climb(first, range(most + 1), score_of, games))
    return min(found)[1]


def row_for(settings: argparse.Namespace, number: int) -> dict[str, Any]:
    signs, seed = MATCHUPS[number], 100 * (len(MATCHUPS) * settings.seed + number)
    trial = search(signs, settings.agent, settings.stage_games, seed)
    check = trial.play(settings.agent, settings.games, CHECK_SEED + seed)
    shares = zip(("score", "low", "high"), (check.score, *check.score_interval), strict=True)
    row = trial._asdict() | {"power": "yes" if trial.power else "no"}
    row |= {key: f"{100 * share:.1f}" for key, share in shares}
    return row | {key: getattr(check, key) for key in ("wins", "losses", "truncations")}


def markdown(rows: list[dict[str, Any]]) -> str:
    """The weaker signs down the side, and the stronger ones along the top."""
    cells, rank = {}, dict.fromkeys(SIGNS, 0.0)
    for row in rows:
        penalty = f" s{row['supply']}" * (row["supply"] != SUPPLY) + " p" * (row["power"] == "no")
        cells[row["weaker"], row["stronger"]] = (
            f"{row['head_start']}{penalty} ({float(row['score']):.0f})"
        )
        gap = row["head_start"] + MAX_HEAD_START * bool(penalty)
        rank[row["weaker"]] += gap
        rank[row["stronger"]] -= gap
    signs = sorted(SIGNS, key=rank.__getitem__)
    columns = [sign for sign in signs if any(row["stronger"] == sign for row in rows)]
    lines = [["", *(sign[:3].title() for sign in columns)], ["---", *["--:"] * len(columns)]]
    for sign in signs:
        if any(own := [cells.get((sign, other), "") for other in columns]):
            lines.append([sign.title(), *own])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--agent", default="champion:32")
    parser.add_argument("--stage-games", type=int, default=40, help="in each stage of the search")
    parser.add_argument("--games", type=int, default=200, help="in the check")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int)
    parser.add_argument("--out", type=Path, default=TABLE)
    settings, found = parser.parse_args(), {}
    with open_executor(workers=settings.workers) as executor:
        for number, row in executor.map(functools.partial(row_for, settings), range(len(MATCHUPS))):
            found[number] = row
            print(*row.values(), flush=True)
    rows, text = [row for _, row in sorted(found.items())], io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    write_text(settings.out, text.getvalue())
    even = sum(EVEN[0] <= float(row["score"]) <= EVEN[1] for row in rows)
    print(f"\n{markdown(rows)}\n\n{even} of {len(rows)} are within {EVEN[0]} to {EVEN[1]}%.")


if __name__ == "__main__":
    main()
