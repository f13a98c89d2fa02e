"""Stable-Baselines3's models as agents: loaded ones, and `.zip` files read for weights alone."""

import copy
import io
import json
import warnings
import zipfile
from abc import abstractmethod
from typing import Any, Self

import cloudpickle
import numpy as np

from zodiac_env.agents.identity import Marks, digest
from zodiac_env.agents.networked import NetworkAgent
from zodiac_env.agents.normalizing import Statistics, saved_statistics
from zodiac_env.core.batch import Batch
from zodiac_env.core.game import Game
from zodiac_env.support.archive import DAMAGE, MAX_BYTES, Arrays, opened_zip
from zodiac_env.support.errors import OptionError, ParseError, ZodiacError, import_extra
from zodiac_env.support.files import PathLike, read_bytes

MAX_SETTINGS_BYTES = 2**27  # they include the last observation of every env
STOCK_POLICIES = ("stable_baselines3.common.policies", "sb3_contrib.common.maskable.policies")
# A file names these beside their pickles. Any other class changes what the weights mean.
STOCK_CLASSES = {
    "activation_fn": "<class 'torch.nn.modules.activation.Tanh'>",
    "features_extractor_class": "<class 'stable_baselines3.common.torch_layers.FlattenExtractor'>",
}

Layers = list[tuple[np.ndarray, np.ndarray]]  # each one's weight and bias


class _SB3Agent(NetworkAgent):
    inputs: tuple[int, ...] | None
    outputs: int | None
    takes_bytes: bool  # it was trained on the AEC env's observations as they come
    _statistics: Statistics | None = None

    @property
    def statistics(self) -> Statistics | None:
        """Those of the `VecNormalize` that it was trained under."""
        return self._statistics

    @abstractmethod
    def forward(self, observations: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """(n, actions) logits and (n,) values, from normalised observations."""

    def check(self, game: Game) -> None:
        if (self.inputs, self.outputs) != ((game.observation.size,), game.actions):
            raise OptionError(
                f"{self.name} has observations of shape {self.inputs} and {self.outputs} actions, "
                f"but {game.name} has ({game.observation.size},) and {game.actions}"
            )

    @abstractmethod
    def arrays(self) -> list[np.ndarray]:
        """Its weights."""

    def marks(self, game: Game) -> Marks:
        return [digest(self.arrays()), "sb3"]  # two models may be stages of one training

    def logits_and_values(self, batch: Batch) -> tuple[np.ndarray, np.ndarray]:
        self.check(batch.game)
        seen = batch.observe()
        floats = (
            seen.astype(np.float32) if self.takes_bytes else batch.game.observation.floats(seen)
        )
        statistics = self.statistics
        return self.forward(statistics.applied(floats) if statistics else floats)


class ModelAgent(_SB3Agent):
    """Shares the model's network, so it follows any further training."""

    def __init__(self, name: str, model: Any, seed: int | None = 0) -> None:
        super().__init__(name, seed)
        self._policy, self._normalizer = model.policy, model.get_vec_normalize_env()
        if self._normalizer is None and getattr(model, "_last_original_obs", None) is not None:
            warnings.warn(
                f"{name} was trained under VecNormalize, and plays other moves without its "
                "statistics: load it with env=VecNormalize.load(file, env)",
                stacklevel=4,
            )
        known = hasattr(self._policy, "predict_values") or hasattr(self._policy, "q_net")
        if not known or hasattr(self._policy, "lstm_actor"):
            raise OptionError(
                f"cannot play a {type(self._policy).__name__} directly: "
                "wrap it in a function of (observations, masks, info)"
            )
        self.inputs = model.observation_space.shape
        self.outputs = getattr(model.action_space, "n", None)
        self.takes_bytes = model.observation_space.dtype == np.uint8

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = object.__new__(type(self))  # Gymnasium copies keywords, and training is followed
        vars(twin).update(vars(self))
        return twin

    def __getstate__(self) -> dict[str, Any]:
        """The policy travels as bytes: between processes, torch would share or refuse tensors."""
        import torch

        file = io.BytesIO()
        torch.save(self.bare_policy(), file, pickle_module=cloudpickle)
        own = {"_policy": file.getvalue(), "_normalizer": None, "_statistics": self.statistics}
        return vars(self) | own

    def __setstate__(self, state: dict[str, Any]) -> None:
        import torch

        vars(self).update(state)
        if isinstance(self._policy, bytes):  # the first release pickled the policy itself
            self._policy = torch.load(io.BytesIO(self._policy), "cpu", weights_only=False)

    def arrays(self) -> list[np.ndarray]:
        return [tensor.float().cpu().numpy() for tensor in self._policy.state_dict().values()]

    def bare_policy(self) -> Any:
        """It shares the weights, but has neither the optimiser nor the last update's tensors."""
        policy = copy.copy(self._policy)
        policy.optimizer = None
        if hasattr(policy, "action_dist"):
            policy.action_dist = copy.copy(policy.action_dist)
            policy.action_dist.distribution = None
        return policy

    @property
    def statistics(self) -> Statistics | None:
        return self._statistics if self._normalizer is None else Statistics.of(self._normalizer)

    def forward(self, observations: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        import torch

        self._policy.set_training_mode(False)
        with torch.no_grad():
            inputs = torch.as_tensor(observations, device=self._policy.device)
            logits, values = policy_outputs(self._policy, inputs)
        return logits.cpu().numpy(), values.cpu().numpy()


def policy_outputs(policy: Any, inputs: Any) -> tuple[Any, Any]:
    """Logits and values as tensors. A Q-network's logits are its action values."""
    if hasattr(policy, "q_net"):
        logits = policy.q_net(inputs)
        return logits, logits.amax(1)
    return policy.get_distribution(inputs).distribution.logits, policy.predict_values(inputs)[:, 0]


class ZipAgent(_SB3Agent):
    """The stock `MlpPolicy` of PPO, MaskablePPO or A2C, run in NumPy."""

    def __init__(self, path: PathLike, seed: int | None = 0) -> None:
        super().__init__(str(path), seed)
        data = read_bytes(path, "SB3 model", MAX_BYTES)
        try:
            with opened_zip(io.BytesIO(data)) as archive:
                settings = json.loads(_member(archive, "data", MAX_SETTINGS_BYTES))
                _check_stock(path, settings)
                weights = _weights(_member(archive, "policy.pth", MAX_BYTES))
            self.takes_bytes = settings["observation_space"].get("dtype") == "uint8"
            self._actor = _take_layers(weights, "mlp_extractor.policy_net", "action_net")
            self._critic = _take_layers(weights, "mlp_extractor.value_net", "value_net")
            if weights:
                raise _refusal(path, f"weights that MlpPolicy lacks, such as {min(weights)}")
            self.inputs, self.outputs = self._actor[0][0].shape[1:], len(self._actor[-1][0])
            self.forward(np.zeros((1, *self.inputs), np.float32))
            normalised = settings.get("_last_original_obs") is not None
        except ZodiacError:
            raise
        except (*DAMAGE, AttributeError, IndexError) as error:
            raise ParseError(f"{path} is damaged or is not an SB3 model: {error}") from None
        if normalised:
            self._statistics = saved_statistics(path, self.inputs)

    @property
    def layers(self) -> tuple[Layers, Layers]:
        """The actor's and the critic's, with tanh between them."""
        return self._actor, self._critic

    def arrays(self) -> list[np.ndarray]:
        return [array for layer in self._actor + self._critic for array in layer]

    def forward(self, observations: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return _run(self._actor, observations), _run(self._critic, observations)[:, 0]


def _run(layers: Layers, values: np.ndarray) -> np.ndarray:
    for depth, (weight, bias) in enumerate(layers):
        values = (np.tanh(values) if depth else values) @ weight.T + bias
    return values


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
    torch = import_extra("torch", "train")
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
