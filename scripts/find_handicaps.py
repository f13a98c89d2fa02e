"""Find the handicap that brings each Clash matchup nearest to even, and check it on fresh games.

python scripts/find_handicaps.py   # writes the table that `zodiac play --even` reads

The weaker sign gets a head start, and extra stars to make it from. In each stage every matchup
plays the handicap that looks evenest, by one logistic model of all the games so far. A matchup
that then fails its check gets another handicap and a new check, up to four times.
"""

import argparse
import csv
import io
import itertools
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from zodiac_env import SIGNS, load_agent
from zodiac_env.evaluation.playing import OPENING, Fixture
from zodiac_env.evaluation.scheduling import Work, play_matches
from zodiac_env.evaluation.totals import Totals
from zodiac_env.games.clash.handicaps import EVEN, TABLE, handicap_options
from zodiac_env.games.clash.start import MAX_HEAD_START
from zodiac_env.games.clash.state import SUPPLY
from zodiac_env.registry import make_game
from zodiac_env.support.files import write_text

MATCHUPS = list(itertools.combinations(SIGNS, 2))
# A head start and a supply. The stars that are left in hand are ten, or one or two fewer.
LADDER = [
    (stars, SUPPLY + extra)
    for stars in range(MAX_HEAD_START + 1)
    for extra in range(max(0, stars - 2), stars + 1)
]
# By kind of term, in log-odds: what is expected of it, and the doubt.
PRIORS = {
    "sign": (0, 1.5),
    "matchup": (0, 0.5),
    "head start": (0.2, 0.1),
    "extra star": (0.5, 0.3),
    "gain": (0, 0.2),
}
RETRIES = 4
STAR_COST = 0.01  # in log-odds, so that of two handicaps as even the lighter is taken


class Trial(NamedTuple):
    weaker: str
    stronger: str
    head_start: int = 0
    supply: int = SUPPLY

    def terms(self) -> dict[tuple[Any, ...], float]:
        """The weaker sign's log-odds are the sum of these, each times its weight."""
        signs, extra = self[:2], self.supply - SUPPLY
        size = PRIORS["head start"][0] * self.head_start + PRIORS["extra star"][0] * extra
        return {
            ("sign", self.weaker): 1,
            ("sign", self.stronger): -1,
            ("matchup", *sorted(signs)): 1 if self.weaker < self.stronger else -1,
            ("head start",): self.head_start,
            **{("extra star", number): 1 for number in range(extra)},
            ("gain", self.weaker, None): size,
            ("gain", None, self.stronger): size,
            ("gain", *signs): size,
        }


Results = list[tuple[Trial, Totals]]
Player = Callable[[list[Trial], int, int], Results]  # for so many games each, from a seed


def fitted(results: Results) -> Callable[[Trial], float]:
    """The likeliest log-odds. A term that no game has tried keeps its prior."""
    terms = [trial.terms() for trial, _ in results]
    keys = list(dict.fromkeys(itertools.chain(*terms)))
    design = np.array([[own.get(key, 0) for key in keys] for own in terms])
    games, scores = np.transpose([(totals.games, totals.score) for _, totals in results])
    means, doubts = np.transpose([PRIORS[key[0]] for key in keys])

    def cost(shifts: np.ndarray) -> tuple[float, np.ndarray]:
        odds = design @ (means + doubts * shifts)
        misfit = games @ (np.logaddexp(0, odds) - scores * odds)
        slopes = (games * (expit(odds) - scores)) @ design
        return misfit + shifts @ shifts / 2, doubts * slopes + shifts

    shifts = minimize(cost, np.zeros(len(keys)), jac=True, method="L-BFGS-B").x
    weights = dict(zip(keys, means + doubts * shifts, strict=True))
    return lambda trial: sum(
        size * weights.get(key, PRIORS[key[0]][0]) for key, size in trial.terms().items()
    )


def evenest(signs: tuple[str, str], odds: Callable[[Trial], float]) -> Trial:
    weaker_first = signs if odds(Trial(*signs)) < 0 else signs[::-1]
    trials = (Trial(*weaker_first, *rung) for rung in LADDER)
    return min(trials, key=lambda trial: abs(odds(trial)) + STAR_COST * trial.head_start)


def search(play: Player, stages: Sequence[int], seed: int) -> list[Trial]:
    trials, results = [Trial(*signs) for signs in MATCHUPS], []
    for stage, games in enumerate(stages):
        results += play(trials, games, seed + stage)
        odds = fitted(results)
        trials = [evenest(signs, odds) for signs in MATCHUPS]
    return trials


def is_even(totals: Totals) -> bool:
    return EVEN[0] <= round(100 * totals.score, 1) <= EVEN[1]


def retried(play: Player, checks: Results, games: int, seed: int) -> Results:
    """Each matchup's last check. The search misjudged those that failed, so only checks count."""
    latest = {frozenset(trial[:2]): (trial, totals) for trial, totals in checks}
    for retry in range(RETRIES):
        failed = sorted(trial[:2] for trial, totals in latest.values() if not is_even(totals))
        print(f"{len(failed)} failed check {retry + 1}")
        if not failed:
            break
        odds = fitted(checks)
        checks = checks + play([evenest(signs, odds) for signs in failed], games, seed + retry)
        latest = {frozenset(trial[:2]): (trial, totals) for trial, totals in checks}
    return list(latest.values())


def player(agent: str, workers: int | None) -> Player:
    both, work = load_agent(agent), Work("local", workers, None, progress=True)

    def fixture(trial: Trial, games: int, seed: int) -> Fixture:
        """A head start varies the games by itself, so they begin as they do at the table."""
        game = make_game("clash", {"signs": trial[:2], **handicap_options(*trial[2:], 0)})
        return Fixture(game, both, both, trial[:1], games, 0 if trial.head_start else OPENING, seed)

    def play(trials: list[Trial], games: int, seed: int) -> Results:
        trials = sorted(trials, key=lambda trial: trial[2:])  # so that they share batches
        numbered = enumerate(trials, seed * len(MATCHUPS))
        fixtures = [fixture(trial, games + games % 2, own) for own, trial in numbered]
        totals = play_matches(fixtures, work, lambda rows, _: list(map(Totals.of, rows)))
        return list(zip(trials, totals, strict=True))

    return play


def table(results: Results) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow([*Trial._fields, "score", "low", "high", "wins", "losses", "truncations"])
    for trial, own in sorted(results, key=lambda result: result[0]):
        shares = (f"{100 * share:.1f}" for share in (own.score, *own.score_interval))
        writer.writerow([*trial, *shares, own.wins, own.losses, own.truncations])
    return text.getvalue()


def markdown(results: Results) -> str:
    """The weaker signs down the side, and the stronger ones along the top."""
    cells, rank = {}, dict.fromkeys(SIGNS, 0)
    for (weaker, stronger, stars, supply), totals in results:
        cells[weaker, stronger] = f"{stars}/{supply} ({100 * totals.score:.0f})"
        rank[weaker] += stars + supply - SUPPLY
        rank[stronger] -= stars + supply - SUPPLY
    signs = sorted(SIGNS, key=rank.__getitem__)
    columns = [sign for sign in signs if any(stronger == sign for _, stronger in cells)]
    lines = [["", *(sign[:3].title() for sign in columns)], ["---", *["--:"] * len(columns)]]
    for sign in signs:
        if any(own := [cells.get((sign, other), "") for other in columns]):
            lines.append([sign.title(), *own])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    add = parser.add_argument
    add("--agent", default="champion:32")
    add("--stages", type=int, nargs="+", default=[20, 40, 80, 100], help="games a matchup in each")
    add("--games", type=int, default=150, help="a matchup, in the check")
    add("--seed", type=int, default=0)
    add("--workers", type=int)
    add("--out", type=Path, default=TABLE)
    given = parser.parse_args()
    play, stages = player(given.agent, given.workers), len(given.stages)
    seed = given.seed * (1 + stages + RETRIES)
    checks = play(search(play, given.stages, seed + 1), given.games, seed)
    results = retried(play, checks, given.games, seed + 1 + stages)
    write_text(given.out, table(results))
    even = sum(is_even(totals) for _, totals in results)
    print(f"{markdown(results)}\n\n{even} of {len(results)} are within {EVEN[0]} to {EVEN[1]}%.")


if __name__ == "__main__":
    main()
