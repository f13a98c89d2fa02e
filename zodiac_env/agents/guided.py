"""`AGENT+mcts:N`: a tree search (PUCT) that an agent's network guides, many games at a time."""

from collections.abc import Sequence

import numpy as np

from zodiac_env.agents.base import Agent
from zodiac_env.core.batch import Batch
from zodiac_env.core.game import Game
from zodiac_env.core.signs import SIGNS
from zodiac_env.search.proofs import MAX_LEVELS
from zodiac_env.search.puct import ROOT, SETTLED, node_dtype, steps_for
from zodiac_env.support.checks import count
from zodiac_env.support.errors import OptionError

DEFAULT_SIMULATIONS, MAX_SIMULATIONS = 64, 10_000
TREE_BYTES = 2**26  # larger batches are searched in parts
EXPLORATION = 1.5  # for values from -1 to 1
SOFTENING = 0.5  # a power: policy gradients leave a network too sure of itself to search with


class GuidedAgent(Agent):
    def __init__(self, guide: Agent, simulations: int | str | None, seed: int | None = 0) -> None:
        if type(guide).judge is Agent.judge:
            raise OptionError(
                f"{guide.name} has no network to guide a search: put +mcts:N after pretrained, "
                "a run, a policy file or an SB3 model"
            )
        level = DEFAULT_SIMULATIONS if simulations is None else simulations
        self.guide, self.simulations = guide, count("the N of +mcts:N", level, 1, MAX_SIMULATIONS)
        super().__init__(f"{guide.name}+mcts:{self.simulations}", seed)

    @property
    def trained_against(self) -> Sequence[str]:
        """Absent if the guide's is."""
        return self.guide.trained_against  # type: ignore[attr-defined]

    def check(self, game: Game) -> None:
        self.guide.check(game)

    def signs(self, game: Game) -> tuple[str, ...]:
        return self.guide.signs(game)

    def choose(self, batch: Batch, rows: np.ndarray, keys: np.ndarray) -> np.ndarray:
        self.check(batch.game)
        masks = batch.take(rows).action_mask()
        actions, free = masks.argmax(axis=1), (masks.sum(axis=1) > 1).nonzero()[0]
        size = max(1, TREE_BYTES // (node_dtype(batch.game).itemsize * (self.simulations + 1)))
        for start in range(0, len(free), size):
            part = free[start : start + size]
            actions[part] = self._search(batch, batch.raw.take(rows[part]), keys[part])
        return actions

    def _search(self, batch: Batch, roots: np.ndarray, keys: np.ndarray) -> np.ndarray:
        game, steps = batch.game, steps_for(type(batch.game))
        trees = np.zeros((len(roots), self.simulations + 1), node_dtype(game))
        sides, games = np.array(game.sides), np.arange(len(roots))
        reached, scratch = np.zeros_like(roots), np.zeros(MAX_LEVELS, game.dtype)
        for fresh in range(self.simulations + 1):
            leaves = steps.descend(
                game.setup, sides, roots, keys, trees, games, fresh, reached, scratch, EXPLORATION
            )
            still_open = (leaves != SETTLED).nonzero()[0]
            games = games[still_open]
            if not len(games):
                break
            positions = Batch(game, reached.take(still_open), batch.backend, 1)
            steps.back_up(trees, games, leaves[still_open], *self._appraise(positions))
        actions = trees["action"][:, ROOT].astype(np.int64)
        actions[games] = _most_visited(trees, games, roots["seat"][games])
        return actions

    def _appraise(self, positions: Batch) -> tuple[np.ndarray, np.ndarray]:
        """(n, actions) priors, and (n, players) values that are exact in a finished game."""
        game, done = positions.game, positions.done
        priors = np.zeros((len(positions), game.actions), np.float32)
        values = (
            positions.outcomes.astype(float)
            if done.any()
            else np.zeros((len(positions), game.players))
        )
        if not done.all():
            playing = positions.take(~done) if done.any() else positions
            probabilities, own = self._judge(playing)
            softened = probabilities**SOFTENING
            priors[~done] = softened / softened.sum(axis=1, keepdims=True).clip(1e-9)
            sides = np.array(game.sides)
            allied = sides == sides[playing.seat][:, None]
            values[~done] = own[:, None] * np.where(allied, 1, -1 / sides.max())
        return priors, values

    def _judge(self, playing: Batch) -> tuple[np.ndarray, np.ndarray]:
        game, judged = playing.game, self.guide.judge(playing)
        shapes = [np.shape(part) for part in judged or ()]
        if not judged or shapes != [(len(playing), game.actions), (len(playing),)]:
            raise OptionError(f"{self.guide.name} must judge with (n, actions) and (n,) arrays")
        probabilities, values = np.fmax(judged[0], 0), np.nan_to_num(judged[1]).clip(-1, 1)
        if len(known := self.guide.signs(game)) < len(SIGNS):
            # The network never had another sign's powers, so it would overlook them.
            signs = playing.signs[np.arange(len(playing)), playing.seat]
            foreign = np.array([*(sign not in known for sign in SIGNS), False])[signs]
            masks = playing.action_mask()[foreign]
            probabilities[foreign] += masks / masks.sum(axis=1, keepdims=True)
        return probabilities, values


def _most_visited(trees: np.ndarray, games: np.ndarray, seats: np.ndarray) -> np.ndarray:
    """The mean value parts ties."""
    children, rows = trees["children"][games, ROOT], games[:, None]
    visits = trees["visits"][rows, children]
    means = trees["totals"][rows, children, seats[:, None]] / visits.clip(1)
    return np.where(children > ROOT, visits + means / 4, 0).argmax(axis=1)
