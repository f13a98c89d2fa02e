"""A Stable-Baselines3 model as a network."""

import copy
import io
from typing import Any, Self

import cloudpickle

from zodiac_env.agents.modules import FunctionNetwork, weights_digest
from zodiac_env.agents.normalizing import statistics_of
from zodiac_env.core.game import Game
from zodiac_env.support.errors import OptionError, import_extra
from zodiac_env.support.identity import Identity

torch = import_extra("torch", "train")


class SB3Network(FunctionNetwork):
    """It shares the policy's weights and any `VecNormalize`, so it follows further training."""

    def __init__(
        self, name: str, policy: Any, sizes: tuple[Any, Any], takes_bytes: bool, normalizer: Any
    ) -> None:
        self.name, self.policy = name, policy
        self.sizes = sizes  # the observations' shape, and the number of actions
        self.takes_bytes = takes_bytes  # it was trained on the AEC env's observations as they come
        self.normalizer = normalizer  # the wrapper, its statistics, or None

    @classmethod
    def of(cls, name: str, model: Any) -> Self:
        policy, normalizer = model.policy, model.get_vec_normalize_env()
        if normalizer is None and getattr(model, "_last_original_obs", None) is not None:
            raise OptionError(
                f"{name} was trained under VecNormalize, and would play other moves without its "
                "statistics: load it with env=VecNormalize.load(file, env)"
            )
        known = hasattr(policy, "predict_values") or hasattr(policy, "q_net")
        if not known or hasattr(policy, "lstm_actor"):
            raise OptionError(
                f"cannot play a {type(policy).__name__} directly: "
                "wrap it in a function of (observations, masks, info)"
            )
        space, actions = model.observation_space, getattr(model.action_space, "n", None)
        return cls(name, policy, (space.shape, actions), space.dtype == "uint8", normalizer)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self  # Gymnasium copies keywords, and training is to be followed

    def _data(self) -> dict[str, Any]:
        """The policy travels as bytes: between processes, torch would share or refuse tensors."""
        torch.save(self._bare_policy(), file := io.BytesIO(), pickle_module=cloudpickle)
        return vars(self) | {"policy": file.getvalue(), "normalizer": self._statistics()}

    def _restore(self, data: dict[str, Any]) -> None:
        policy = torch.load(io.BytesIO(data["policy"]), "cpu", weights_only=False)
        vars(self).update(data, policy=policy)

    def check(self, game: Game) -> None:
        if self.sizes != ((game.observation.size,), game.actions):
            raise OptionError(
                f"{self.name} has observations of shape {self.sizes[0]} and {self.sizes[1]} "
                f"actions, but {game.name} has ({game.observation.size},) and {game.actions}"
            )

    def module(self, game: Game) -> Any:
        from zodiac_env.agents.sb3_module import SB3Module

        return SB3Module(self._bare_policy(), game, self.takes_bytes, self._statistics())

    def identity(self, game: Game) -> Identity:
        return [weights_digest(self.policy), "sb3"]  # two models may be stages of one training

    def onnx(self, game: Game, signs: tuple[str, ...]) -> tuple[Any, dict[str, Any]]:
        # A distribution's checks on its arguments depend on the data, so they cannot be traced.
        distribution = torch.distributions.Distribution
        validating = distribution._validate_args
        distribution.set_default_validate_args(False)
        try:
            return super().onnx(game, signs)
        finally:
            distribution.set_default_validate_args(validating)

    def _statistics(self) -> dict[str, Any] | None:
        is_wrapper = hasattr(self.normalizer, "norm_obs")
        return statistics_of(self.normalizer) if is_wrapper else self.normalizer

    def _bare_policy(self) -> Any:
        """It shares the weights, but has neither the optimiser nor the last update's tensors."""
        policy = copy.copy(self.policy)
        policy.optimizer = None
        if hasattr(policy, "action_dist"):
            policy.action_dist = copy.copy(policy.action_dist)
            policy.action_dist.distribution = None
        return policy
