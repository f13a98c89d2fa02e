"""`AGENT+mcts:N`: a search that an agent's network guides."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from zodiac_env.agents import lookahead
from zodiac_env.agents.analysis import Opinion, blank_appraisals
from zodiac_env.agents.base import Agent
from zodiac_env.agents.guides import Guide
from zodiac_env.agents.identity import OPAQUE, Marks
from zodiac_env.core.batch import Batch
from zodiac_env.core.game import Game
from zodiac_env.core.signs import SIGNS
from zodiac_env.search import tree
from zodiac_env.search.guided import make_plan, search
from zodiac_env.search.playouts import Players
from zodiac_env.support.checks import count
from zodiac_env.support.errors import OptionError

DEFAULT_SIMULATIONS, MAX_SIMULATIONS = 64, 100_000
LONGEST_LINE = 12
# Without a little noise, a game between two steady players goes round in circles.
TRUSTED = {"exploration": 0.5, "restlessness": 0.5}
# Policy gradients leave a network too sure of itself to search with, and blind to tactics.
UNTRUSTED = {"exploration": 1.5, "sharpness": 0.5, "prove_leaves": True}
DEPTH, FOREIGN_DEPTH = 5.0, 1.5  # a one-sign network would overlook another sign's powers


class GuidedAgent(Agent):
    """A tree search, or a look-ahead in sampled deals if the policy has an oracle."""

    def __init__(self, guide: Agent, simulations: int | str | None, seed: int | None = 0) -> None:
        if type(guide).predict is Agent.predict:
            raise OptionError(
                f"{guide.name} has no network to guide a search: put +mcts:N after pretrained, "
                "a run, a policy file, an SB3 model or a network of your own"
            )
        level = DEFAULT_SIMULATIONS if simulations is None else simulations
        self.guide, self.simulations = guide, count("the N of +mcts:N", level, 1, MAX_SIMULATIONS)
        self._guides: dict[type[Game], Guide] = {}
        super().__init__(f"{guide.name}+mcts:{self.simulations}", seed)

    def __getstate__(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "_guides"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _guides={})

    @property
    def trained_against(self) -> Sequence[str]:
        """Absent if the guide's is."""
        return self.guide.trained_against  # type: ignore[attr-defined]

    def check(self, game: Game) -> None:
        self.guide.check(game)

    def signs(self, game: Game) -> tuple[str, ...]:
        return self.guide.signs(game)

    def marks(self, game: Game) -> Marks:
        guide = self.guide.marks(game)
        return [OPAQUE] if guide[0] == OPAQUE else [f"{guide[0]}+{self.level(game)}", *guide]

    def opponents_met(self, game: Game) -> list[Marks | str] | None:
        return self.guide.opponents_met(game)

    def level(self, game: Game) -> int:
        return self.simulations

    def choose(self, batch: Batch, rows: np.ndarray, keys: np.ndarray) -> np.ndarray:
        game, guide = batch.game, self._guide_for(batch.game)
        masks = batch.take(rows).action_mask()
        actions, free = masks.argmax(axis=1), (masks.sum(axis=1) > 1).nonzero()[0]
        if not len(free):
            return actions
        roots, keys = batch.copied(rows[free]), keys[free]
        if players := self._players(game):
            games, logits = batch.take(rows[free]), guide.judge(game, roots)[0]
            actions[free] = lookahead.look_ahead(players, games, logits, keys, self.level(game))
        else:
            found, _ = search(game, guide.for_tree(game), self._plan(game), roots, keys)
            actions[free] = found.actions
        return actions

    def opinion(self, batch: Batch, keys: np.ndarray) -> Opinion:
        game, guide = batch.game, self._guide_for(batch.game)
        logits = guide.judge(game, batch.raw)[0]
        if players := self._players(game):
            return lookahead.opinion(players, batch, logits, keys, self.level(game))
        found, nodes = search(game, guide.for_tree(game), self._plan(game), batch.raw, keys)
        nodes, appraisals, replies = nodes.view(np.recarray), blank_appraisals(game.actions), {}
        for index in tree.children_of(nodes[tree.ROOT]):
            child = nodes[index]
            value = child.average if child.visits else np.nan
            probability = np.exp(float(logits[0, child.action]))
            appraisals[child.action] = value, probability, child.visits, child.proof
            if not game.hides_information:
                replies[int(child.action)] = _expected_after(nodes, index)
        return Opinion(
            int(found.actions[0]), appraisals, replies, ("visits", "value", "probability")
        )

    def _guide_for(self, game: Game) -> Guide:
        self.check(game)
        if type(game) not in self._guides:
            self._guides[type(game)] = Guide(self.guide, game)
        return self._guides[type(game)]

    def _players(self, game: Game) -> Players | None:
        return self._guides[type(game)].players(game, lookahead.CHOICES, lookahead.TD_LAMBDA)

    def _plan(self, game: Game) -> np.ndarray:
        if self._guides[type(game)].search_trained:
            return make_plan(game, self.level(game), **TRUSTED)
        known = self.guide.signs(game)
        depths = [DEPTH if sign in known else FOREIGN_DEPTH for sign in SIGNS]
        return make_plan(game, self.level(game), depths=[*depths, DEPTH], **UNTRUSTED)


def _expected_after(nodes: np.ndarray, index: int) -> list[int]:
    actions: list[int] = []
    while nodes[index].children and len(actions) < LONGEST_LINE - 1:
        index = tree.best_child(nodes, index)
        if not (nodes[index].visits or nodes[index].proof):
            break
        actions.append(int(nodes[index].action))
    return actions
