"""The torch side of `search.forward`, and moving a module and its optimiser to and from arrays."""

from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn

from zodiac_env.core.compiled.features import describe_actions
from zodiac_env.core.game import Game
from zodiac_env.core.signs import SIGNS
from zodiac_env.search import shapes
from zodiac_env.support.archive import Arrays
from zodiac_env.support.errors import OptionError, ZodiacError
from zodiac_env.training.sparse import sparse_linear

PADDING = 512  # torch prepares bfloat16 products anew for each shape, so rows come in blocks


class DivergedError(ZodiacError):
    """Training has ruined the network."""


class BySign(nn.Module):
    """For each sign, what is added to a layer where the seat has it. At first that is nothing."""

    def __init__(self, game: type[Game], layer: nn.Module) -> None:
        super().__init__()
        self.places = game.observation.own_sign
        for part in shapes.PARTS:
            shape = len(SIGNS), *layer.get_parameter(part).shape
            self.register_parameter(part, nn.Parameter(torch.zeros(shape)))

    def signs(self, observations: Tensor) -> Tensor:
        """12 where a seat observes none."""
        shown, signs = observations[:, self.places.start : self.places.stop].max(1)
        return signs.where(shown >= 1, len(SIGNS))

    def forward(self, layer: nn.Module, inputs: Tensor, signs: Tensor) -> Tensor:
        """Quicker if the signs are in order."""
        if (signs.diff() < 0).any():
            order = signs.argsort(stable=True)
            outputs = self(layer, inputs.index_select(0, order), signs[order])
            return outputs.index_select(0, order.argsort())
        weights, biases = (
            [*(layer.get_parameter(part) + self.get_parameter(part)), layer.get_parameter(part)]
            for part in shapes.PARTS
        )
        groups = inputs.split(signs.bincount(minlength=len(weights)).tolist())
        return torch.cat(list(map(nn.functional.linear, groups, weights, biases)))


class FlatNetwork(nn.Module):
    def __init__(self, game: type[Game], hidden: list[int], gated: bool) -> None:
        super().__init__()
        inputs = game.observation.size
        self.layers = nn.ModuleList(nn.Linear(*sizes) for sizes in pairwise([inputs, *hidden]))
        self.actions = nn.Linear(hidden[-1], game.actions)
        self.value = nn.Linear(hidden[-1], 1)
        self.gate = nn.Linear(inputs, hidden[0]) if gated else None
        self.by_sign: BySign | None = None

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        hidden, *gates = sparse_linear(observations, *filter(None, (self.layers[0], self.gate)))
        hidden, (second, *others) = hidden.relu_(), [*self.layers[1:], self.actions]
        hidden = hidden * gates[0] if gates else hidden
        if self.by_sign:
            outputs = self.by_sign(second, hidden, self.by_sign.signs(observations))
        else:
            outputs = second(hidden)
        for layer in others:
            outputs = layer(hidden := outputs.relu_())
        return outputs, self.value(hidden)


class PerActionNetwork(nn.Module):
    """The same weights score every legal action, beside a summary of the position."""

    def __init__(self, game: type[Game], hidden: list[int]) -> None:
        super().__init__()
        assert game.action_features is not None
        self.game, (_, context, features), width = game, game.action_features, hidden[0]
        self.summary, self.context = nn.Linear(context, 2 * width), nn.Linear(2 * width, width)
        self.layers = nn.ModuleList(nn.Linear(*sizes) for sizes in pairwise([features, *hidden]))
        self.actions = nn.Linear(hidden[-1], 1)
        self.critic, self.value = nn.Linear(context, 2 * width), nn.Linear(2 * width, 1)
        self.by_sign: BySign | None = None

    def start_gently(self) -> None:
        """Smaller first weights, since noisy play-outs are slow to undo what those say."""
        for layer in (self.summary, self.critic, *self.layers):
            layer.get_parameter("weight").data *= 0.4
        self.context.weight.data *= 0.035

    def forward(self, observations: Tensor) -> tuple[Tensor, Tensor]:
        described = describe_actions(self.game, observations.cpu().numpy())
        contexts, rows, places = (torch.as_tensor(a, device=observations.device) for a in described)
        spare = -len(rows) % PADDING
        owners = nn.functional.pad(places // self.game.actions, (0, spare))
        rows = nn.functional.pad(rows, (0, 0, 0, spare))
        signs = self.by_sign.signs(observations) if self.by_sign else None
        scores = self._scores(rows, self._summaries(contexts, signs).index_select(0, owners))
        logits = observations.new_zeros(len(contexts) * self.game.actions)
        logits[places] = scores[: len(places)].float()
        return logits.view(len(contexts), -1), self._values(contexts)

    def of_rows(
        self, contexts: Tensor, rows: Tensor, signs: Tensor | None
    ) -> tuple[Tensor, Tensor]:
        """For the same number of actions in each position, which are described already."""
        return self._scores(rows, self._summaries(contexts, signs)[:, None]), self._values(contexts)

    def _summaries(self, contexts: Tensor, signs: Tensor | None) -> Tensor:
        hidden = self.summary(contexts).relu_()
        return self.by_sign(self.context, hidden, signs) if self.by_sign else self.context(hidden)

    def _scores(self, rows: Tensor, summaries: Tensor) -> Tensor:
        hidden = (self.layers[0](rows) + summaries).relu_()
        for layer in self.layers[1:]:
            hidden = layer(hidden).relu()
        return self.actions(hidden)[..., 0]

    def _values(self, contexts: Tensor) -> Tensor:
        return self.value(self.critic(contexts).relu_())


def make_network(
    game: Game, hidden: list[int], gated: bool = False, by_sign: bool = False
) -> nn.Module:
    network: FlatNetwork | PerActionNetwork
    if game.action_features is not None:
        network = PerActionNetwork(type(game), hidden)
    else:
        network = FlatNetwork(type(game), hidden, gated)
    for layer in network.modules():
        if isinstance(layer, nn.Linear):
            gain = 0.01 if layer is network.actions else 0.3 if layer is network.value else 2**0.5
            nn.init.orthogonal_(layer.weight, gain)
            nn.init.zeros_(layer.bias)
    if isinstance(network, FlatNetwork) and network.gate:
        nn.init.ones_(network.gate.bias)  # open, so that it begins much as a plain layer
    if by_sign:
        own = shapes.signs_layer(bool(game.action_features), len(hidden))
        network.by_sign = BySign(type(game), network.get_submodule(own))
    return network


def usable_device(name: str) -> torch.device:
    """In this process. "auto" is the accelerator if there is one, and otherwise the CPU."""
    name = name.strip().lower()
    if name == "auto":
        return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    try:
        torch.zeros(1, device=name).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        reason = str(error).splitlines()[0]
        raise OptionError(f"torch cannot use device {name!r}: {reason}") from None
    return torch.device(name)


def _array(tensor: Tensor) -> np.ndarray:
    """A copy, of a type that an archive holds."""
    kind = torch.float32 if tensor.is_floating_point() else torch.int64
    return tensor.detach().to("cpu", kind, copy=True).numpy()


def weights_of(network: nn.Module) -> Arrays:
    return {name: _array(value) for name, value in network.state_dict().items()}


def load_weights(network: nn.Module, weights: Arrays) -> nn.Module:
    network.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
    return network


def misfit(network: nn.Module, weights: Arrays) -> str | None:
    """How these weights differ from the network's in their names or shapes."""
    wanted = {name: tuple(value.shape) for name, value in network.state_dict().items()}
    for name in wanted | weights:
        if name not in weights or name not in wanted:
            return f"{name} is {'missing' if name in wanted else 'not in the network'}"
        if weights[name].shape != wanted[name]:
            return f"{name} has shape {weights[name].shape}, not {wanted[name]}"
    return None


def moments_of(optimiser: torch.optim.Optimizer, network: nn.Module) -> Arrays:
    return {
        f"{name}/{moment}": _array(value)
        for name, parameter in network.named_parameters()
        for moment, value in optimiser.state.get(parameter, {}).items()
    }


def load_moments(optimiser: torch.optim.Optimizer, network: nn.Module, moments: Arrays) -> None:
    parameters = dict(network.named_parameters())
    for key, array in moments.items():
        name, _, moment = key.rpartition("/")
        if (parameter := parameters.get(name)) is not None:
            optimiser.state[parameter][moment] = torch.tensor(array, device=parameter.device)
