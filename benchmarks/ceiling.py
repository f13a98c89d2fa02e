"""How much more could Astrocards's `champion:0` win, with a look-ahead of thousands of deals?

Whole games would take days, so this samples its decisions against three copies of itself. Where
the look-ahead differs, the policy plays both actions to the end in other deals. The gains in the
odds of winning add up over a game's decisions.

python -m benchmarks.ceiling
"""

import argparse

import numpy as np

from zodiac_env import load_agent, make_batch
from zodiac_env.agents.base import Agent
from zodiac_env.core.batch import Batch
from zodiac_env.evaluation.intervals import mean_interval

GAMES, OTHER_DEALS = 500, 500


def odds_after(action: int, deals: Batch, policy: Agent) -> float:
    games, seat = deals.take(np.arange(len(deals))), deals.seat[0]
    games.step(np.full(len(games), action))
    while not games.done.all():
        games.step(policy.act_batch(games))
    return float(games.outcomes[:, seat].clip(0).mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=2400)
    parser.add_argument("--deals", type=int, default=2000)
    args = parser.parse_args()

    batch, policy, seen = make_batch("astrocards", GAMES, seed=0), load_agent("champion:0"), []
    while not batch.done.all():
        seen.append(batch.raw[batch.action_mask().sum(axis=1) > 1])
        batch.step(policy.act_batch(batch))
    decisions, rng = np.concatenate(seen), np.random.default_rng(0)
    sample = make_batch("astrocards", args.positions)
    sample.raw[:] = rng.choice(decisions, args.positions, replace=False)

    usual, better = (a.act_batch(sample) for a in (policy, load_agent(f"champion:{args.deals}")))
    differ, gains = usual != better, np.zeros(args.positions)
    for at in np.flatnonzero(differ):
        deals = sample.take(np.full(OTHER_DEALS, at)).determinize(seed=int(at))
        gains[at] = odds_after(better[at], deals, policy) - odds_after(usual[at], deals, policy)
    gains *= 100 * len(decisions) / (GAMES * batch.players)

    low, high = mean_interval(gains, np.arange(len(gains))) or (np.nan, np.nan)
    print(f"It differs in {differ.mean():.0%} of the decisions.")
    print(f"It would win {gains.mean():.1f} points ({low:.1f} to {high:.1f}) more than par.")


if __name__ == "__main__":
    main()
