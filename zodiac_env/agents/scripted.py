"""The built-in baselines: `random`, and those that each game supplies."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from zodiac_env.agents.analysis import Opinion, blank_appraisals
from zodiac_env.agents.base import ONLY_ROW, Agent
from zodiac_env.core.batch import Batch
from zodiac_env.core.episode import any_legal_action
from zodiac_env.core.game import Baseline, Game
from zodiac_env.core.rule import Int, Setup, State, rule
from zodiac_env.support.checks import count, unknown
from zodiac_env.support.errors import OptionError
from zodiac_env.support.identity import Identity
from zodiac_env.support.waiting import interruptibly


@rule
def _any_action(g: State, setup: Setup, level: Int, key: Int, scratch: np.ndarray) -> Int:
    return any_legal_action(g, len(g.legal), key, 0)


RANDOM = Baseline(_any_action, level=0)


def baselines_of(game: type[Game]) -> dict[str, Baseline]:
    return {"random": RANDOM, **game.baselines}


@functools.cache
def _compiled(choose: Callable[..., int], game: type[Game]) -> Any:
    from zodiac_env.core.compiled.jit import kernel

    def choose_all(
        setup: np.ndarray, state: np.ndarray, level: int, keys: np.ndarray, scratch: np.ndarray
    ) -> np.ndarray:
        actions = np.empty(len(state), np.int64)
        for i in range(len(state)):
            actions[i] = choose(state[i], setup[0], level, keys[i], scratch)
        return actions

    return kernel(choose_all, f"{game.name}_{choose.__module__}_{choose.__name__}")


@functools.cache
def _compiled_appraisal(appraise: Callable[..., None], game: type[Game]) -> Any:
    from zodiac_env.core.compiled.jit import kernel

    def appraise_one(
        setup: np.ndarray, state: np.ndarray, level: int, key: int, scratch: np.ndarray,
        out: np.ndarray,
    ) -> None:  # fmt: skip
        appraise(state[0], setup[0], level, key, scratch, out)

    return kernel(appraise_one, f"{game.name}_{appraise.__module__}")


def level_of(name: str, baseline: Baseline) -> int:
    kind, colon, level = name.partition(":")
    if not colon:
        return baseline.level
    if not baseline.max_level:
        raise OptionError(f"{kind} takes no number, so write it without {colon + level!r}")
    return count(f"the N of {kind}:N", level, 1, baseline.max_level)


class ScriptedAgent(Agent):
    """A name such as `search:3`, which means something in each game that has it."""

    SCRATCH = 64  # spare states for a search to work in
    GAMES_A_CALL = 16

    def baseline(self, game: Game) -> tuple[Baseline, int]:
        baselines, kind = baselines_of(type(game)), self.name.partition(":")[0]
        if kind not in baselines:
            raise OptionError(unknown(f"{game.name} agent", kind, baselines))
        return baselines[kind], level_of(self.name, baselines[kind])

    def check(self, game: Game) -> None:
        self.baseline(game)

    def travels(self) -> bool:
        return type(self) is ScriptedAgent

    def identity(self, game: Game) -> Identity:
        """Names for one script at one level share it, as Clash's `greedy` and `search:1` do."""
        baseline, level = self.baseline(game)
        names = [n for n, b in baselines_of(type(game)).items() if b.choose is baseline.choose]
        return [f"{names[0]}:{level}"]

    def choose(self, batch: Batch, rows: np.ndarray, keys: np.ndarray) -> np.ndarray:
        game = batch.game
        baseline, level = self.baseline(game)
        scratch = np.zeros(self.SCRATCH, game.dtype)
        run = _compiled(baseline.choose, type(game))
        state = batch.copied(rows)
        if not baseline.max_level:
            return run(game.setup, state, level, keys, scratch)
        if level > baseline.level:
            run = functools.partial(interruptibly, run)
        # Python sees Ctrl-C only between compiled calls, so a search takes a few games at a time.
        size = self.GAMES_A_CALL if level <= baseline.level else 1
        parts = (slice(at, at + size) for at in range(0, len(rows), size))
        return np.concatenate([run(game.setup, state[p], level, keys[p], scratch) for p in parts])

    def opinion(self, batch: Batch, keys: np.ndarray) -> Opinion:
        game, appraisals = batch.game, blank_appraisals(batch.game.actions)
        baseline, level = self.baseline(game)
        if baseline.appraise:
            run = _compiled_appraisal(baseline.appraise, type(game))
            scratch = np.zeros(self.SCRATCH, game.dtype)
            interruptibly(run, game.setup, batch.copied(), level, keys[0], scratch, appraisals)
        return Opinion(int(self.choose(batch, ONLY_ROW, keys)[0]), appraisals, {})
