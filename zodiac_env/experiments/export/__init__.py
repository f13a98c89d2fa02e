"""Writes an agent's network as an ONNX file, which runs with nothing of this package."""

from typing import Any, NamedTuple

import numpy as np

from zodiac_env.agents.base import Agent
from zodiac_env.agents.guided import GuidedAgent
from zodiac_env.agents.loading import load_agent
from zodiac_env.agents.modules import NetworkFunctionAgent
from zodiac_env.agents.onnx.policy import OnnxPolicy
from zodiac_env.agents.policy import Policy, PolicyAgent, indices_by_sign
from zodiac_env.agents.sb3 import ModelAgent, ZipAgent
from zodiac_env.core.batch import Batch
from zodiac_env.core.game import Game
from zodiac_env.core.signs import SIGNS, sign_name
from zodiac_env.experiments.export.graphs import by_own_sign, dense_model
from zodiac_env.registry import make_game
from zodiac_env.support.checks import flag
from zodiac_env.support.errors import OptionError
from zodiac_env.support.files import PathLike, check_unused

CHECKED_GAMES, CHECKED_STEPS, TOLERANCE = 96, 6, 1e-2


class Export(NamedTuple):
    network: str  # the name of the agent that the file plays as
    signs: tuple[str, ...]
    search_left_out: bool


def export_onnx(
    game: str, agent: Any, out: PathLike, *, sign: str | None = None, overwrite: bool = False
) -> Export:
    """Write a graph from `observations` to `logits` and `values`, checked against the agent.

    Args:
        game: Such as "clash". One file serves all of a game's variants.
        agent: Anything with a network that `load_agent` takes. Of a search, its guide is written.
        out: The `.onnx` file.
        sign: Write only the network that plays this sign. Otherwise the graph holds them all.
        overwrite: Replace the file if it exists.
    """
    made, loaded = make_game(game, {}), load_agent(agent)
    if not str(out).lower().endswith(".onnx"):
        raise OptionError(f"{out} must end in .onnx, by which load_agent knows the format")
    check_unused(out, flag("overwrite", overwrite))
    source = loaded.guide if isinstance(loaded, GuidedAgent) else loaded
    source.check(made)
    signs = source.signs(made) if sign is None else (sign_name(sign),)
    if not set(signs) <= set(source.signs(made)):
        raise OptionError(f"{source.name} plays {', '.join(source.signs(made))}, not {signs[0]}")

    model, notes = _model_of(source, made, signs)
    if 1 < len(signs) < len(SIGNS):
        notes["signs"] = list(signs)
    policy = OnnxPolicy.of(model, made.name, signs[0] if len(signs) == 1 else None, notes)
    _check_plays_alike(source, PolicyAgent(source.name, [policy]), made, signs)
    policy.save(out)
    return Export(source.name, signs, source is not loaded)


def _model_of(agent: Agent, game: Game, signs: tuple[str, ...]) -> tuple[Any, dict[str, Any]]:
    """The graph, and the notes to keep with it."""
    if isinstance(agent, ModelAgent | ZipAgent):
        from zodiac_env.experiments.export.sb3 import traced_model

        return traced_model(agent, game), {}
    if isinstance(agent, NetworkFunctionAgent) and agent.module is not None:
        from zodiac_env.agents.onnx.tracing import traced_policy

        return traced_policy(agent.module, game.name, None, {}).model(), {}
    if not isinstance(agent, PolicyAgent):
        raise OptionError(
            f"{agent.name} has no network to export: give a trained agent, such as pretrained, "
            "a run, a policy file, a torch module or an SB3 model"
        )
    policies = agent.policies_for(game)
    by_sign = indices_by_sign(policies).tolist()
    if len(signs) == 1:
        by_sign = [by_sign[SIGNS.index(signs[0])]]
    used = sorted(set(by_sign))
    models = [_policy_model(agent.name, policies[index], game) for index in used]
    if len(used) == 1:
        return models[0], {k: v for k, v in policies[used[0]].notes.items() if k != "signs"}
    model = by_own_sign(models, [used.index(index) for index in by_sign], game)
    return model, {"trained_against": PolicyAgent(agent.name, policies).trained_against}


def _policy_model(name: str, policy: Policy, game: Game) -> Any:
    if isinstance(policy, OnnxPolicy):
        return policy.model()
    if game.action_features is not None:
        raise OptionError(
            f"{name} cannot be exported: its {game.title} network needs this package's compiled "
            "features of each action, which ONNX lacks. Train with network= for one that can be"
        )
    return dense_model(policy.weights, squashed=policy.search_trained)


def _check_plays_alike(source: Agent, copy: Agent, game: Game, signs: tuple[str, ...]) -> None:
    batch = Batch.create(game, CHECKED_GAMES, 0, "numpy")
    drawn = np.resize([SIGNS.index(sign) for sign in signs], CHECKED_GAMES)[:, None]
    if game.needs_signs or len(signs) < len(SIGNS):
        tables = (drawn + np.arange(game.players)) % len(SIGNS)
        batch.reset_from(np.ones(CHECKED_GAMES, bool), 0, None, tables)
    for _ in range(CHECKED_STEPS):
        own = batch.signs[np.arange(CHECKED_GAMES), batch.seat]
        rows = ~batch.done & (np.isin(own, drawn) | (len(signs) == len(SIGNS)))
        for ours, theirs in zip(
            copy.predict(batch) or (), source.predict(batch) or (), strict=True
        ):
            if not np.allclose(ours[rows], theirs[rows], atol=TOLERANCE):
                raise OptionError(f"as ONNX, {source.name} would play other moves than it does")
        batch.step(batch.random_actions())
