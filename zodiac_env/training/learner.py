"""One policy in training, with all that a checkpoint keeps of it."""

from dataclasses import dataclass, field
from typing import Any

from zodiac_env.support.archive import Arrays

ARRAY_FIELDS = ("weights", "optimiser", "games")


@dataclass
class Learner:
    """A round makes a new one, so that Ctrl-C finds none half changed."""

    sign: str
    steps: int = 0  # of self-play as this sign
    imitated: int = 0
    rounds: int = 0
    progress: float | None = None  # through its stage, from 0 to 1; None if it is not yet known
    met: list[str] = field(default_factory=list)  # the agents that it has played or imitated
    history: list[dict[str, Any]] = field(default_factory=list)  # a row each time it is probed
    past: list[int] = field(default_factory=list)  # its policies in the pool, by their steps
    failures: dict[str, float] = field(default_factory=dict)  # by opponent, the share not won
    facing: list[str] = field(default_factory=list)  # the opponents in `games`
    weights: Arrays = field(default_factory=dict)
    optimiser: Arrays = field(default_factory=dict)
    games: Arrays = field(default_factory=dict)  # those in progress

    @property
    def all_steps(self) -> int:
        return self.imitated + self.steps

    def steps_at(self, row: dict[str, Any]) -> int:
        """`all_steps` at a row of its history. The first release's rows lack "imitated"."""
        return row["steps"] + row.get("imitated", self.imitated)

    def heir(self, sign: str) -> "Learner":
        """A new learner that starts with all that this one knows."""
        known = {name: getattr(self, name) for name in ("failures", "met", "weights", "optimiser")}
        return Learner(sign, **known)
