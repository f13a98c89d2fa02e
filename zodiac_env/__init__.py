"""Reinforcement-learning environments for Zodiac Clash and Astrocards."""

import importlib
import sys
from typing import TYPE_CHECKING, Any

from zodiac_env.core.signs import SIGNS
from zodiac_env.envs.registration import register_all
from zodiac_env.migrations import FINDER
from zodiac_env.registry import make_batch
from zodiac_env.support.errors import IllegalActionError, ParseError, ZodiacError

if TYPE_CHECKING:
    from zodiac_env.agents.loading import load_agent
    from zodiac_env.agents.rollout import rollout
    from zodiac_env.envs.sb3 import make_sb3_env
    from zodiac_env.evaluation import evaluate
    from zodiac_env.evaluation.balance import balance
    from zodiac_env.experiments.compare import compare
    from zodiac_env.experiments.datasets import write_dataset
    from zodiac_env.experiments.exploit import exploit
    from zodiac_env.experiments.export import export_onnx
    from zodiac_env.experiments.sweep import sweep
    from zodiac_env.play.review import review
    from zodiac_env.records import load_record

__version__ = "0.1.0"
__all__ = [
    "SIGNS",
    "IllegalActionError",
    "ParseError",
    "ZodiacError",
    "balance",
    "compare",
    "evaluate",
    "exploit",
    "export_onnx",
    "load_agent",
    "load_record",
    "make_batch",
    "make_sb3_env",
    "review",
    "rollout",
    "sweep",
    "write_dataset",
]

# Loaded at first use, so that importing the package stays quick.
_LAZY = {
    "load_record": "records",
    "load_agent": "agents.loading",
    "rollout": "agents.rollout",
    "make_sb3_env": "envs.sb3",
    "evaluate": "evaluation",
    "balance": "evaluation",
    "export_onnx": "experiments.export",
    "write_dataset": "experiments.datasets",
    "sweep": "experiments.sweep",
    "compare": "experiments.compare",
    "exploit": "experiments.exploit",
    "review": "play.review",
    "SeatEnv": "envs.gym",
    "SeatVectorEnv": "envs.gym_vector",
}

sys.meta_path.insert(0, FINDER)
register_all()


def __getattr__(name: str) -> Any:
    if name in _LAZY:
        return getattr(importlib.import_module(f"zodiac_env.{_LAZY[name]}"), name)
    raise AttributeError(f"module 'zodiac_env' has no attribute {name!r}")
