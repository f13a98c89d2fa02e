"""The optimisers of the search method: AdamW, and SOAP (Vyas and others, 2024).

SOAP is AdamW along the principal axes of each matrix's gradients. Where inputs are much alike and
targets noisy, it needs fewer examples.
"""

import functools
import math
from collections.abc import Callable, Iterable
from typing import Any

import torch
from torch import Tensor

REFRESH = 20  # updates between finding the axes anew
WIDEST = 1024  # finding a wider matrix's axes would take too long, so it gets plain AdamW
# A matrix of this size is turned only on its inputs' side, and followed so many times less often.
LARGE, SELDOM = 100_000, 4
TINY, APART = 1e-9, 1e-9


class Soap(torch.optim.Optimizer):
    def __init__(
        self, parameters: Iterable[Tensor], betas: tuple[float, float], weight_decay: float
    ) -> None:
        super().__init__(parameters, {"lr": 0.0, "betas": betas, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        for group in self.param_groups:
            for parameter in (p for p in group["params"] if p.grad is not None):
                gradient, state = parameter.grad, self.state[parameter]
                if state:
                    change = _direction(gradient, state, *group["betas"])
                    parameter.mul_(1 - group["lr"] * group["weight_decay"])
                    parameter.sub_(change, alpha=group["lr"])
                else:  # the first gradient only gives the first axes
                    state |= {
                        name: torch.zeros_like(gradient) for name in ("exp_avg", "exp_avg_sq")
                    }
                    state["step"] = torch.zeros(())
                if gradient.ndim == 2 and max(gradient.shape) <= WIDEST:
                    squares, keep = state["exp_avg_sq"], group["betas"][1]
                    if gradient.numel() < LARGE:
                        _follow(gradient, squares, state, "left", keep, 1)
                        _follow(gradient.T, squares.T, state, "right", keep, 1)
                    else:
                        _follow(gradient.T, squares.T, state, "right", keep, SELDOM)


def _direction(gradient: Tensor, state: dict[str, Tensor], first: float, second: float) -> Tensor:
    step, mean = int(state["step"].add_(1)), state["exp_avg"].lerp_(gradient, 1 - first)
    left, right = state.get("left_axes"), state.get("right_axes")
    if left is not None:
        gradient, mean = left.T @ gradient, left.T @ mean
    if right is not None:
        gradient, mean = gradient @ right, mean @ right
    spread = state["exp_avg_sq"].lerp_(gradient.square(), 1 - second).sqrt().add_(TINY)
    change = (mean / spread).mul_(math.sqrt(1 - second**step) / (1 - first**step))
    change = change if left is None else left @ change
    return change if right is None else change @ right.T


def _follow(
    gradient: Tensor, squares: Tensor, state: dict[str, Tensor], side: str, keep: float, every: int
) -> None:
    """Add to one side's scatter. When its axes turn, the second moments turn with them."""
    if int(state["step"]) % every:
        return
    if side not in state:
        state[side] = gradient.new_zeros(len(gradient), len(gradient))
    scatter = state[side].addmm_(gradient, gradient.T, beta=keep**every)
    if int(state["step"]) % (every * REFRESH) == 0:
        axes = _axes(scatter.cpu().double().nan_to_num_(0, 0, 0)).to(gradient).contiguous()
        squares.copy_((axes.T @ state.get(f"{side}_axes", axes)).square() @ squares)
        state[f"{side}_axes"] = axes


def _axes(scatter: Tensor) -> Tensor:
    """Inputs that were never seen give many equal eigenvalues, on which `eigh` can fail."""
    apart = torch.linspace(APART, 2 * APART, len(scatter), dtype=scatter.dtype).diag()
    return torch.linalg.eigh(scatter / scatter.trace().clamp(min=TINY**3) + apart).eigenvectors


OPTIMISERS: dict[str, Callable[..., torch.optim.Optimizer]] = {
    "adamw": functools.partial(torch.optim.AdamW, fused=True),
    "soap": Soap,
}
