"""An agent's network in the form that a search runs: compiled, or else called from Python."""

import functools

import numpy as np

from zodiac_env.agents.base import Agent
from zodiac_env.agents.policy import Policy, PolicyAgent, indices_by_sign
from zodiac_env.core.batch import Batch
from zodiac_env.core.game import Game
from zodiac_env.search.guided import Judge
from zodiac_env.search.network import Networks, pack_networks, with_room
from zodiac_env.search.oracle import pack_oracle
from zodiac_env.search.playouts import Players, has_players, make_players
from zodiac_env.support.errors import OptionError

LEAST_PROBABILITY = 1e-30


class Guide:
    """It packs the weights once. Each call gets room of its own, so threads may share it."""

    def __init__(self, agent: Agent, game: Game) -> None:
        self._agent, self._packed, self._oracle = agent, None, None
        is_plain = isinstance(agent, PolicyAgent) and type(agent).predict is PolicyAgent.predict
        policies = agent.policies_for(game) if is_plain else []  # type: ignore[attr-defined]
        self.search_trained = bool(policies) and all(one.search_trained for one in policies)
        if policies and all(type(policy) is Policy for policy in policies):
            weights, squashed = zip(*((p.weights, p.search_trained) for p in policies), strict=True)
            self._packed = pack_networks(type(game), weights, squashed, indices_by_sign(policies))
            general = weights[indices_by_sign(policies)[-1]]
            if has_players(game, general):
                self._oracle = general, pack_oracle(general)

    def for_tree(self, game: Game) -> Networks | Judge:
        if self._packed is None:
            return functools.partial(self.judge, game)
        return with_room(type(game), *self._packed)

    def players(self, game: Game, choices: int, td_lambda: float) -> Players | None:
        """For play-outs, if the policy has an oracle and an understudy."""
        return self._oracle and make_players(game, *self._oracle, choices, td_lambda)

    def judge(self, game: Game, states: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Logits and values, by the agent's own `judge`."""
        judged = self._agent.predict(Batch(game, states, "numba", 1))
        shapes = [np.shape(part) for part in judged or ()]
        if not judged or shapes != [(len(states), game.actions), (len(states),)]:
            raise OptionError(f"{self._agent.name} must judge with (n, actions) and (n,) arrays")
        with np.errstate(all="ignore"):
            logits = np.log(np.fmax(judged[0], LEAST_PROBABILITY)).astype(np.float32, order="C")
            return logits, np.nan_to_num(judged[1]).clip(-1, 1).astype(np.float32)
