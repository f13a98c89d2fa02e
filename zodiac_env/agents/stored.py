"""Finds and loads the policies in a file, a run or a folder."""

from collections.abc import Sequence
from pathlib import Path

from zodiac_env.agents.policies import Policies
from zodiac_env.agents.policy import Policy, load_policy
from zodiac_env.support.errors import ParseError
from zodiac_env.support.files import PathLike, own_files, user_path

POLICIES_FOLDER = "policies"  # within a run


def read_policies(file: Path) -> Sequence[Policy]:
    """An `.onnx` file may hold several."""
    if file.suffix.lower() == ".onnx":
        from zodiac_env.agents.onnx.policy import load_onnx_policies

        return load_onnx_policies(file)
    return [load_policy(file)]


def load_policies(path: PathLike) -> Policies:
    files = [place := user_path(path)]
    if place.is_dir():
        folder = place / POLICIES_FOLDER if (place / "config.toml").exists() else place
        files = [file for file in own_files(folder) if file.suffix.lower() in (".npz", ".onnx")]
    found: dict[tuple[str, str | None], tuple[Path, Policy]] = {}
    for file in files:
        for policy in read_policies(file):
            first, _ = found.setdefault((policy.game, policy.sign), (file, policy))
            if first != file:
                raise ParseError(
                    f"{path} has several policies for {policy.sign or 'any sign'}, such as "
                    f"{first.name} and {file.name}: name the file that is to play"
                )
    if not found:
        raise ParseError(f"there is no policy file in {path}")
    return Policies(str(path), [policy for _, policy in found.values()])
