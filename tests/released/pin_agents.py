"""Writes a release's pickles of each kind of agent, and their choices. Run it with that release.

python tests/released/pin_agents.py tests/samples/release-COMMIT
"""

import contextlib
import json
import lzma
import pickle
import sys
import tempfile
from pathlib import Path

import numpy as np

from zodiac_env import ZodiacError, load_agent, make_batch, make_sb3_env

HERE = "tests.released.pin_agents"


def last_legal(observations, masks, info):
    return masks.shape[1] - 1 - masks[:, ::-1].argmax(axis=1)


def network(observations):
    return np.cos(np.arange(304) * observations.sum(1, keepdims=True)), observations[:, 0] * 0


def positions():
    batch = make_batch("clash", 24, seed=1)
    for step in range(24):
        batch.step(batch.random_actions(), np.arange(24) > step)
    return batch


def sb3_agents(folder):
    from sb3_contrib import MaskablePPO
    from stable_baselines3.common.vec_env import VecNormalize

    def model(wrap):
        env = wrap(make_sb3_env("clash", 2, seed=0, opponent="random"))
        return MaskablePPO("MlpPolicy", env, n_steps=32, policy_kwargs={"net_arch": [2]}, seed=0)

    agents = {"model": load_agent(model(lambda env: env))}
    normalised = model(VecNormalize).learn(64)
    normalised.save(folder / "model.zip")
    normalised.env.save(folder / "model.vecnormalize.pkl")
    with contextlib.chdir(folder):
        agents["zip"] = load_agent("model.zip")
    with contextlib.suppress(RuntimeError):  # 22fdb26 could not pickle a model that had trained
        pickle.dumps(agent := load_agent(normalised))
        agents["normalised model"] = agent
    return agents


def main(folder):
    with tempfile.TemporaryDirectory() as temporary:
        agents = sb3_agents(Path(temporary))
    agents["function"] = load_agent(f"{HERE}:last_legal")
    for name, spec in {
        "network": f"{HERE}:network",
        "onnx": "tests/samples/policy-v1.onnx",
        "search": "tests/samples/search-run-v1+mcts:8",
        "champion": "champion",
    }.items():
        with contextlib.suppress(ZodiacError):  # which 22fdb26 lacked
            agents[name] = load_agent(spec)
    if "champion" in agents:  # with smaller weights
        agents["champion"].guide.policies = load_agent("tests/samples/search-run-v1").policies
    for agent in agents.values():  # so that they hold whatever play leaves in them
        agent.act_batch(positions())
    data = pickle.dumps(agents)
    (folder / "agents.pickle.xz").write_bytes(lzma.compress(data))
    play = {name: one.act_batch(positions()).tolist() for name, one in pickle.loads(data).items()}
    (folder / "agents.json").write_text(json.dumps(play) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
