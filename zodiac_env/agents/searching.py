"""`AGENT+mcts:N`: an agent that searches with its network."""

from typing import Any

import numpy as np

from zodiac_env.agents.analysis import Opinion, blank_appraisals
from zodiac_env.agents.networked import NetworkAgent
from zodiac_env.core.batch import Batch
from zodiac_env.core.game import Game
from zodiac_env.search import tree
from zodiac_env.search.lookahead import look_ahead
from zodiac_env.search.mcts import tree_search
from zodiac_env.search.network import Network
from zodiac_env.search.search import drawn_actions, search
from zodiac_env.search.settings import Settings
from zodiac_env.search.simulation import Found
from zodiac_env.support.errors import OptionError
from zodiac_env.support.identity import OPAQUE, Identity

LONGEST_LINE = 12
LOOKAHEAD_SETTINGS = {"simulations", "temperature", "root"}


class SearchAgent(NetworkAgent):
    """Its settings are those `given`, then those that the network carries, then the defaults."""

    def __init__(self, network: Network, given: dict[str, Any], seed: int | None = 0) -> None:
        super().__init__(network, seed)
        self.given = given
        self.deals: int | None = None  # if set, a look-ahead takes these for its `simulations`

    def settings(self, game: Game) -> Settings:
        chosen = self.network.search_settings(game) | self.given
        if chosen.get("root") == "lookahead":
            for key in sorted(self.given.keys() - LOOKAHEAD_SETTINGS):
                raise OptionError(
                    f"{self.network.name} looks ahead in sampled deals, which has no {key}: "
                    "for a tree search, also give root=puct"
                )
            chosen["simulations"] = self.deals or chosen["simulations"]
        return Settings(**chosen)

    def settings_in_use(self, game: Game) -> dict[str, Any]:
        own = vars(self.settings(game))
        return {
            k: v for k, v in own.items() if own["root"] != "lookahead" or k in LOOKAHEAD_SETTINGS
        }

    def check(self, game: Game) -> None:
        super().check(game)
        self.settings(game)

    def identity(self, game: Game) -> Identity:
        own = super().identity(game)
        return own if own[0] == OPAQUE else [f"{own[0]}+{self.settings(game).simulations}", *own]

    def search(self, batch: Batch) -> Found:
        """For every game at once. `actions` are what `act_batch` would have played."""
        if not isinstance(batch, Batch):
            raise OptionError("search takes a batch from make_batch; for an env, use analyse")
        keys = self._next_keys(np.arange(len(batch)))
        return search(self._own(batch), self.network, self.settings(batch.game), keys)

    def choose(self, batch: Batch, rows: np.ndarray, keys: np.ndarray) -> np.ndarray:
        return search(self._own(batch, rows), self.network, self.settings(batch.game), keys).actions

    def opinion(self, batch: Batch, keys: np.ndarray) -> Opinion:
        game, settings, replies = batch.game, self.settings(batch.game), {}
        appraisals = blank_appraisals(game.actions)
        appraisals["probability"] = self.predict(batch)[0][0]
        if settings.root == "lookahead":
            found = look_ahead(batch, self.network, settings, keys, int(batch.action_mask().sum()))
        else:
            found, nodes = tree_search(batch, self.network, settings, keys)
            nodes = nodes.view(np.recarray)
            for index in tree.children_of(nodes[tree.ROOT]):
                appraisals["proof"][nodes[index].action] = nodes[index].proof
                if not game.hides_information:
                    replies[int(nodes[index].action)] = _expected_after(nodes, index)
        appraisals["visits"] = found.visits[0]
        appraisals["value"] = np.where(found.visits[0], found.q[0], np.nan)
        choice = int(drawn_actions(found, settings.temperature, keys)[0])
        return Opinion(choice, appraisals, replies, ("visits", "value", "probability"))


def _expected_after(nodes: np.ndarray, index: int) -> list[int]:
    actions: list[int] = []
    while nodes[index].children and len(actions) < LONGEST_LINE - 1:
        index = tree.best_child(nodes, index)
        if not (nodes[index].visits or nodes[index].proof):
            break
        actions.append(int(nodes[index].action))
    return actions
