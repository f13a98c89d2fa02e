"""Training configs and checkpoints."""

import pkgutil
from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np

from zodiac_env.migrations.agents import UNNAMED_RUN, identities

Data = dict[str, Any]

PPO_DEFAULTS: Data = {"opponents": ["random", "greedy"], "self_play": 0.3, "learning_rate": 1.5e-3}
PPO_DEFAULTS |= {"steps": 3_000_000, "batch_size": 1024, "hidden": [256, 256], "rollout": 16}
PPO_DEFAULTS |= {"gamma": 0.99, "gae_lambda": 0.85, "entropy": 0.01, "truncation_reward": 0}
ASTROCARDS: Data = {"opponents": ["greedy", "heuristic"], "teacher": "heuristic", "playouts": 4}
ASTROCARDS |= {"steps": 1_000_000, "batch_size": 8192, "hidden": [64, 64], "learning_rate": 3e-5}
ASTROCARDS |= {"gamma": 1, "gae_lambda": 1, "entropy": 0, "probes": ["heuristic", "pretrained"]}


def config_settings(settings: Data, version: int) -> Data:
    """In version 1 the default method was PPO, with other defaults, and search had no discount."""
    if version > 1:
        return settings
    if settings.get("method", "ppo") != "ppo":
        return {"discount": 1} | settings
    usual = PPO_DEFAULTS | (ASTROCARDS if settings.get("game") == "astrocards" else {})
    if settings.get("start_from"):
        usual |= {"teacher": "", "hidden": None}
    settings = {"method": "ppo"} | usual | settings
    if not settings.get("teacher"):
        return settings | {"playouts": 0}
    if settings.get("playouts") and isinstance(settings["steps"], int):
        settings.setdefault("imitation_steps", 4 * settings["steps"])
    return settings


def _config(data: Data) -> Data:
    settings = config_settings({key: value for key, value in data.items() if value is not None}, 1)
    return {"settings": settings, "given": list(settings)}


def checkpoint_metadata(metadata: Data, arrays: Collection[str], path: Path) -> Data:
    """Version 1 knew those met by name, and could hold a round that was half done."""
    if metadata["format_version"] > 1:
        return metadata
    game, lineage = metadata["env"].rpartition("_v")[0], metadata.get("lineage", [UNNAMED_RUN])
    listed = metadata.get("arrays") or [*arrays, *_implied(metadata["learners"], arrays)]
    learners = [
        record
        | {
            "met": identities(record["met"], metadata.get("fingerprints"), lineage, game),
            "history": [_history_row(row, record) for row in record["history"]],
            "progress": record.get("progress") or _progress(record, metadata["seconds"], path),
        }
        for record in metadata["learners"]
        if record["rounds"] or f"{record['sign']}/weights/value.bias" in listed
    ]
    listed = [name for name in listed if not name.startswith("before:")]
    own = {"lineage": lineage, "learners": learners, "arrays": listed, "rescheduled": False}
    return {"finished": False} | metadata | own


def learner_weights(weights: Data) -> Data:
    """566e0da's Astrocards had no belief, and so took all deals that fit as equally likely."""
    if "understudy.weight" not in weights:
        return weights
    return {**weights, "belief.weight": weights.get("belief.weight", np.zeros(2592, np.float32))}


def _implied(records: list[Data], arrays: Collection[str]) -> list[str]:
    """22fdb26 listed no arrays. A trained learner had Adam's moments for each weight."""
    names = []
    for sign in (record["sign"] for record in records if record["rounds"]):
        for layer in {key.split("/")[2] for key in arrays if key.startswith(f"{sign}/")} | {
            "value.bias"
        }:
            moments = (f"optimiser/{layer}/{one}" for one in ("exp_avg", "exp_avg_sq", "step"))
            names += [f"{sign}/{name}" for name in (f"weights/{layer}", *moments)]
    return names


def _history_row(row: Data, record: Data) -> Data:
    """22fdb26 probed only against `greedy`, after any teacher."""
    if "imitated" in row:
        return row
    return row | {"imitated": record["imitated"], "score/greedy": row["score"]}


def _progress(record: Data, seconds: float, path: Path) -> float:
    """22fdb26 did not keep it, so it follows from the config beside the checkpoint."""
    if not record["steps"]:
        return 0
    saved = pkgutil.resolve_name("zodiac_env.training.folder:read_config")(path.parent)
    steps = saved.shared_steps if record["sign"] == "any" != saved.sign else saved.steps
    return min(1, max(record["steps"] / steps, saved.minutes and seconds / (60 * saved.minutes)))


KINDS = {
    "search_config": "zodiac_env.training.config:SearchConfig",
    "ppo_config": "zodiac_env.training.config:PPOConfig",
}
UPGRADES: dict[str, Any] = {"search_config": [_config]}  # which a bare `TrainConfig` begins as
MOVED: dict[str, str] = {}
