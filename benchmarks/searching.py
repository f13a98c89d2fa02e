"""Simulations a second of the guided search, in positions from a trained network's own games."""

import tempfile

import numpy as np

from zodiac_env import load_agent, make_batch, timing
from zodiac_env.search.tree import OPEN
from zodiac_env.training import TrainConfig, train

HIDDEN, SIMULATIONS, GAMES = [256, 64], 32, 256
PEER_BATCHES = (64, 256, 1024)


def search_workload() -> timing.Workload:
    """Positions that the search proves are left out, since it stops early in them."""
    config = TrainConfig("clash", hidden=HIDDEN, steps=50_000, probes=[], workers=1)
    with tempfile.TemporaryDirectory() as out:
        train(config, out, quiet=True)
        agent = load_agent(out)
    batch, keys = make_batch("clash", GAMES, seed=0), np.arange(GAMES)
    for step in range(40):
        batch.step(agent.act_batch(batch), keys % 40 > step)
        batch.reset(batch.done)
    searcher = load_agent(agent, simulations=SIMULATIONS, root="gumbel", c_puct=1.25, root_noise=1)
    found = searcher.search(batch)
    roots = batch.take((found.proofs == OPEN) & found.visits.any(axis=1))

    def play() -> int:
        searcher.search(roots)
        return len(roots) * SIMULATIONS

    return play
