"""A match's result beside each agent's CPU time, from the same games, as a row of results.md.

python -m benchmarks.match clash champion:512 search:3 --games 1000 --options '{"players": 4}'
"""

import argparse
import json
import time

import numpy as np
from threadpoolctl import threadpool_limits

from zodiac_env import evaluate, load_agent
from zodiac_env.agents.base import Agent
from zodiac_env.core.batch import Batch
from zodiac_env.evaluation.intervals import percent
from zodiac_env.registry import make_game


class Timed(Agent):
    def __init__(self, agent: Agent) -> None:
        super().__init__(agent.name)
        self.agent, self.spent = agent, np.zeros(2)  # seconds and actions, which its copies share

    def choose(self, batch: Batch, rows: np.ndarray, keys: np.ndarray) -> np.ndarray:
        began = time.process_time()
        actions = self.agent.choose(batch, rows, keys)
        self.spent += time.process_time() - began, len(rows)
        return actions


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("game", "agent", "opponent"):
        parser.add_argument(name)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--options", type=json.loads, default={})
    args = parser.parse_args()

    game, names = make_game(args.game, args.options), (args.agent, args.opponent)
    agent, opponent = timed = [Timed(load_agent(name)) for name in names]
    for one in timed:  # compiling is not thinking
        one.agent.act_batch(Batch.create(game, 1, 0))
    with threadpool_limits(1):
        result = evaluate(game.name, agent, opponent, args.games, workers=1, **args.options)

    actions_a_turn = 1 if game.has_points else 2 + game.options["strategic"]
    times = [f"{1000 * actions_a_turn * one.spent[0] / one.spent[1]:.2g}" for one in timed]
    counts = (f"{n:,}" for n in (result.wins, result.losses, result.ties + result.truncations))
    shares = percent(result.win_rate, result.interval), percent(result.score, result.score_interval)
    cells = f"`{args.agent}`", times[0], f"`{args.opponent}`", times[1], *counts, *shares
    print(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
