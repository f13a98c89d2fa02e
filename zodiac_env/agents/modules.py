"""A user's network as an agent: a torch module or a function, from observations to two arrays."""

import inspect
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from zodiac_env.agents.blame import users_code
from zodiac_env.agents.identity import OPAQUE, Marks, digest
from zodiac_env.agents.importing import marks_of_code
from zodiac_env.agents.networked import NetworkAgent
from zodiac_env.core.batch import Batch
from zodiac_env.core.game import Game
from zodiac_env.support.checks import shown
from zodiac_env.support.errors import OptionError


def is_module(thing: Any) -> bool:
    return "torch" in sys.modules and isinstance(thing, sys.modules["torch"].nn.Module)


def is_network(thing: Any) -> bool:
    """It takes observations and no masks."""
    try:
        signature = inspect.signature(thing.forward if is_module(thing) else thing)
    except (TypeError, ValueError):  # written in C, or by TorchScript
        return is_module(thing)
    return _takes(signature, 1) and not _takes(signature, 2)


def _takes(signature: inspect.Signature, arguments: int) -> bool:
    try:
        signature.bind(*[None] * arguments)
    except TypeError:
        return False
    return True


class NetworkFunctionAgent(NetworkAgent):
    """It shares a module's weights, so it follows any further training."""

    def __init__(self, name: str, network: Callable[..., Any], seed: int | None = 0) -> None:
        super().__init__(name, seed)
        self.network = network

    @property
    def module(self) -> Any:
        """None for a plain function."""
        return found if is_module(found := inspect.unwrap(self.network)) else None

    def marks(self, game: Game) -> Marks:
        if self.module is None:
            return marks_of_code(self.network)
        return [digest(map(_array, self.module.state_dict().values())), OPAQUE]

    def logits_and_values(self, batch: Batch) -> tuple[np.ndarray, np.ndarray]:
        observations, rows = batch.game.observation.floats(batch.observe()), len(batch)
        with users_code(f"agent {self.name}"):
            answer = (self.network if self.module is None else self._run_module)(observations)
        try:
            logits, values = map(_array, answer)
            if logits.shape == (rows, batch.game.actions) and values.shape in ((rows,), (rows, 1)):
                return logits, values.ravel()
            given = f"{logits.shape} and {values.shape}"
        except (TypeError, ValueError):
            given = shown(answer)
        raise OptionError(
            f"agent {self.name} must take (observations, masks) and give actions, or as a network "
            f"give (logits, values) of shapes {rows, batch.game.actions} and ({rows},), not {given}"
        )

    def _run_module(self, observations: np.ndarray) -> Any:
        import torch

        module = self.module
        modes = [(part, part.training) for part in module.modules()]
        like = next(module.parameters(), torch.zeros(0))
        try:
            with torch.no_grad():
                return module.eval()(torch.as_tensor(observations).to(like))
        finally:
            for part, training in modes:
                part.training = training


def _array(value: Any) -> np.ndarray:
    return np.asarray(
        value.detach().cpu().float() if hasattr(value, "detach") else value, np.float32
    )
