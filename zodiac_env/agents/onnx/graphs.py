"""Builds the ONNX graphs of this package's own policies, without torch."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from zodiac_env.agents.onnx.policy import OnnxPolicy
from zodiac_env.agents.onnx.session import INPUT, LOGITS, OPSET, VALUES, onnx
from zodiac_env.agents.policy import Policy
from zodiac_env.core.game import Game
from zodiac_env.core.signs import SIGNS
from zodiac_env.search.forward import hidden_widths
from zodiac_env.support.errors import OptionError

IR_VERSION = 10  # the newest that `onnx` writes may be too new for a runtime


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def add(self, operator: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        """Inputs are earlier results or constant arrays. Gives the result's name."""
        names = [given if isinstance(given, str) else self._constant(given) for given in inputs]
        result = f"{operator.lower()}_{len(self.nodes)}"
        self.nodes.append(onnx.helper.make_node(operator, names, [result], **attributes))
        return result

    def _constant(self, array: np.ndarray) -> str:
        name = f"constant_{len(self.constants)}"
        self.constants.append(onnx.numpy_helper.from_array(array, name))
        return name

    def include(self, model: Any, prefix: str) -> list[str]:
        """Run another policy's graph on the observations. Gives the names of its results."""
        graph = onnx.compose.add_prefix_graph(model.graph, prefix)
        self.nodes += [onnx.helper.make_node("Identity", [INPUT], [prefix + INPUT]), *graph.node]
        self.constants += graph.initializer
        return [prefix + LOGITS, prefix + VALUES]

    def model(self, logits: str, values: str, size: int, actions: int) -> Any:
        helper = onnx.helper
        results = {LOGITS: logits, VALUES: values}
        named = [helper.make_node("Identity", [own], [name]) for name, own in results.items()]
        observations, *outputs = (
            helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, ["n", *row])
            for name, row in {INPUT: [size], LOGITS: [actions], VALUES: []}.items()
        )
        nodes = self.nodes + named
        graph = helper.make_graph(nodes, "policy", [observations], outputs, self.constants)
        opsets = [helper.make_opsetid("", OPSET)]
        return helper.make_model(
            graph, producer_name="zodiac_env", ir_version=IR_VERSION, opset_imports=opsets
        )


def model_of(agent: str, policy: Policy, game: Game) -> Any:
    if isinstance(policy, OnnxPolicy):
        return policy.model()
    if game.action_features is not None:
        raise OptionError(
            f"{agent} cannot be exported: its {game.title} network needs this package's compiled "
            "features of each action, which ONNX lacks. Train with network= for one that can be"
        )
    graph, hidden, weights = _Graph(), INPUT, policy.weights

    def layer(name: str, inputs: str) -> str:
        return graph.add(
            "Gemm", inputs, weights[f"{name}.weight"], weights[f"{name}.bias"], transB=1
        )

    for index in range(len(hidden_widths(weights))):
        hidden = graph.add("Relu", layer(f"layers.{index}", hidden))
    values = graph.add("Squeeze", layer("value", hidden), np.array([1]))
    limits = np.array(-1, np.float32), np.array(1, np.float32)
    values = graph.add("Tanh", values) if policy.squashed else graph.add("Clip", values, *limits)
    return graph.model(layer("actions", hidden), values, game.observation.size, game.actions)


def by_own_sign(models: Sequence[Any], by_sign: Sequence[int], game: Game) -> Any:
    """Runs all the models, and keeps for each row the one for the sign that it observes as its own.

    `by_sign` has an index for each sign, and a last one for a seat without a sign.
    """
    layout, graph = game.observation, _Graph()
    if "signs" not in layout.slices:
        raise OptionError(f"{game.title}'s observation shows no sign, so export one sign at a time")
    own_sign = layout.slices["signs"].start + np.arange(len(SIGNS))
    results = [graph.include(model, f"policy_{index}/") for index, model in enumerate(models)]
    logits, values = results[by_sign[-1]]
    for index, (own_logits, own_values) in enumerate(results):
        if index != by_sign[-1]:
            bits = graph.add("Gather", INPUT, own_sign[np.equal(by_sign[:-1], index)], axis=1)
            total = graph.add("ReduceSum", bits, np.array([1]))
            chosen = graph.add("Greater", total, np.array(0.5, np.float32))
            logits = graph.add("Where", chosen, own_logits, logits)
            values = graph.add(
                "Where", graph.add("Squeeze", chosen, np.array([1])), own_values, values
            )
    return graph.model(logits, values, layout.size, game.actions)
