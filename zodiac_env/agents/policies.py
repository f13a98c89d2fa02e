"""Policies as one network, in which each seat gets the policy for its game and sign."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from zodiac_env.agents.policy import Policy
from zodiac_env.core.batch import Batch
from zodiac_env.core.game import Game
from zodiac_env.core.signs import SIGNS
from zodiac_env.search.forward import Compiled
from zodiac_env.search.network import Network
from zodiac_env.support.errors import OptionError
from zodiac_env.support.identity import Identity, digest, merged

CHAMPION = "champion:0"  # whose weights may change with a release


class Policies(Network):
    """A lone policy plays any sign that it is given. Several play only their own signs."""

    def __init__(self, name: str, policies: Sequence[Policy]) -> None:
        self._restore({"name": name, "policies": list(policies)})

    def _data(self) -> dict[str, Any]:
        return {"name": self.name, "policies": self.policies}

    def _restore(self, data: dict[str, Any]) -> None:
        self.name, self.policies = data["name"], data["policies"]
        self._compiled: dict[type[Game], Compiled] = {}

    def of(self, game: Game) -> list[Policy]:
        for name in game.plays_as():
            if policies := [policy for policy in self.policies if policy.game == name]:
                return policies
        own = dict.fromkeys(policy.game for policy in self.policies)
        is_heir = any(vars(parent).get("name") in own for parent in type(game).__mro__)
        why = ", whose observation, actions or version differ" * is_heir
        raise OptionError(f"{self.name} plays {' and '.join(own)}, not {game.name}{why}")

    def by_sign(self, game: Game) -> np.ndarray:
        """Indices into `of(game)` for each sign, and last for a seat without one.

        A search must guess at its rivals' signs too, and takes the first policy for those it lacks.
        """
        owners = [policy.sign for policy in self.of(game)]
        fallback = owners.index(None) if None in owners else 0
        return np.array([owners.index(s) if s in owners else fallback for s in (*SIGNS, None)])

    def _distinct(self, game: Game) -> tuple[list[Policy], np.ndarray]:
        """`of` and `by_sign`, but with one policy for a league's, which share all their weights."""
        policies, by_sign = self.of(game), self.by_sign(game)
        if len(policies) > 1 and len({policy.identity[0] for policy in policies}) == 1:
            return [policies[by_sign[-1]]], 0 * by_sign
        return policies, by_sign

    def __call__(self, batch: Batch) -> tuple[np.ndarray, np.ndarray]:
        game, policies = batch.game, self.of(batch.game)
        if compiled := self.compiled(game):
            return compiled(batch)
        logits = np.empty((len(batch), game.actions), np.float32)
        values, chosen = np.empty(len(batch), np.float32), self.by_sign(game)[_on_turn(batch)]
        for index in np.unique(chosen):
            rows = np.flatnonzero(chosen == index)
            logits[rows], values[rows] = policies[index].forward(batch.take(rows))
        return logits, values

    def compiled(self, game: Game) -> Compiled | None:
        policies = self.of(game)
        if any(type(policy) is not Policy for policy in policies):
            return None
        if type(game) not in self._compiled:
            policies, by_sign = self._distinct(game)
            weights, squashed = [p.weights for p in policies], [p.squashed for p in policies]
            self._compiled[type(game)] = Compiled(type(game), weights, squashed, by_sign)
        return self._compiled[type(game)]

    def travels(self) -> bool:
        return True

    def check(self, game: Game) -> None:
        self.of(game)

    def check_seats(self, batch: Batch) -> None:
        owners = {policy.sign for policy in self.of(batch.game)}
        if len(owners) > 1 and None not in owners:
            for index in np.unique(_on_turn(batch)[~batch.done]):
                if (sign := (*SIGNS, "a seat without a sign")[index]) not in owners:
                    own = ", ".join(self.signs(batch.game))
                    raise OptionError(f"{self.name} has policies for {own}, and none for {sign}")

    def signs(self, game: Game) -> tuple[str, ...]:
        own = {policy.sign for policy in self.of(game)}
        return tuple(sign for sign in SIGNS if sign in own or None in own)

    def identity(self, game: Game) -> Identity:
        own = [policy.identity for policy in self.of(game)]
        whole = digest(each[0].encode() for each in own)
        return list(dict.fromkeys([whole, *(part for each in own for part in each)]))

    def opponents_met(self, game: Game) -> list[Identity] | None:
        records = [policy.notes.get("met") for policy in self.of(game)]
        return None if None in records else [one for met in records for one in (met or {}).values()]

    def label(self, game: Game) -> dict[str, str]:
        return {"weights": self.of(game)[0].identity[0][:8]} if self.name == CHAMPION else {}

    def search_settings(self, game: Game) -> dict[str, Any]:
        compiled = self.compiled(game)
        root = {"root": "lookahead"} if compiled and compiled.oracle else {}
        return root | self.of(game)[0].notes.get("search", {})

    def onnx(self, game: Game, signs: tuple[str, ...]) -> tuple[Any, dict[str, Any]]:
        from zodiac_env.agents.onnx.graphs import by_own_sign, model_of

        distinct, places = self._distinct(game)
        by_sign = places.tolist()
        if len(signs) == 1:
            by_sign = [by_sign[SIGNS.index(signs[0])]]
        used = sorted(set(by_sign))
        policies = [distinct[index] for index in used]
        models = [model_of(policy, game, signs) for policy in policies]
        notes: dict[str, Any] = {"search": self.search_settings(game)}
        if len(used) == 1:
            return models[0], {k: v for k, v in policies[0].notes.items() if k != "signs"} | notes
        notes["lineage"] = self.identity(game)
        if self.opponents_met(game) is not None:
            notes["met"] = merged(*(policy.notes["met"] for policy in policies))
        return by_own_sign(models, [used.index(index) for index in by_sign], game), notes


def _on_turn(batch: Batch) -> np.ndarray:
    """Each game's sign, as an index into `by_sign`."""
    return batch.raw["signs"][np.arange(len(batch)), batch.live.seat]
