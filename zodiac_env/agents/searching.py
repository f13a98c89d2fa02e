"""`AGENT+mcts:N`: an agent that searches with its network."""

import copy
from typing import Any

import numpy as np

from zodiac_env.agents.analysis import Opinion, blank_appraisals
from zodiac_env.agents.base import ONLY_ROW
from zodiac_env.agents.networked import NetworkAgent
from zodiac_env.core.batch import Batch
from zodiac_env.core.game import Game
from zodiac_env.search.graph import NO_NODE, Graph, best_edge, edges_of
from zodiac_env.search.lookahead import look_ahead
from zodiac_env.search.mcts import graph_at
from zodiac_env.search.memory import Memory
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

    _memory: Memory | None = None

    def __init__(self, network: Network, given: dict[str, Any], seed: int | None = 0) -> None:
        super().__init__(network, seed)
        self.given = given
        self.deals: int | None = None  # if set, a look-ahead takes these for its `simulations`

    def _data(self) -> dict[str, Any]:
        return vars(self) | {"_memory": self._memory and self._memory.data()}

    def _restore(self, data: dict[str, Any]) -> None:
        kept = data.get("_memory")
        vars(self).update(data, _memory=kept and Memory.of(kept))

    def reseed(self, seed: int | None) -> None:
        super().reseed(seed)
        self._memory = None

    def fresh(self) -> "SearchAgent":
        twin = copy.copy(self)
        twin._memory = None
        return twin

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
        used = LOOKAHEAD_SETTINGS if own["root"] == "lookahead" else own
        return {k: v for k, v in own.items() if k in used} | self.network.label(game)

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
        rows = np.arange(len(batch))
        return self._search(batch, rows, self._next_keys(rows))

    def choose(self, batch: Batch, rows: np.ndarray, keys: np.ndarray) -> np.ndarray:
        return self._search(batch, rows, keys).actions

    def _search(self, batch: Batch, rows: np.ndarray, keys: np.ndarray) -> Found:
        games = self._own(batch, rows)
        # Taken out meanwhile, so that neither Ctrl-C nor another thread leaves it half changed.
        memory = self._suited(vars(self).pop("_memory", None), batch)
        found = search(games, rows, self.network, memory, keys)
        self._memory = memory
        return found

    def _suited(self, memory: Memory | None, batch: Batch) -> Memory:
        wanted = batch.game, len(batch), self.settings(batch.game)
        return memory if memory and memory.suits(*wanted) else Memory(*wanted)

    def opinion(self, batch: Batch, keys: np.ndarray) -> Opinion:
        game, settings, replies = batch.game, self.settings(batch.game), {}
        appraisals = blank_appraisals(game.actions)
        appraisals["probability"] = self.predict(batch)[0][0]
        if settings.root == "lookahead":
            found = look_ahead(batch, self.network, settings, keys, valued=True)
        else:
            memory = self._suited(copy.copy(self)._memory, batch)
            found = memory.search(batch, ONLY_ROW, self.network, keys)
            if memory.graphs and not game.hides_information:
                graph = Graph(*(part.view(np.recarray) for part in graph_at(memory.graphs, 0)))
                for index in edges_of(graph.nodes[memory.graphs.progress["root"][0]]):
                    action = int(graph.edges[index].action)
                    appraisals["proof"][action] = graph.edges[index].proof
                    replies[action] = _expected_after(graph, index)
        appraisals["visits"] = found.visits[0]
        appraisals["value"] = np.where(found.visits[0], found.q[0], np.nan)
        choice = int(drawn_actions(found, settings.temperature, keys)[0])
        return Opinion(choice, appraisals, replies, ("visits", "value", "probability"))


def _expected_after(graph: Graph, index: int) -> list[int]:
    actions: list[int] = []
    while (child := graph.edges[index].child) != NO_NODE and len(actions) < LONGEST_LINE - 1:
        if not graph.nodes[child].edges:
            break
        edge = graph.edges[index := best_edge(graph, graph.nodes[child])]
        if not (edge.visits or edge.proof):
            break
        actions.append(int(edge.action))
    return actions
