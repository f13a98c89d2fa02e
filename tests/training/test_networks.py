import copy

import numpy as np
import pytest
import torch

import zodiac_env
from zodiac_env.agents.policy import Policy
from zodiac_env.training.networks import load_moments, make_network, moments_of
from zodiac_env.training.optimisers import Soap
from zodiac_env.training.ppo.policy import LeanPolicy
from zodiac_env.training.sparse import sparse_linear


@pytest.mark.slow
@pytest.mark.parametrize("shape", [{}, {"gated": True}, {"gated": True, "by_sign": True}])
@pytest.mark.parametrize("game", ["clash", "astrocards"])
def test_the_compiled_network_computes_what_torch_does(game, shape):
    batch = zodiac_env.make_batch(game, 16, seed=0, signs=("leo", "virgo"))
    for _ in range(20):
        batch.step(batch.random_actions())
    observations = batch.game.observation.floats(batch.observe())
    torch.manual_seed(0)
    network = make_network(batch.game, [24, 16], **shape)
    for parameter in network.parameters():
        parameter.data += 0.1 * torch.randn_like(parameter)
    weights = {name: value.numpy() for name, value in network.half().float().state_dict().items()}
    (logits, values), legal = Policy(game, None, weights, {}).forward(batch), batch.action_mask()
    expected_logits, expected_values = network(torch.tensor(observations))
    near = 1e-3 if "by_sign" in shape else 1e-4  # a sign's sum is rounded to half precision
    np.testing.assert_allclose(logits[legal], expected_logits.detach()[legal], atol=near)
    np.testing.assert_allclose(values, expected_values.detach()[:, 0].clamp(-1, 1), atol=near)


def policy_with_logits(logits):
    env = zodiac_env.make_sb3_env("clash", 1)
    network = make_network(env.seats.game, [4])
    network.actions.bias.data = torch.tensor(logits, dtype=torch.float32)
    return LeanPolicy(env.observation_space, env.action_space, lambda _: 0.0, network=network)


def test_extreme_logits_with_one_legal_action_do_not_raise():
    policy = policy_with_logits(np.linspace(-1e6, 1e6, 304))
    observations, masks = torch.zeros(304, 496), np.eye(304, dtype=bool)
    actions, _, _ = policy(observations, action_masks=masks)
    _, log_probabilities, entropy = policy.evaluate_actions(observations, actions, masks)
    assert actions.tolist() == list(range(304))
    assert not log_probabilities.any() and not entropy.any()


def test_sampling_follows_the_masked_softmax():
    torch.manual_seed(0)
    policy = policy_with_logits(np.log(np.arange(304) + 1.0))
    masks = np.zeros((8000, 304), bool)
    masks[:, [0, 2]] = True
    counts = np.bincount(policy(torch.zeros(8000, 496), action_masks=masks)[0])
    np.testing.assert_allclose(counts / 8000, [0.25, 0, 0.75], atol=0.02)


def test_the_sparse_layer_has_the_gradients_of_a_dense_one():
    torch.manual_seed(0)
    layer, inputs = torch.nn.Linear(30, 69), torch.randn(9, 30) * (torch.rand(9, 30) < 0.2)
    found = []
    for outputs in (layer(inputs), *sparse_linear(inputs, layer)):
        found.append([outputs, *torch.autograd.grad(outputs.square().sum(), [*layer.parameters()])])
    torch.testing.assert_close(*found)


def fitted(layer, optimiser, updates):
    """To a line through inputs that are nearly all alike. Returns the error that is left."""
    draws = torch.Generator().manual_seed(0)
    inputs = torch.randn(256, 1, generator=draws) + 0.03 * torch.randn(256, 8, generator=draws)
    targets = inputs[:, :1] - inputs[:, 1:2]
    optimiser.param_groups[0]["lr"] = 0.02
    for _ in range(updates):
        optimiser.zero_grad()
        error = (layer(inputs) - targets).square().mean()
        error.backward()
        optimiser.step()
    return error.item()


def test_soap_fits_alike_inputs_sooner_than_adam():
    errors = []
    for kind in (Soap, torch.optim.AdamW):
        torch.manual_seed(0)
        layer = torch.nn.Linear(8, 1)
        errors.append(
            fitted(layer, kind(layer.parameters(), betas=(0.9, 0.99), weight_decay=0), 150)
        )
    assert errors[0] < errors[1] / 3


def soap_steps(gradients):
    weight = torch.nn.Parameter(torch.zeros(gradients[0].shape, dtype=torch.float64))
    optimiser, steps = Soap([weight], (0.9, 0.99), 0), []
    optimiser.param_groups[0]["lr"] = 1
    for gradient in gradients:
        weight.data, weight.grad = 0 * weight.data, torch.tensor(gradient)
        optimiser.step()
        steps.append(-weight.detach().numpy().copy())
    return steps


def test_soap_takes_the_steps_of_the_papers_algorithm():
    first, *gradients = np.random.default_rng(0).normal(size=(21, 4, 4))
    left, right = (np.linalg.eigh(side)[1] for side in (first @ first.T, first.T @ first))
    expected, mean, squares = [0 * first], 0, 0
    for step, gradient in enumerate(gradients, 1):
        mean = 0.9 * mean + 0.1 * gradient
        squares = 0.99 * squares + 0.01 * (left.T @ gradient @ right) ** 2
        adam = left.T @ mean @ right / (1 - 0.9**step) / np.sqrt(squares / (1 - 0.99**step))
        expected.append(left @ adam @ right.T)
    np.testing.assert_allclose(soap_steps([first, *gradients]), expected, atol=1e-4)


def test_soaps_steps_stay_as_small_as_adams_when_its_axes_turn():
    rng = np.random.default_rng(0)
    thin = [rng.normal(size=(64, 2)) @ rng.normal(size=(2, 48)) for _ in range(70)]
    assert max(np.sqrt(np.mean(step**2)) for step in soap_steps(thin)) < 1.01


def test_soap_finds_axes_when_most_inputs_were_never_seen():
    rng = np.random.default_rng(0)
    seen = [rng.normal(size=(320, 2)) @ (rng.random((2, 496)) < 0.04) for _ in range(2)]
    assert np.isfinite(soap_steps(seen)).all() and not np.any(soap_steps([0 * seen[0]] * 2))


def test_soap_goes_on_from_its_stored_moments():
    layer = torch.nn.Linear(8, 1)
    optimiser = Soap(layer.parameters(), (0.9, 0.99), 0.1)
    fitted(layer, optimiser, 7)
    twin = copy.deepcopy(layer)
    resumed = Soap(twin.parameters(), (0.9, 0.99), 0.1)
    load_moments(resumed, twin, moments_of(optimiser, layer))
    assert fitted(layer, optimiser, 20) == fitted(twin, resumed, 20)
