"""A match's result beside each agent's CPU time, from the same games, as a row of results.md.

python -m benchmarks.match clash champion:512 search:3 --games 1000 --options '{"players": 4}'
"""

import argparse
import copy
import json
import time
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.released import Released
from zodiac_env import evaluate, load_agent
from zodiac_env.agents.base import Agent
from zodiac_env.core.batch import Batch
from zodiac_env.evaluation.intervals import percent
from zodiac_env.registry import make_game


class Timed(Agent):
    def __init__(self, agent: Agent) -> None:
        super().__init__(agent.name)
        self.agent, self.spent = agent, np.zeros(2)  # seconds and actions, which its copies share

    def fresh(self) -> Agent:
        twin = copy.copy(self)
        twin.agent = self.agent.fresh()
        return twin

    def choose(self, batch: Batch, rows: np.ndarray, keys: np.ndarray) -> np.ndarray:
        began = time.process_time()
        actions = self.agent.choose(batch, rows, keys)
        self.spent += time.process_time() - began, len(rows)
        return actions


class TimedElsewhere(Agent):
    def __init__(self, checkout: str, name: str, options: dict[str, Any]) -> None:
        super().__init__(f"released {name}")
        self.released, self.options, self.spent = Released(checkout, name), options, np.zeros(2)

    def choose(self, batch: Batch, rows: np.ndarray, keys: np.ndarray) -> np.ndarray:
        given = batch.game.name, self.options, batch.copied(rows), keys
        actions, seconds = self.released.choose(*given)
        self.spent += seconds, len(rows)
        return actions


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("game", "agent", "opponent"):
        parser.add_argument(name)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--options", type=json.loads, default={})
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--checkout", help="of another release, from which the opponent plays")
    args = parser.parse_args()

    game, agent = make_game(args.game, args.options), Timed(load_agent(args.agent))
    opponent: Timed | TimedElsewhere = (
        TimedElsewhere(args.checkout, args.opponent, args.options)
        if args.checkout
        else Timed(load_agent(args.opponent))
    )
    for one in (timed := (agent, opponent)):  # compiling is not thinking
        one.fresh().act_batch(Batch.create(game, 1, 0))
        one.spent[:] = 0
    with threadpool_limits(1):
        result = evaluate(
            game.name, agent, opponent, args.games, args.seed, workers=1, **args.options
        )

    actions_a_turn = 1 if game.has_points else 2 + game.options["strategic"]
    times = [f"{1000 * actions_a_turn * one.spent[0] / one.spent[1]:.2g}" for one in timed]
    counts = (f"{n:,}" for n in (result.wins, result.losses, result.ties + result.truncations))
    shares = percent(result.win_rate, result.interval), percent(result.score, result.score_interval)
    turns = f"{result.matches[0].played['turns'].mean():.1f}"
    cells = f"`{args.agent}`", times[0], f"`{args.opponent}`", times[1], *counts, *shares, turns
    print(f"| {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
