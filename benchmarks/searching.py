"""Simulations a second of the guided search, in positions from a trained network's own games."""

import tempfile

import numpy as np

from zodiac_env import load_agent, make_batch, timing
from zodiac_env.agents.guides import Guide
from zodiac_env.search.guided import make_plan, search
from zodiac_env.search.tree import OPEN
from zodiac_env.training import TrainConfig, train

HIDDEN, SIMULATIONS, GAMES = [256, 64], 32, 256
PEER_BATCHES = (64, 256, 1024)


def search_workload() -> timing.Workload:
    """Positions that the search proves are left out, since it stops early in them."""
    config = TrainConfig(
        "clash", method="search", hidden=HIDDEN, steps=50_000, probes=[], workers=1
    )
    with tempfile.TemporaryDirectory() as out:
        train(config, out, quiet=True)
        agent = load_agent(out)
    batch, keys = make_batch("clash", GAMES, seed=0), np.arange(GAMES)
    for step in range(40):
        batch.step(agent.act_batch(batch), keys % 40 > step)
        batch.reset(batch.done)
    game = batch.game
    networks, plan = Guide(agent, game).for_tree(game), make_plan(game, SIMULATIONS, learning=True)
    is_open = search(game, networks, plan, batch.raw, keys)[0].proofs == OPEN
    roots, keys = batch.raw[is_open], keys[is_open]

    def play() -> int:
        search(game, networks, plan, roots, keys)
        return len(roots) * SIMULATIONS

    return play
