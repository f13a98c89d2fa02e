"""Reads an SB3 `.zip` for its weights alone: the stock `MlpPolicy` of PPO, MaskablePPO or A2C."""

import io
import json
import zipfile
from typing import Any

import numpy as np

from zodiac_env.agents.normalizing import saved_statistics
from zodiac_env.agents.sb3 import SB3Network, torch
from zodiac_env.agents.sb3_module import mlp_policy
from zodiac_env.support.archive import DAMAGE, MAX_BYTES, Arrays, opened_zip
from zodiac_env.support.errors import ParseError, ZodiacError
from zodiac_env.support.files import PathLike, read_bytes

MAX_SETTINGS_BYTES = 2**27  # they include the last observation of every env
STOCK_POLICIES = ("stable_baselines3.common.policies", "sb3_contrib.common.maskable.policies")
# A file names these beside their pickles. Any other class changes what the weights mean.
STOCK_CLASSES = {
    "activation_fn": "<class 'torch.nn.modules.activation.Tanh'>",
    "features_extractor_class": "<class 'stable_baselines3.common.torch_layers.FlattenExtractor'>",
}

Layers = list[tuple[np.ndarray, np.ndarray]]  # each one's weight and bias


def load_zip(path: PathLike) -> SB3Network:
    data = read_bytes(path, "SB3 model", MAX_BYTES)
    try:
        with opened_zip(io.BytesIO(data)) as archive:
            settings = json.loads(_member(archive, "data", MAX_SETTINGS_BYTES))
            _check_stock(path, settings)
            weights = _weights(_member(archive, "policy.pth", MAX_BYTES))
        takes_bytes = settings["observation_space"].get("dtype") == "uint8"
        actor = _take_layers(weights, "mlp_extractor.policy_net", "action_net")
        critic = _take_layers(weights, "mlp_extractor.value_net", "value_net")
        if weights:
            raise _refusal(path, f"weights that MlpPolicy lacks, such as {min(weights)}")
        policy, shape = mlp_policy(actor=actor, critic=critic), actor[0][0].shape[1:]
        for network in policy.values():  # which fails unless their layers fit together
            network(torch.zeros(1, *shape))
    except ZodiacError:
        raise
    except (*DAMAGE, AttributeError, IndexError) as error:
        raise ParseError(f"{path} is damaged or is not an SB3 model: {error}") from None
    normalised = settings.get("_last_original_obs") is not None
    statistics = saved_statistics(path, shape) if normalised else None
    return SB3Network(str(path), policy, (shape, len(actor[-1][0])), takes_bytes, statistics)


def _refusal(path: PathLike, part: str) -> ParseError:
    return ParseError(
        f"{path} has {part}, so its weights alone would play as the wrong network, and the rest "
        "is pickled. If you trust the file, load it with SB3 and pass the loaded model"
    )


def _check_stock(path: PathLike, settings: Any) -> None:
    if settings["policy_class"].get("__module__") not in STOCK_POLICIES:
        raise _refusal(path, "a policy class other than PPO's or MaskablePPO's")
    if "Box" not in settings["observation_space"][":type:"]:
        raise _refusal(path, "observations that are not one array")
    for key, stock in STOCK_CLASSES.items():
        if settings["policy_kwargs"].get(key, stock) != stock:
            raise _refusal(path, f"a custom {key}")


def _member(archive: zipfile.ZipFile, name: str, limit: int) -> bytes:
    size = archive.getinfo(name).file_size
    if size > limit:
        raise ValueError(f"its {name} is over the limit of {limit:,} bytes")
    with archive.open(name) as member:
        return member.read(size)


def _weights(data: bytes) -> Arrays:
    opened_zip(io.BytesIO(data)).close()  # torch's file is a zip too, and torch sets no limits
    try:
        tensors = torch.load(io.BytesIO(data), map_location="cpu", weights_only=True)
    except Exception:  # of many kinds, with advice to switch the safe reader off
        raise ValueError("its policy.pth holds something other than weights") from None
    if 4 * sum(tensor.numel() for tensor in tensors.values()) > MAX_BYTES:
        raise ValueError(f"its weights are over the limit of {MAX_BYTES:,} bytes")
    weights = {name: tensor.detach().float().numpy() for name, tensor in tensors.items()}
    if not all(np.isfinite(array).all() for array in weights.values()):
        raise ValueError("some of its weights are not finite")
    return weights


def _take_layers(weights: Arrays, trunk: str, head: str) -> Layers:
    """Remove one network's layers from `weights`. In the trunk, odd places hold activations."""
    names: list[str] = []
    while f"{trunk}.{2 * len(names)}.weight" in weights:
        names.append(f"{trunk}.{2 * len(names)}")
    layers = [(weights.pop(f"{n}.weight"), weights.pop(f"{n}.bias")) for n in [*names, head]]
    if any(weight.ndim != 2 or bias.shape != weight.shape[:1] for weight, bias in layers):
        raise ValueError("its layers have the wrong shapes")
    return layers
