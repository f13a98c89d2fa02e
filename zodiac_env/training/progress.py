"""What a user's callback is told after each round."""

import functools
from collections.abc import Callable, Iterable, Mapping
from statistics import fmean
from typing import Any

from zodiac_env.agents.networked import NetworkAgent
from zodiac_env.agents.policies import Policies
from zodiac_env.training.checkpoint import Learner
from zodiac_env.training.history import steps_at
from zodiac_env.training.method import Figures
from zodiac_env.training.run import Run


class Progress:
    """docs/training.md lists its members. A league's figures are means over its learners."""

    def __init__(self, run: Run, updated: list[tuple[Learner, Figures]]) -> None:
        self._run, self._learners = run, list(run.state.learners.values())
        rows = [(one, run.state.learners[one.sign].history[-1:]) for one, _ in updated]
        self.steps, self.seconds = run.state.all_steps, run.state.seconds
        self.losses = {
            name: loss
            for name, loss in means((figures for _, figures in updated), "train/").items()
            if name.endswith("loss")
        }
        self.probes = means((row for _, latest in rows for row in latest), "score/")
        self.probed = any(steps_at(row) == one.all_steps for one, latest in rows for row in latest)

    def __repr__(self) -> str:
        return f"<Progress: {self.steps:,} steps in {self.seconds:.0f} s, probes {self.probes}>"

    @functools.cached_property
    def agent(self) -> NetworkAgent:
        policies = list(map(self._run.policy, self._learners))
        return NetworkAgent(Policies(f"{self._run.folder}@{self.steps}", policies))


Callback = Callable[[Progress], Any]


def stops(answer: Any) -> bool:
    """A callback that returns nothing lets the run go on."""
    return answer is not None and not answer


def means(rows: Iterable[Mapping[str, Any]], prefix: str) -> dict[str, float]:
    rows = list(rows)
    keys = dict.fromkeys(key for row in rows for key in row if key.startswith(prefix))
    return {key.removeprefix(prefix): fmean(r[key] for r in rows if key in r) for key in keys}
