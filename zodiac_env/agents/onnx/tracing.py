"""Turns a torch module from observations to `(logits, values)` into an ONNX policy."""

import logging
import warnings
from typing import Any

import numpy as np
import torch

from zodiac_env.agents.onnx.policy import OnnxPolicy
from zodiac_env.agents.onnx.session import (
    INPUT,
    LOGITS,
    OPSET,
    VALUES,
    GraphError,
    onnx,
    parts_of,
    trial_observations,
)
from zodiac_env.registry import game_class
from zodiac_env.support.errors import OptionError, import_extra

import_extra("onnxscript", "onnx")  # torch's exporter is written in it


TRACED_ROWS, CHECKED_ROWS = 2, 5  # they differ, so that a graph with a fixed batch is found out
TOLERANCE = 2e-3  # of the largest output

# Tracing takes seconds, and a run stores the same network every round, so only weights are renewed.
_last_traced: dict[tuple[str, str], Any] = {}


class _Outputs(torch.nn.Module):
    """Values as (n,), whether the network gives them so or as (n, 1)."""

    def __init__(self, network: torch.nn.Module) -> None:
        super().__init__()
        self.network, self.training = network, False

    def forward(self, observations: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        logits, values = self.network(observations)
        return logits.float(), values.float().reshape(-1)


def traced_policy(
    network: torch.nn.Module, game: str, sign: str | None, notes: dict[str, Any]
) -> OnnxPolicy:
    """A copy of a network that is in evaluation mode, checked to compute what it does."""
    module, key = _Outputs(network), (game, repr(network))
    device = next((parameter.device for parameter in module.parameters()), None)
    observations = trial_observations(game_class(game), CHECKED_ROWS)
    inputs = torch.as_tensor(observations, device=device)
    with torch.no_grad():
        expected = [output.cpu().numpy() for output in module(inputs.clone())]
    if key in _last_traced:
        policy = OnnxPolicy.of(_with_weights_of(module, _last_traced[key]), game, sign, notes)
        if not _fault(policy, observations, expected):
            return policy
    model = _trace(module, inputs[:TRACED_ROWS])
    policy = OnnxPolicy.of(model, game, sign, notes)
    if fault := _fault(policy, observations, expected):
        raise OptionError(f"as ONNX, the network {type(network).__name__} {fault}")
    _last_traced.clear()
    _last_traced[key] = model
    return policy


def _trace(module: _Outputs, example: torch.Tensor) -> Any:
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)  # it lists what else is not installed
    try:
        with warnings.catch_warnings(action="ignore"):
            program = torch.onnx.export(
                module,
                (example,),
                input_names=[INPUT],
                output_names=[LOGITS, VALUES],
                dynamic_shapes=({0: "n"},),
                opset_version=OPSET,
                dynamo=True,
                optimize=False,  # which keeps each weight under its own name
                verbose=False,
            )
    except torch.onnx.OnnxExporterError as error:
        cause = str(error.__cause__ or error).strip().partition("\n")[0]
        name = type(module.network).__name__
        raise OptionError(f"torch cannot export the network {name} to ONNX: {cause}") from error
    assert program is not None
    model = program.model_proto
    for part in list(parts_of(model)):
        if hasattr(part, "metadata_props"):
            part.ClearField("metadata_props")  # stack traces, with the paths of the user's files
    return model


def _with_weights_of(module: torch.nn.Module, model: Any) -> Any:
    weights = module.state_dict()
    for tensor in model.graph.initializer:
        if tensor.name in weights:
            array = weights[tensor.name].cpu().numpy()
            tensor.CopyFrom(onnx.numpy_helper.from_array(array, tensor.name))
    return model


def _fault(policy: OnnxPolicy, observations: np.ndarray, expected: list[np.ndarray]) -> str | None:
    try:
        outputs = policy.session(observations)
    except GraphError as error:
        return str(error)
    for ours, theirs in zip(outputs, expected, strict=True):
        margin = TOLERANCE * np.abs(theirs).max(where=np.isfinite(theirs), initial=1e-3)
        if not np.allclose(ours, theirs, rtol=0, atol=margin):
            return "computes other outputs than in torch: forward must not be random or keep state"
    return None
