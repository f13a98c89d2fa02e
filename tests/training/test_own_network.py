import pytest
import torch
from torch import nn

from tests.training.small import checkpoint, run
from zodiac_env import ZodiacError, evaluate, load_agent, make_batch
from zodiac_env.training import load_history, resume

pytestmark = pytest.mark.slow


class Net(nn.Module):
    def __init__(self, observation_size, actions):
        super().__init__()
        self.heads = nn.Linear(observation_size, actions + 1)

    def forward(self, observations):
        outputs = self.heads(observations)
        return outputs[:, :-1], outputs[:, -1].tanh()


class Normalised(Net):
    def __init__(self, observation_size, actions):
        super().__init__(observation_size, actions)
        self.norm = nn.BatchNorm1d(observation_size)

    def forward(self, observations):
        return super().forward(self.norm(observations))


class NoValues(Net):
    def forward(self, observations):
        return super().forward(observations)[0]


@pytest.mark.parametrize(
    ("game", "method"), [("clash", "ppo"), ("clash", "search"), ("astrocards", "search")]
)
def test_a_users_network_trains_resumes_and_plays_as_onnx(tmp_path, game, method):
    run(tmp_path, game=game, method=method, network=Net, steps=256, probes=["random"])
    with pytest.raises(ZodiacError, match="give `network`"):
        resume(tmp_path)
    assert resume(tmp_path, quiet=True, steps=512, network=Net) == {"any": 512}
    assert load_history(tmp_path)[-1]["score/random"] is not None

    batch = make_batch(game, 8, seed=0)
    module, arrays = Net(batch.game.observation.size, batch.game.actions), checkpoint(tmp_path)[1]
    weights = {name: torch.tensor(arrays[f"any/weights/{name}"]) for name in module.state_dict()}
    module.load_state_dict(weights)
    stored = load_agent(tmp_path / "policies" / "any.onnx")
    assert (stored.act_batch(batch) == load_agent(module).act_batch(batch)).all()


@pytest.mark.parametrize("method", ["ppo", "search"])
def test_a_network_with_batch_norm_trains_and_learns_its_statistics(tmp_path, method):
    assert run(tmp_path, method=method, network=Normalised, steps=256) == {"any": 256}
    assert checkpoint(tmp_path)[1]["any/weights/norm.running_mean"].any()


def test_a_module_is_an_opponent_and_a_searchs_network(tmp_path):
    torch.manual_seed(0)
    module = Net(496, 304)
    run(tmp_path, opponents=[module], steps=256)
    assert evaluate("clash", tmp_path, module, 2).matches[0].trained_against is True
    assert evaluate("clash", load_agent(module, simulations=32), "random", 20).score > 0.7


@pytest.mark.parametrize(
    ("network", "message"),
    [
        (NoValues, r"must return \(logits, values\)"),
        (Net(4, 4), "must be a class"),
        ("net", "like"),
    ],
)
def test_a_network_that_does_not_fit_is_refused_at_once(tmp_path, network, message):
    with pytest.raises(ZodiacError, match=message):
        run(tmp_path / "run", network=network)
    assert not (tmp_path / "run").exists()
