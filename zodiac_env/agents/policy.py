"""Trained policies: their file, and playing them without torch."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from zodiac_env.agents.base import Agent
from zodiac_env.agents.identity import OPAQUE, Marks, digest, lineage_of, recorded_marks
from zodiac_env.agents.network import Network
from zodiac_env.agents.networked import judgement, masked
from zodiac_env.core.batch import Batch
from zodiac_env.core.chance import below
from zodiac_env.core.game import Game
from zodiac_env.core.signs import SIGNS
from zodiac_env.registry import GAMES, game_class
from zodiac_env.support.archive import Arrays, load_archive, save_archive
from zodiac_env.support.checks import shown
from zodiac_env.support.errors import OptionError, ParseError
from zodiac_env.support.files import PathLike

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Policy:
    """A network for one game, and for one sign or (None) any."""

    game: str
    sign: str | None
    weights: Arrays  # float32
    notes: dict[str, Any]  # how it was made: config, steps, seed, trained_against, evaluation

    @property
    def search_trained(self) -> bool:
        """If so, our own network's value goes through tanh."""
        return self.notes.get("method") == "search"

    @cached_property
    def network(self) -> Network:
        return Network(self.weights, game_class(self.game), self.search_trained)

    @property
    def marks(self) -> Marks:
        """One from another framework may be any of ours in disguise."""
        kin = lineage_of(self.notes) if "steps" in self.notes else [OPAQUE]
        return [digest(array.astype(np.float16) for array in self.weights.values()), *kin]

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


def indices_by_sign(policies: Sequence[Policy]) -> np.ndarray:
    """Which policy plays each sign, and last a seat without one."""
    owners = [policy.sign for policy in policies]
    fallback = owners.index(None) if None in owners else 0
    return np.array([owners.index(s) if s in owners else fallback for s in (*SIGNS, None)])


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

    def marks(self, game: Game) -> Marks:
        own = [policy.marks for policy in self.policies_for(game)]
        whole = digest(marks[0].encode() for marks in own)
        return list(dict.fromkeys([whole, *(mark for marks in own for mark in marks)]))

    def opponents_met(self, game: Game) -> list[Marks | str] | None:
        notes = [policy.notes for policy in self.policies_for(game)]
        if not all("trained_against" in each for each in notes):
            return None
        met = [recorded_marks(n, name) or name for n in notes for name in n["trained_against"]]
        # Without opponents or a past, the first release played `random` and did not say so.
        return met + [["unsure", "random:0"] for each in notes if "met" not in each]

    def policies_for(self, game: Game) -> list[Policy]:
        policies = [policy for policy in self.policies if policy.game == game.name]
        if not policies:
            raise OptionError(f"{self.name} plays {self.policies[0].game}, not {game.name}")
        return policies

    def check(self, game: Game) -> None:
        self.policies_for(game)

    def signs(self, game: Game) -> tuple[str, ...]:
        own = {policy.sign for policy in self.policies_for(game)}
        return tuple(sign for sign in SIGNS if sign in own or None in own)

    def _by_policy(self, batch: Batch, rows: np.ndarray) -> Iterator[tuple[Policy, Any]]:
        policies = self.policies_for(batch.game)
        if len(policies) == 1:
            yield policies[0], slice(None)
            return
        chosen = indices_by_sign(policies)[batch.raw["signs"][rows, batch.live.seat[rows]]]
        for index in np.unique(chosen):
            yield policies[index], chosen == index

    def _masked_logits(self, batch: Batch, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        game, games = batch.game, batch if len(rows) == len(batch) else batch.take(rows)
        observations = game.observation.floats(games.observe())
        logits = np.empty((len(rows), game.actions), np.float32)
        values = np.empty(len(rows), np.float32)
        for policy, own in self._by_policy(batch, rows):
            logits[own], values[own] = policy.network(observations[own])
        return masked(logits, games.action_mask()), values

    def choose(self, batch: Batch, rows: np.ndarray, keys: np.ndarray) -> np.ndarray:
        logits, _ = self._masked_logits(batch, rows)
        if not self.sample:
            return logits.argmax(axis=1)
        games, actions = (logits > -2e30).nonzero()
        # Adding Gumbel noise and taking the best samples from the softmax.
        uniform = (below(keys[games], actions, 2**24) + 0.5) / 2**24
        logits[games, actions] -= np.log(-np.log(uniform))
        return logits.argmax(axis=1)

    def predict(self, batch: Batch) -> tuple[np.ndarray, np.ndarray]:
        return judgement(batch, *self._masked_logits(batch, np.arange(len(batch))))
