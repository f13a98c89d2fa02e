"""`network`: a user's torch module in place of ours. Its policies are stored as ONNX."""

import inspect
from typing import Any

import torch
from torch import nn

from zodiac_env.agents import importing
from zodiac_env.agents.policy import Policy
from zodiac_env.core.game import Game
from zodiac_env.support.checks import shown
from zodiac_env.support.errors import OptionError, import_extra
from zodiac_env.training.references import written

TRIAL_ROWS = 3


class OwnNetwork:
    """Makes the module when called, also in a worker that lacks the user's file."""

    def __init__(self, network: Any, game: Game) -> None:
        self.name, self._game = written(network), game
        if isinstance(network, str):
            if not importing.REFERENCE.fullmatch(network):
                raise OptionError(f"network must be like mynet.py:Net, not {shown(network)}")
            network = importing.find(network)
        if isinstance(network, nn.Module) or not callable(network):
            raise OptionError(f"network {self.name} must be a class, and not an instance of one")
        try:
            inspect.signature(network).bind(0, 0)
        except TypeError:
            raise OptionError(
                f"network {self.name} must take (observation_size, actions)"
            ) from None
        self._make = importing.ImportedFunction(self.name, network)
        import_extra("onnx", "onnx")
        self.policy(self._tried(), None, {})  # which refuses what ONNX cannot hold

    def __call__(self) -> nn.Module:
        return self._make(self._game.observation.size, self._game.actions)

    def policy(self, module: nn.Module, sign: str | None, notes: dict[str, Any]) -> Policy:
        from zodiac_env.agents.onnx.tracing import traced_policy

        return traced_policy(module.eval(), self._game.name, sign, notes)

    def _tried(self) -> nn.Module:
        module, rows, size = self(), TRIAL_ROWS, self._game.observation.size
        if not isinstance(module, nn.Module) or not any(True for _ in module.parameters()):
            raise OptionError(f"network {self.name} must make a torch module that has parameters")
        try:
            outputs = module.eval()(torch.zeros(rows, size))
        except RuntimeError as error:
            raise OptionError(
                f"network {self.name} fails on observations of shape (n, {size}): {error}"
            ) from error
        listed = outputs if isinstance(outputs, tuple | list) else [outputs]
        shapes = [tuple(getattr(output, "shape", ())) for output in listed]
        logits = rows, self._game.actions
        if shapes not in ([logits, (rows,)], [logits, (rows, 1)]):
            raise OptionError(
                f"network {self.name} must return (logits, values): for {rows} observations, "
                f"shapes {logits} and ({rows},), not {', '.join(map(str, shapes))}"
            )
        return module
