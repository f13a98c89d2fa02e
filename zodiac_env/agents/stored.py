"""Finds and loads the policies in a file, a run or a folder."""

from collections.abc import Sequence
from pathlib import Path

from zodiac_env.agents.policy import Policy, PolicyAgent, load_policy
from zodiac_env.support.errors import ParseError
from zodiac_env.support.files import PathLike, own_files, user_path

POLICIES_FOLDER = "policies"  # within a run


def load_policies(path: PathLike) -> Sequence[Policy]:
    """Those in one file. An `.onnx` file may hold several."""
    if user_path(path).suffix.lower() == ".onnx":
        from zodiac_env.agents.onnx.policy import load_onnx_policies

        return load_onnx_policies(path)
    return [load_policy(path)]


def policy_files(place: Path) -> list[Path]:
    """A policy file, or those of a run or any folder."""
    if not place.is_dir():
        return [place]
    folder = place / POLICIES_FOLDER if (place / "config.toml").exists() else place
    return [file for file in own_files(folder) if file.suffix in (".npz", ".onnx")]


def load_policy_agent(path: PathLike, seed: int | None = 0) -> PolicyAgent:
    if not (files := policy_files(user_path(path))):
        raise ParseError(f"there is no policy file in {path}")
    return PolicyAgent(str(path), [p for file in files for p in load_policies(file)], seed)
