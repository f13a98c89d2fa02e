"""How much more could Astrocards's `champion:0` win, with a look-ahead of thousands of deals?

Whole games would take days, so this samples its decisions against three copies of itself. Where
the look-ahead differs, both actions are played to the end in other deals. The gains in the odds
of winning add up over a game's decisions.

python -m benchmarks.ceiling --positions 600
"""

import argparse

import numpy as np

from zodiac_env import load_agent, make_batch
from zodiac_env.agents.guides import Guide
from zodiac_env.evaluation.intervals import mean_interval
from zodiac_env.search.network import Networks
from zodiac_env.search.playouts import Players, play_out

GAMES, TO_THE_END = 500, 100


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=600)
    parser.add_argument("--deals", type=int, default=2000)
    args = parser.parse_args()

    batch, policy, seen = make_batch("astrocards", GAMES, seed=0), load_agent("champion:0"), []
    while not batch.done.all():
        seen.append(batch.raw[batch.action_mask().sum(axis=1) > 1])
        batch.step(policy.act_batch(batch))
    decisions, rng = np.concatenate(seen), np.random.default_rng(0)
    sample = make_batch("astrocards", args.positions)
    sample.raw[:] = rng.choice(decisions, args.positions, replace=False)

    game, guide = batch.game, Guide(policy, batch.game)
    networks, oracle = guide.for_tree(game), guide.oracle(game)
    assert isinstance(networks, Networks) and oracle
    agents = policy, load_agent(f"champion:{args.deals}")
    actions = np.stack([agent.act_batch(sample) for agent in agents], axis=1)
    differ, gains = actions[:, 0] != actions[:, 1], np.zeros(args.positions)
    keys = rng.integers(2**62, size=differ.sum())
    players, roots = Players(networks, oracle, TO_THE_END), sample.raw[differ]
    odds = play_out(game, players, roots, actions[differ], keys, range(args.deals)).odds
    gains[differ] = (odds[:, 1] - odds[:, 0]) * 100 * len(decisions) / (GAMES * game.players)

    low, high = mean_interval(gains, np.arange(len(gains))) or (np.nan, np.nan)
    print(f"It differs in {differ.mean():.0%} of the decisions.")
    print(f"It would win {gains.mean():.1f} points ({low:.1f} to {high:.1f}) more than par.")


if __name__ == "__main__":
    main()
