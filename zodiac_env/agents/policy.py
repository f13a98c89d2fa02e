"""Trained policies: their file, and playing them without torch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.special import softmax

from zodiac_env.agents.base import Agent
from zodiac_env.agents.network import Network
from zodiac_env.core.batch import Batch
from zodiac_env.core.chance import below
from zodiac_env.core.game import Game
from zodiac_env.core.signs import SIGNS
from zodiac_env.registry import GAMES, game_class
from zodiac_env.support.archive import Arrays, load_archive, save_archive
from zodiac_env.support.checks import shown
from zodiac_env.support.errors import OptionError, ParseError
from zodiac_env.support.files import PathLike, user_path

FORMAT_VERSION = 1
POLICIES_FOLDER = "policies"  # within a run


@dataclass(frozen=True)
class Policy:
    """A network for one game, and for one sign or (None) any."""

    game: str
    sign: str | None
    weights: Arrays  # float32
    notes: dict[str, Any]  # how it was made: config, steps, seed, trained_against, evaluation

    @cached_property
    def network(self) -> Network:
        return Network(self.weights, game_class(self.game))

    def save(self, path: PathLike) -> None:
        """Weights are stored in half precision."""
        version = game_class(self.game).version
        metadata = {"game": self.game, "env_version": version, "sign": self.sign, **self.notes}
        halved = {name: array.astype(np.float16) for name, array in self.weights.items()}
        save_archive(path, "policy", FORMAT_VERSION, metadata, halved)


def load_policy(path: PathLike) -> Policy:
    notes, arrays = load_archive(path, "policy", FORMAT_VERSION)
    del notes["format"], notes["format_version"]
    name, version, sign = (notes.pop(key, None) for key in ("game", "env_version", "sign"))
    if name not in list(GAMES) or sign not in (None, *SIGNS):
        raise ParseError(f"{path} is for an unknown game or sign: {shown(name)}, {shown(sign)}")
    game = game_class(name)
    if version != game.version:
        raise ParseError(f"{path} is for {name}_v{shown(version)}, not {name}_v{game.version}")
    weights = {key: array.astype(np.float32) for key, array in arrays.items()}
    policy = Policy(name, sign, weights, notes)
    try:
        with np.errstate(all="ignore"):
            logits, values = policy.network(np.ones((2, game.observation.size), np.float32))
        sound = logits.shape == (2, game.actions) and values.shape == (2,)
    except (KeyError, ValueError, IndexError):
        sound = False
    if not sound or not all(np.isfinite(array).all() for array in weights.values()):
        raise ParseError(f"{path} is damaged: its weights are not a network for {name}")
    met = notes.get("trained_against", [])
    if not isinstance(met, list) or not all(isinstance(opponent, str) for opponent in met):
        raise ParseError(f"{path} is damaged: trained_against is not a list of names")
    return policy


class PolicyAgent(Agent):
    """Plays each seat with the policy for its game and sign: its best action, or a sampled one.

    A sign without a policy of its own gets the policy for any sign or, failing that, the first.
    """

    def __init__(
        self, name: str, policies: Sequence[Policy], seed: int | None = 0, sample: bool = False
    ) -> None:
        super().__init__(name, seed)
        self.policies, self.sample = list(policies), sample

    @property
    def trained_against(self) -> list[str]:
        names = (
            name for policy in self.policies for name in policy.notes.get("trained_against", [])
        )
        return list(dict.fromkeys(names))

    def _policies_for(self, game: Game) -> list[Policy]:
        policies = [policy for policy in self.policies if policy.game == game.name]
        if not policies:
            raise OptionError(f"{self.name} plays {self.policies[0].game}, not {game.name}")
        return policies

    def check(self, game: Game) -> None:
        self._policies_for(game)

    def signs(self, game: Game) -> tuple[str, ...]:
        own = {policy.sign for policy in self._policies_for(game)}
        return tuple(sign for sign in SIGNS if sign in own or None in own)

    def _by_policy(self, batch: Batch, rows: np.ndarray) -> Iterator[tuple[Policy, Any]]:
        policies = self._policies_for(batch.game)
        if len(policies) == 1:
            yield policies[0], slice(None)
            return
        owners = [policy.sign for policy in policies]
        fallback = owners.index(None) if None in owners else 0
        by_sign = np.array([owners.index(s) if s in owners else fallback for s in (*SIGNS, None)])
        chosen = by_sign[batch.raw["signs"][rows, batch.live.seat[rows]]]
        for index in np.unique(chosen):
            yield policies[index], chosen == index

    def _masked_logits(self, batch: Batch, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        game, games = batch.game, batch if len(rows) == len(batch) else batch.take(rows)
        observations = game.observation.floats(games.observe())
        logits = np.empty((len(rows), game.actions), np.float32)
        values = np.empty(len(rows), np.float32)
        for policy, own in self._by_policy(batch, rows):
            logits[own], values[own] = policy.network(observations[own])
        # fmax drops NaN, so that even a network that overflows picks a legal action.
        return np.where(games.action_mask(), np.fmax(logits, -1e30), -2e30), values

    def choose(self, batch: Batch, rows: np.ndarray, keys: np.ndarray) -> np.ndarray:
        logits, _ = self._masked_logits(batch, rows)
        if not self.sample:
            return logits.argmax(axis=1)
        games, actions = (logits > -2e30).nonzero()
        # Adding Gumbel noise and taking the best samples from the softmax.
        uniform = (below(keys[games], actions, 2**24) + 0.5) / 2**24
        logits[games, actions] -= np.log(-np.log(uniform))
        return logits.argmax(axis=1)

    def judge(self, batch: Batch) -> tuple[np.ndarray, np.ndarray]:
        logits, values = self._masked_logits(batch, np.arange(len(batch)))
        return softmax(logits, axis=1) * ~batch.done[:, None], values.clip(-1, 1)


def load_policy_agent(path: PathLike, seed: int | None = 0) -> PolicyAgent:
    """From a policy file, a run's folder, or any folder of policy files."""
    place = user_path(path)
    files = [place]
    if place.is_dir():
        folder = place / POLICIES_FOLDER if (place / "config.toml").exists() else place
        files = sorted(folder.glob("*.npz"))
        if not files:
            raise ParseError(f"there is no policy file in {folder}")
    return PolicyAgent(str(path), [load_policy(file) for file in files], seed)
