"""A user's network: a torch module or a function, from observations to logits and values."""

import contextlib
import inspect
import sys
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from zodiac_env.agents.blame import users_code
from zodiac_env.agents.importing import identity_of_code
from zodiac_env.core.batch import Batch
from zodiac_env.core.game import Game
from zodiac_env.search.network import Network
from zodiac_env.support.checks import shown
from zodiac_env.support.errors import OptionError
from zodiac_env.support.identity import OPAQUE, Identity, digest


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


class FunctionNetwork(Network):
    """It shares a module's weights, so it follows any further training."""

    def __init__(self, name: str, function: Callable[..., Any]) -> None:
        self.name, self.function = name, function

    def module(self, game: Game) -> Any:
        """None for a plain function."""
        return found if is_module(found := inspect.unwrap(self.function)) else None

    def identity(self, game: Game) -> Identity:
        if (module := self.module(game)) is None:
            return identity_of_code(self.function)
        return [weights_digest(module), OPAQUE]

    def onnx(self, game: Game, signs: tuple[str, ...]) -> tuple[Any, dict[str, Any]]:
        if (module := self.module(game)) is None:
            return super().onnx(game, signs)
        from zodiac_env.agents.onnx.tracing import traced_policy

        with evaluating(module):
            return traced_policy(module, game.name, None, {}).model(), {}

    def __call__(self, batch: Batch) -> tuple[np.ndarray, np.ndarray]:
        rows, module = _usual_size(len(batch)), self.module(batch.game)
        observations = batch.game.observation.floats(batch.observe()[np.arange(rows) % len(batch)])
        with users_code(f"agent {self.name}"):
            answer = self.function(observations) if module is None else _run(module, observations)
        try:
            logits, values = map(_array, answer)
            if logits.shape == (rows, batch.game.actions) and values.shape in ((rows,), (rows, 1)):
                return logits[: len(batch)], values.ravel()[: len(batch)]
            given = f"{logits.shape} and {values.shape}"
        except (TypeError, ValueError):
            given = shown(answer)
        raise OptionError(
            f"agent {self.name} must take (observations, masks) and give actions, or as a network "
            f"give (logits, values) of shapes {rows, batch.game.actions} and ({rows},), not {given}"
        )


def _usual_size(rows: int) -> int:
    """One of a few, since a jitted function compiles for each size that it is given."""
    whole = max(16, 1 << (rows - 1).bit_length())
    step = min(whole, max(256, whole // 4))
    return 1 if rows == 1 else -(-rows // step) * step


def weights_digest(module: Any) -> str:
    return digest(map(_array, module.state_dict().values()))


@contextlib.contextmanager
def evaluating(module: Any) -> Iterator[None]:
    """Without dropout or batch statistics. Each part then gets its own mode back."""
    modes = [(part, part.training) for part in module.modules()]
    module.eval()
    try:
        yield
    finally:
        for part, training in modes:
            part.training = training


def _run(module: Any, observations: np.ndarray) -> Any:
    import torch

    with torch.no_grad(), evaluating(module):
        return module(torch.as_tensor(observations).to(next(module.parameters(), torch.zeros(0))))


def _array(value: Any) -> np.ndarray:
    return np.asarray(
        value.detach().cpu().float() if hasattr(value, "detach") else value, np.float32
    )
