"""A policy's `.onnx` file. Ours carry their notes; others are matched to a game by their shapes."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from zodiac_env.agents.onnx.session import GraphError, Session, check_self_contained, onnx
from zodiac_env.agents.policy import FORMAT_VERSION, Policy, read_metadata
from zodiac_env.core.batch import Batch
from zodiac_env.registry import GAMES, game_class
from zodiac_env.support.archive import check_version
from zodiac_env.support.errors import OptionError, ParseError
from zodiac_env.support.files import PathLike, atomic_writer, read_bytes

FORMAT, METADATA_KEY = "zodiac-policy", "zodiac"
MAX_BYTES = 2**31 - 1  # protobuf's limit


class OnnxPolicy(Policy):
    """Its `weights` are one array, `graph`: the bytes of the model without its notes."""

    @classmethod
    def of(cls, model: Any, game: str, sign: str | None, notes: dict[str, Any]) -> Self:
        return cls(game, sign, {"graph": np.frombuffer(model.SerializeToString(), np.uint8)}, notes)

    @cached_property
    def session(self) -> Session:
        return Session(self.weights["graph"].tobytes(), game_class(self.game))

    @cached_property
    def forward(self) -> Callable[[Batch], tuple[np.ndarray, np.ndarray]]:
        return lambda batch: self.session(batch.game.observation.floats(batch.observe()))

    def model(self) -> Any:
        return onnx.load_model_from_string(self.weights["graph"].tobytes())

    def save(self, path: PathLike) -> None:
        metadata = {"format": FORMAT, "format_version": FORMAT_VERSION} | self.metadata()
        model = self.model()
        model.metadata_props.add(key=METADATA_KEY, value=json.dumps(metadata))
        if model.ByteSize() > MAX_BYTES:
            raise OptionError(f"cannot write {path}: one ONNX file holds {MAX_BYTES:,} bytes")
        with atomic_writer(path) as file:
            file.write(model.SerializeToString())


def load_onnx_policies(path: PathLike) -> list[OnnxPolicy]:
    """One policy, unless the file plays several signs or fits several games."""
    data = read_bytes(path, "ONNX policy", MAX_BYTES)
    try:
        model = onnx.load_model_from_string(data)
    except Exception:  # protobuf's own
        model = onnx.ModelProto()
    try:
        if not model.graph.output:
            raise GraphError("is damaged or is not an ONNX file")
        check_self_contained(model)
        text = {entry.key: entry.value for entry in model.metadata_props}.get(METADATA_KEY)
        model.ClearField("metadata_props")
        model.DiscardUnknownFields()  # so that the runtime is given only what was checked
        return _for_any_game(model) if text is None else _as_noted(path, model, text)
    except GraphError as error:
        raise ParseError(f"{path} {error}") from None


def _for_any_game(model: Any) -> list[OnnxPolicy]:
    fitting, problems = [], []
    for game in GAMES:
        policy = OnnxPolicy.of(model, game, None, {})
        try:
            policy.session.check()
            fitting.append(policy)
        except GraphError as error:
            problems.append(str(error))
    if not fitting:
        raise GraphError("; and it ".join(dict.fromkeys(problems)))
    return fitting


def _as_noted(path: PathLike, model: Any, text: str) -> list[OnnxPolicy]:
    try:
        metadata = json.loads(text)
        version = metadata["format_version"] if metadata["format"] == FORMAT else None
    except (ValueError, KeyError, TypeError, RecursionError):
        version = None
    if version is None:
        raise GraphError("is damaged: its notes are not a policy's")
    check_version(f"{path} has policy", version, FORMAT_VERSION)
    game, sign, notes = read_metadata(path, metadata)
    signs = notes.get("signs", [sign])
    policy = OnnxPolicy.of(model, game, signs[0], notes)
    policy.session.check()
    return [policy, *(replace(policy, sign=other) for other in dict.fromkeys(signs[1:]))]
