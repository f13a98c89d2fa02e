"""A network as MaskablePPO's policy."""

from typing import Any

import numpy as np
import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from torch import Tensor, nn

from zodiac_env.search import network as search
from zodiac_env.training.networks import DivergedError

ILLEGAL = -1e9  # finite, so that entropy needs no special case for masked actions
LARGEST_LOGIT = 1e8  # beyond which the mask would no longer hold


class LeanPolicy(MaskableActorCriticPolicy):
    """One `log_softmax` serves the mask, the sample and the entropy.

    It also skips torch's distribution objects, whose simplex check fails on extreme logits.
    """

    def __init__(self, *spaces: Any, network: nn.Module, bfloat16: bool = False) -> None:
        self._given = [network]  # in a list, since a module cannot hold another before __init__
        self._half_precision = bfloat16
        super().__init__(*spaces)

    def _build(self, lr_schedule: Any) -> None:
        self.network = self._given.pop()
        self.optimizer = torch.optim.Adam(self.parameters(), lr_schedule(1), eps=1e-5, fused=True)

    def _outputs(self, observations: Tensor, masks: Any = None) -> tuple[Tensor, Tensor]:
        """Log probabilities and values."""
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self._half_precision):
            logits, values = self.network(observations)
        logits = logits.float()
        if not logits.detach().abs().amax() < LARGEST_LOGIT:  # which NaN fails too
            raise DivergedError("its logits overflowed")
        if masks is not None:
            allowed = torch.as_tensor(masks, device=self.device).reshape(logits.shape).float()
            logits = logits + (1 - allowed) * ILLEGAL
        return logits.log_softmax(1), values.float().reshape(-1, 1)

    def forward(
        self, obs: Tensor, deterministic: bool = False, action_masks: np.ndarray | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        log_probabilities, values = self._outputs(obs, action_masks)
        known = log_probabilities.detach().cpu().numpy()
        legal = np.where(True if action_masks is None else action_masks, known, search.ILLEGAL)
        keys = torch.randint(2**62, (len(known),)).numpy()
        actions = torch.as_tensor(search.sample(legal, not deterministic, keys), device=self.device)
        return actions, values, log_probabilities.gather(1, actions[:, None])[:, 0]

    def evaluate_actions(
        self, obs: Tensor, actions: Tensor, action_masks: Any = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        log_probabilities, values = self._outputs(obs, action_masks)
        # `exp` of very low numbers takes a slow path, which softmax's own kernel avoids.
        entropy = -(log_probabilities.softmax(1) * log_probabilities).sum(1)
        return values, log_probabilities.gather(1, actions[:, None])[:, 0], entropy

    def predict_values(self, obs: Any) -> Tensor:
        return self._outputs(obs)[1]
