"""An agent's searches, kept from one action to the next.

What counts is each game's *trail*: the positions that were last searched in it, with their keys. A
graph only saves searching those again. So a result is the same whether or not there was room to
keep one, and never depends on the size of the batch.
"""

from typing import Any

import numpy as np

from zodiac_env.core.batch import Batch
from zodiac_env.core.game import Game
from zodiac_env.search.mcts import Graphs, graphs_within, merges, new_graphs, search_in
from zodiac_env.search.network import Network
from zodiac_env.search.settings import Settings
from zodiac_env.search.simulation import Found, gathered

Array = np.ndarray

SEARCHES = 4  # at most, in one graph: two turns of Clash
KEPT_BYTES, SPARE_BYTES = 2**30, 2**26


class Memory:
    """For the games of one batch, by their rows. One thread at a time may use it."""

    def __init__(self, game: Game, games: int, settings: Settings) -> None:
        self.game, self.settings = game, settings
        self.searches = SEARCHES if merges(game, settings) else 1
        self.roots = np.zeros((games, self.searches), game.dtype)
        self.keys = np.zeros((games, self.searches), np.int64)
        self.lengths = np.zeros(games, np.int64)
        fit = graphs_within(KEPT_BYTES, game, settings, self.searches)
        # The first rows have graphs. This is how much of its trail each holds.
        self.held = np.zeros(min(games, fit) if self.searches > 1 else 1, np.int64)
        self.graphs: Graphs | None = None

    def suits(self, game: Game, games: int, settings: Settings) -> bool:
        same = len(self.lengths) == games and self.settings == settings
        return same and (game is self.game or game.plays_like(self.game))

    def data(self) -> dict[str, Any]:
        """A copy of all that decides later searches, from which `Memory.of` makes another."""
        trails = {name: vars(self)[name].copy() for name in ("roots", "keys", "lengths")}
        return {"game": self.game, "settings": dict(vars(self.settings)), "trails": trails}

    @classmethod
    def of(cls, data: dict[str, Any]) -> "Memory":
        memory = cls(data["game"], len(data["trails"]["keys"]), Settings(**data["settings"]))
        vars(memory).update({name: array.copy() for name, array in data["trails"].items()})
        return memory

    def search(self, batch: Batch, rows: Array, network: Network, keys: Array) -> Found:
        """`batch` has just the games of these rows, all unfinished."""
        game, settings, roots = self.game, self.settings, batch.copied()
        lengths = self.lengths[rows] = self._going_on(rows, roots)
        self.roots[rows, lengths], self.keys[rows, lengths] = roots, keys
        self.graphs = self.graphs or new_graphs(game, settings, self.searches, len(self.held))

        kept, others = np.flatnonzero(rows < len(self.held)), np.flatnonzero(rows >= len(self.held))
        parts = []
        if len(own := rows[kept]):
            parts.append((kept, self._follow(self.graphs, own, own, self.held[own], network)))
            self.held[own] = lengths[kept] + 1
        if len(others):
            size = min(len(others), graphs_within(SPARE_BYTES, game, settings, self.searches))
            spare = new_graphs(game, settings, self.searches, size)
            for part in np.split(others, range(size, len(others), size)):
                places = np.arange(len(part))
                parts.append((part, self._follow(spare, places, rows[part], 0, network)))
        self.lengths[rows] += 1
        return gathered(parts, len(rows), game.actions)

    def _going_on(self, rows: Array, roots: Array) -> Array:
        """The length of each trail that its root adds to, or 0 where a new one starts.

        One that is nearly full ends with the turn, since most is kept within a turn.
        """
        lengths = self.lengths[rows] % self.searches
        last = self.roots[rows, lengths - 1]
        later = self.game.clock(roots) - self.game.clock(last)
        may_add = (lengths < self.searches - 1) | (later == 1)
        return lengths * (may_add & (later > 0) & (roots["chance"] == last["chance"]))

    def _follow(
        self, graphs: Graphs, places: Array, rows: Array, held: Array | int, network: Network
    ) -> Found:
        """Search the rest of these rows' trails, of which the graphs hold so much."""
        lengths = self.lengths[rows]
        for along in range(np.min(held), lengths.max()):
            if (behind := (held <= along) & (along < lengths)).any():
                self._step(graphs, places[behind], rows[behind], along, network)
        return self._step(graphs, places, rows, lengths, network)

    def _step(
        self, graphs: Graphs, places: Array, rows: Array, along: Array | int, network: Network
    ) -> Found:
        """Search the positions that lie so far along these rows' trails."""
        graphs.progress["nodes"][places] *= along > 0
        roots, keys = self.roots[rows, along], self.keys[rows, along]
        return search_in(graphs, places, self.game, roots, network, self.settings, keys)
