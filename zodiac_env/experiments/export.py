"""Writes an agent's network as an ONNX file, which runs with nothing of this package."""

from typing import Any, NamedTuple

import numpy as np

from zodiac_env.agents.loading import load_agent
from zodiac_env.agents.networked import NetworkAgent
from zodiac_env.agents.onnx.policy import OnnxPolicy
from zodiac_env.agents.policies import Policies
from zodiac_env.agents.searching import SearchAgent
from zodiac_env.core.batch import Batch
from zodiac_env.core.game import Game
from zodiac_env.core.signs import SIGNS, sign_name
from zodiac_env.registry import make_game
from zodiac_env.search.network import Network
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
        agent: Anything with a network that `load_agent` takes. Of a search, the network is written.
        out: The `.onnx` file.
        sign: Write only the network that plays this sign. Otherwise the graph holds them all.
        overwrite: Replace the file if it exists.
    """
    made, loaded = make_game(game, {}), load_agent(agent)
    if not str(out).lower().endswith(".onnx"):
        raise OptionError(f"{out} must end in .onnx, by which load_agent knows the format")
    check_unused(out, flag("overwrite", overwrite))
    if not isinstance(loaded, NetworkAgent):
        raise OptionError(
            f"{loaded.name} has no network to export: give a trained agent, such as pretrained, "
            "a run, a policy file, a torch module or an SB3 model"
        )
    source = loaded.network
    source.check(made)
    signs = source.signs(made) if sign is None else (sign_name(sign),)
    if not set(signs) <= set(source.signs(made)):
        raise OptionError(f"{source.name} plays {', '.join(source.signs(made))}, not {signs[0]}")

    model, notes = source.onnx(made, signs)
    if 1 < len(signs) < len(SIGNS):
        notes["signs"] = list(signs)
    policy = OnnxPolicy.of(model, made.name, signs[0] if len(signs) == 1 else None, notes)
    _check_plays_alike(source, Policies(source.name, [policy]), made, signs)
    policy.save(out)
    return Export(source.name, signs, isinstance(loaded, SearchAgent))


def _check_plays_alike(source: Network, copy: Network, game: Game, signs: tuple[str, ...]) -> None:
    batch = Batch.create(game, CHECKED_GAMES, 0, "numpy")
    drawn = np.resize([SIGNS.index(sign) for sign in signs], CHECKED_GAMES)[:, None]
    if game.needs_signs or len(signs) < len(SIGNS):
        tables = (drawn + np.arange(game.players)) % len(SIGNS)
        batch.reset_from(np.ones(CHECKED_GAMES, bool), 0, None, tables)
    for _ in range(CHECKED_STEPS):
        own = batch.signs[np.arange(CHECKED_GAMES), batch.seat]
        rows = np.flatnonzero(~batch.done & (np.isin(own, drawn) | (len(signs) == len(SIGNS))))
        if len(rows):
            ours, theirs = (NetworkAgent(n).predict(batch.take(rows)) for n in (copy, source))
            if not all(
                np.allclose(*pair, atol=TOLERANCE) for pair in zip(ours, theirs, strict=True)
            ):
                raise OptionError(f"as ONNX, {source.name} would play other moves than it does")
        batch.step(batch.random_actions())
