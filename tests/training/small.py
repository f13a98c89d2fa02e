import numpy as np

from zodiac_env.support.archive import load_archive
from zodiac_env.training import TrainConfig, train

SMALL = {
    "method": "ppo",
    "opponents": ["random"],
    "steps": 512,
    "round_steps": 256,
    "envs": 32,
    "rollout": 8,
    "batch_size": 128,
    "hidden": [16],
    "probe_games": 2,
    "snapshot_rounds": 1,
    "workers": 1,
}
SMALL_SEARCH = {
    "steps": 512,
    "round_steps": 256,
    "parallel_games": 16,
    "simulations": 4,
    "batch_size": 64,
    "hidden": [16],
    "probes": [],
    "probe_games": 2,
    "workers": 1,
}


def small(**changes):
    usual = SMALL_SEARCH if changes.get("method") == "search" else SMALL
    return TrainConfig(**{**usual, **changes})


def run(folder, **changes):
    return train(small(**changes), folder, quiet=True)


def assert_same_training(one, other):
    (records, arrays), (other_records, other_arrays) = checkpoint(one), checkpoint(other)
    for learners in (records, other_records):
        for row in (row for record in learners.values() for row in record["history"]):
            del row["seconds"]
        for record in learners.values():
            record["met"] = list(record["met"])  # without the run's id
    assert records == other_records
    assert arrays.keys() == other_arrays.keys()
    assert all(np.array_equal(arrays[name], other_arrays[name]) for name in arrays)


def checkpoint(folder):
    """Each learner's record by sign, and the arrays."""
    metadata, arrays = load_archive(folder / "checkpoint.npz", "checkpoint", 2)
    return {learner["sign"]: learner for learner in metadata["learners"]}, arrays


def config_file(folder, **changes):
    path = folder / "small.toml"
    path.write_text(small(**changes).to_toml())
    return path
