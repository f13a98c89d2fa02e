"""One policy in training, with all that a checkpoint keeps of it."""

from dataclasses import dataclass, field

from zodiac_env.support.archive import Arrays

ARRAY_FIELDS = ("weights", "optimiser")


@dataclass
class Learner:
    sign: str
    steps: int = 0  # of self-play as this sign
    imitated: int = 0
    rounds: int = 0
    past: list[int] = field(default_factory=list)  # its policies in the pool, by their steps
    failures: dict[str, float] = field(default_factory=dict)  # by opponent, the share not won
    met: list[str] = field(default_factory=list)
    history: list[dict[str, float]] = field(default_factory=list)  # a row for each round
    weights: Arrays = field(default_factory=dict)
    optimiser: Arrays = field(default_factory=dict)

    def heir(self, sign: str) -> "Learner":
        """A new learner that starts with all that this one knows."""
        known = {name: getattr(self, name) for name in ("failures", "met", *ARRAY_FIELDS)}
        return Learner(sign, **known)
