from zodiac_env.support.archive import load_archive
from zodiac_env.training import TrainConfig

SMALL = {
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


def small(**changes):
    return TrainConfig(**{**SMALL, **changes})


def checkpoint(folder):
    """Each learner's record by sign, and the arrays."""
    metadata, arrays = load_archive(folder / "checkpoint.npz", "checkpoint", 1)
    return {learner["sign"]: learner for learner in metadata["learners"]}, arrays


def config_file(folder, **changes):
    path = folder / "small.toml"
    path.write_text(small(**changes).to_toml())
    return path
