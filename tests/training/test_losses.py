import math

import numpy as np
import pytest
import torch

from tests.training.small import checkpoint, run
from zodiac_env.training.replay import ReplayBuffer
from zodiac_env.training.search.losses import tree_losses
from zodiac_env.training.search.tree_play import REGRET_STEPS


def losses(regrets, weight):
    """Of a policy that is torn between two legal actions, and likes an illegal third."""
    examples = {
        "policies": torch.tensor([[255, 1, 0]], dtype=torch.uint8),
        "values": torch.zeros(1),
        "regrets": REGRET_STEPS * torch.tensor([regrets], dtype=torch.uint8),
    }
    found = tree_losses(torch.tensor([[0.0, 0.0, 9.0]]), torch.zeros(1), examples, weight)
    return {name: float(loss) for name, loss in found.items()}


def test_only_the_regret_loss_tells_a_blunder_from_a_choice_among_equals():
    equals, blunder = losses([0, 0, 2], 10), losses([0, 2, 0], 10)
    assert equals["policy"] == blunder["policy"] == pytest.approx(math.log(2))
    assert equals["regret"] == pytest.approx(0, abs=1e-5)
    assert blunder["regret"] == pytest.approx(-10 * math.log((1 + math.exp(-4)) / 2))
    assert "regret" not in losses([0, 2, 0], 0)


@pytest.mark.slow
def test_self_play_regrets_what_its_search_would_not_play(tmp_path):
    run(tmp_path, method="search", regret_weight=1, steps=4096, simulations=32)
    arrays = checkpoint(tmp_path)[1]
    packed = {k.split("/", 2)[2]: a for k, a in arrays.items() if k.startswith("any/replay/")}
    rings = ReplayBuffer.unpacked(packed).rings
    policies, regrets = rings["policies"], rings["regrets"] / REGRET_STEPS
    chosen = regrets[np.arange(len(regrets)), policies.argmax(axis=1)]
    assert chosen.mean() < 0.01 and regrets[policies == 1].max() > 0.5
