"""Builds the ONNX graphs of this package's own policies, without torch."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from zodiac_env.agents.onnx.policy import OnnxPolicy
from zodiac_env.agents.onnx.session import BY_ACTION, INPUT, LOGITS, OPSET, VALUES, onnx
from zodiac_env.agents.policy import Policy
from zodiac_env.core.game import Game
from zodiac_env.core.signs import SIGNS
from zodiac_env.search.shapes import (
    Weights,
    for_sign,
    hidden_widths,
    is_by_sign,
    is_gated,
    signs_layer,
)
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

    def model(self, logits: str, values: str, game: Game, by_action: bool = False) -> Any:
        helper, kinds = onnx.helper, onnx.TensorProto
        results = {LOGITS: logits, VALUES: values}
        named = [helper.make_node("Identity", [own], [name]) for name, own in results.items()]
        rows: dict[str, list[Any]] = {INPUT: [game.observation.size]}
        if by_action and (own := game.action_features):
            rows = dict(zip(BY_ACTION, ([own.context], ["k", own.features], ["k"]), strict=True))
        described = [
            helper.make_tensor_value_info(
                name, kinds.INT64 if name == "actions" else kinds.FLOAT, ["n", *row]
            )
            for name, row in (rows | {LOGITS: [game.actions], VALUES: []}).items()
        ]
        nodes = self.nodes + named
        graph = helper.make_graph(nodes, "policy", described[:-2], described[-2:], self.constants)
        opsets = [helper.make_opsetid("", OPSET)]
        return helper.make_model(
            graph, producer_name="zodiac_env", ir_version=IR_VERSION, opset_imports=opsets
        )


def model_of(policy: Policy, game: Game, signs: tuple[str, ...]) -> Any:
    if isinstance(policy, OnnxPolicy):
        return policy.model()
    graph, weights, depth = _Graph(), policy.weights, len(hidden_widths(policy.weights))

    if game.action_features and is_by_sign(weights):
        if len(signs) > 1:
            raise _one_at_a_time(game)
        weights = dict(for_sign(weights, SIGNS.index(signs[0])))

    def layer(name: str, inputs: str, rectified: bool = False) -> str:
        product = graph.add("MatMul", inputs, weights[f"{name}.weight"].T)
        total = graph.add("Add", product, weights[f"{name}.bias"])
        if is_by_sign(weights) and name == signs_layer(by_action, depth):
            total = graph.add("Add", total, _for_own_sign(graph, weights, inputs, game))
        return graph.add("Relu", total) if rectified else total

    hidden, first = INPUT, 0
    if by_action := bool(game.action_features):
        context, features, actions = BY_ACTION
        summary = graph.add(
            "Unsqueeze", layer("context", layer("summary", context, True)), np.array([1])
        )
        hidden, first = graph.add("Relu", graph.add("Add", layer("layers.0", features), summary)), 1
    elif is_gated(weights):
        hidden, first = graph.add("Mul", layer("layers.0", INPUT, True), layer("gate", INPUT)), 1
    for index in range(first, depth):
        hidden = layer(f"layers.{index}", hidden, True)
    logits = layer("actions", hidden)
    values = layer("value", layer("critic", context, True) if by_action else hidden)
    if by_action:
        blank = graph.add("MatMul", values, np.zeros((1, game.actions), np.float32))
        scores = graph.add("Squeeze", logits, np.array([2]))
        logits = graph.add("ScatterElements", blank, actions, scores, axis=1)
    values = graph.add("Squeeze", values, np.array([1]))
    limits = np.array(-1, np.float32), np.array(1, np.float32)
    values = graph.add("Tanh", values) if policy.squashed else graph.add("Clip", values, *limits)
    return graph.model(logits, values, game, by_action)


def _one_at_a_time(game: Game) -> OptionError:
    return OptionError(f"one graph cannot tell {game.title}'s signs apart: export one at a time")


def _for_own_sign(graph: _Graph, weights: Weights, inputs: str, game: Game) -> str:
    """What `by_sign` adds, for the sign that each row observes as its own."""
    shown = graph.add("Gather", INPUT, np.array(game.observation.own_sign), axis=1)
    matrices = weights["by_sign.weight"]
    every = graph.add("MatMul", inputs, matrices.reshape(-1, matrices.shape[2]).T)
    every = graph.add("Reshape", every, np.array([0, *matrices.shape[:2]]))
    every = graph.add("Add", every, weights["by_sign.bias"])
    own = graph.add("MatMul", graph.add("Unsqueeze", shown, np.array([1])), every)
    return graph.add("Squeeze", own, np.array([1]))


def by_own_sign(models: Sequence[Any], by_sign: Sequence[int], game: Game) -> Any:
    """Runs all the models, and keeps for each row the one for the sign that it observes as its own.

    `by_sign` has an index for each sign, and a last one for a seat without a sign.
    """
    layout, graph = game.observation, _Graph()
    if game.action_features or not layout.own_sign:
        raise _one_at_a_time(game)
    own_sign = np.array(layout.own_sign)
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
    return graph.model(logits, values, game)
