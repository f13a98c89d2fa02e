"""Runs an ONNX graph from observations to logits and values, whoever exported it."""

import os
import threading
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from zodiac_env.core.compiled.features import action_features
from zodiac_env.core.game import Game
from zodiac_env.support.errors import ZodiacError, import_extra

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # or onnxruntime reports its use
onnx, runtime = import_extra("onnx", "onnx"), import_extra("onnxruntime", "onnx")

INPUT, LOGITS, VALUES = "observations", "logits", "values"
BY_ACTION = ["context", "features", "actions"]  # the inputs that `Batch.action_features` gives
OPSET = 18  # of the graphs that this package writes
STANDARD_DOMAINS = ("", "ai.onnx", "ai.onnx.ml")  # operators of others may open files or run code
INPUT_TYPES = {
    "tensor(float)": np.float32,
    "tensor(double)": np.float64,
    "tensor(float16)": np.float16,
    "tensor(uint8)": np.uint8,
}
MAX_FIXED_BATCH = 2**16
TRIAL_ROWS, TRIAL_SECONDS = 3, 20


class GraphError(ZodiacError):
    """Why a graph is no policy, worded to follow the name of its file."""


def parts_of(message: Any) -> Iterator[Any]:
    """A model and all within it, down through subgraphs, attributes and functions."""
    yield message
    if not isinstance(message, onnx.TensorProto):
        for field, value in message.ListFields():
            if field.message_type:
                for part in [value] if hasattr(value, "ListFields") else value:
                    yield from parts_of(part)


def check_self_contained(model: Any) -> None:
    own_functions = {(function.domain, function.name) for function in model.functions}
    for part in parts_of(model):
        if isinstance(part, onnx.TensorProto) and (part.data_location or part.external_data):
            raise GraphError(
                "keeps weights in another file, and no other file is read: export it as one file, "
                "as torch.onnx.export does with external_data=False"
            )
        if isinstance(part, onnx.NodeProto) and part.domain not in STANDARD_DOMAINS:
            if (part.domain, part.op_type) not in own_functions:
                raise GraphError(f"uses {part.domain}.{part.op_type}, which is not standard ONNX")
            if part.domain.startswith(("com.microsoft", "com.ms", "org.pytorch")):
                raise GraphError(f"redefines {part.domain}.{part.op_type}, a part of the runtime")


class Session:
    """Gives (n, actions) logits and (n,) values, which are 0 if the graph has none."""

    def __init__(self, graph: bytes, game: type[Game]) -> None:
        self._graph, self._game = graph, game

    @cached_property
    def _session(self) -> Any:
        options = runtime.SessionOptions()
        options.intra_op_num_threads = 1  # work is shared among processes
        options.log_severity_level = 4  # errors are raised, and need not be printed too
        options.add_session_config_entry("session.load_model_format", "ONNX")
        try:
            return runtime.InferenceSession(self._graph, options, ["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors share no base
            raise GraphError(f"cannot be run by onnxruntime: {_one_line(error)}") from None

    @cached_property
    def _input(self) -> tuple[str | None, type, int | None]:
        """Its name, unless it goes by action; its type, and the number of rows if that is fixed."""
        inputs, size = self._session.get_inputs(), self._game.observation.size
        if self._game.action_features and [one.name for one in inputs] == BY_ACTION:
            return None, np.float32, None
        if len(inputs) != 1:
            raise GraphError(f"must have one input, the observations, not {len(inputs)}")
        [given] = inputs
        rows, *row = [n if isinstance(n, int) else None for n in given.shape or (None, None)]
        if given.type not in INPUT_TYPES or row not in ([size], [None]):
            raise GraphError(
                f"takes a {given.type} of shape {given.shape}, "
                f"but {self._game.name} gives floats of shape [n, {size}]"
            )
        if rows is not None and not 0 < rows <= MAX_FIXED_BATCH:
            raise GraphError(f"takes {rows:,} observations at a time")
        return given.name, INPUT_TYPES[given.type], rows

    @cached_property
    def _outputs(self) -> list[str]:
        """The names of the logits and of any values. A trial finds them, by name or by shape."""
        game, rows = self._game, self._input[2] or TRIAL_ROWS
        names = [output.name for output in self._session.get_outputs()]
        options = runtime.RunOptions()
        deadline = threading.Timer(TRIAL_SECONDS, setattr, (options, "terminate", True))
        deadline.start()
        try:
            arrays = self._run(names, trial_observations(game, rows), options)
        finally:
            deadline.cancel()
        floats = {
            name: array
            for name, array in zip(names, arrays, strict=True)
            if isinstance(array, np.ndarray) and array.dtype.kind == "f"
        }
        logits = _only(LOGITS, names, floats, [(rows, game.actions)])
        if not logits:
            raise GraphError(f"gives no logits of shape [n, {game.actions}], as {game.name} needs")
        chosen = logits + _only(VALUES, names, floats, [(rows,), (rows, 1)])
        if any(np.isnan(floats[name]).any() for name in chosen):
            raise GraphError("is damaged: it gives NaN")
        return chosen

    def check(self) -> None:
        """Raise a `GraphError` unless it plays the game."""
        self(trial_observations(self._game, 1))

    def __call__(self, observations: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        count, fixed = len(observations), self._input[2]
        if fixed:
            padded = np.pad(observations, ((0, -count % fixed), (0, 0)), mode="edge")
            parts = np.split(padded, len(padded) // fixed)
            results = [self._run(self._outputs, part) for part in parts]
            arrays = [np.concatenate(pieces)[:count] for pieces in zip(*results, strict=True)]
        else:
            arrays = self._run(self._outputs, observations)
        logits, values = (*arrays, np.zeros(count))[:2]
        if logits.shape != (count, self._game.actions) or values.size != count:
            raise GraphError(f"gives logits of shape {logits.shape} for {count} observations")
        return logits.astype(np.float32, copy=False), values.astype(np.float32).reshape(count)

    def _run(self, outputs: list[str], observations: np.ndarray, options: Any = None) -> list[Any]:
        name, kind, _ = self._input
        if kind is np.uint8:  # it was made for the AEC env's observations as they come
            observations = self._game.observation.integers(observations)
        inputs = (
            {name: np.asarray(observations, kind)}
            if name
            else action_features(self._game, observations)
        )
        try:
            return self._session.run(outputs, inputs, options)
        except Exception as error:
            raise GraphError(f"fails on {self._game.name}: {_one_line(error)}") from None


def trial_observations(game: type[Game], rows: int) -> np.ndarray:
    layout = game.observation
    drawn = np.random.default_rng(0).integers(layout.high, size=(rows, layout.size), endpoint=True)
    return layout.floats(drawn)


def _only(
    role: str, names: list[str], arrays: dict[str, np.ndarray], shapes: list[Any]
) -> list[str]:
    """The output that is named for this role or, failing that, the one of its shape if any."""
    fitting = [name for name, array in arrays.items() if array.shape in shapes]
    if role in fitting:
        return [role]
    if role in names:
        raise GraphError(f"gives {role} that are not floats of shape {['n', *shapes[0][1:]]}")
    if len(fitting) > 1:
        raise GraphError(f"has several outputs that could be the {role}: name one {role!r}")
    return fitting


def _one_line(error: Exception) -> str:
    return " ".join(str(error).split())[:300]
