"""SOAP (Vyas and others, 2024): AdamW, along the principal axes of each matrix's gradients.

Where inputs are much alike and targets noisy, it needs fewer examples than AdamW.
"""

import math
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

REFRESH, EARLY = 20, 5  # the axes are found anew every so many updates, and in each of the first
WIDEST = 1024  # finding a wider matrix's axes would take too long, so it gets plain AdamW
TINY = 1e-9


class Soap(torch.optim.Optimizer):
    def __init__(
        self, parameters: Iterable[Tensor], betas: tuple[float, float], weight_decay: float
    ) -> None:
        super().__init__(parameters, {"lr": 0.0, "betas": betas, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for parameter in group["params"]:
                if parameter.grad is not None:
                    change = _direction(parameter.grad, self.state[parameter], *group["betas"])
                    parameter.mul_(1 - group["lr"] * group["weight_decay"])
                    parameter.sub_(change, alpha=group["lr"])


def _direction(gradient: Tensor, state: dict[str, Tensor], first: float, second: float) -> Tensor:
    if not state:
        state |= {name: torch.zeros_like(gradient) for name in ("exp_avg", "exp_avg_sq")}
        state["step"] = torch.zeros(())
    step, mean = int(state["step"].add_(1)), state["exp_avg"].lerp_(gradient, 1 - first)
    if turned := gradient.ndim == 2 and max(gradient.shape) <= WIDEST:
        left = _axes(gradient, state, "left", step, second)
        right = _axes(gradient.T, state, "right", step, second)
        gradient, mean = left.T @ gradient @ right, left.T @ mean @ right
    spread = state["exp_avg_sq"].lerp_(gradient.square(), 1 - second).sqrt().add_(TINY)
    change = (mean / spread).mul_(math.sqrt(1 - second**step) / (1 - first**step))
    return left @ change @ right.T if turned else change


def _axes(gradient: Tensor, state: dict[str, Tensor], side: str, step: int, keep: float) -> Tensor:
    if new := side not in state:
        state[side] = gradient.new_zeros(len(gradient), len(gradient))
    scatter = state[side].addmm_(gradient, gradient.T, beta=keep)
    if new or step <= EARLY or step % REFRESH == 0:
        axes = torch.linalg.eigh(scatter.cpu().double().nan_to_num_(0, 0, 0)).eigenvectors
        state[f"{side}_axes"] = axes.to(gradient).contiguous()
    return state[f"{side}_axes"]
