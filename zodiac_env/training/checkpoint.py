"""All that a run has done, and the one file that holds it."""

import uuid
import zlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from zodiac_env.core.game import Game
from zodiac_env.migrations.runs import checkpoint_metadata, learner_weights
from zodiac_env.support.archive import Arrays, load_archive, save_archive
from zodiac_env.support.errors import ParseError
from zodiac_env.support.identity import Identity
from zodiac_env.training.replay import ReplayBuffer

FORMAT_VERSION = 2
ARRAY_FIELDS = ("weights", "optimiser", "actor", "games", "replay")


@dataclass
class Learner:
    """One policy in training. A round makes a new one, so that Ctrl-C finds none half changed.

    A *member* of a league that trains together has no weights: the one for any sign has them.
    """

    sign: str
    steps: int = 0  # of self-play as this sign
    imitated: int = 0
    rounds: int = 0
    progress: float = 0  # through its stage, from 0 to 1
    met: dict[str, Identity] = field(default_factory=dict)  # those that it played or imitated
    history: list[dict[str, Any]] = field(default_factory=list)  # a row each time it is probed
    past: list[int] = field(default_factory=list)  # its snapshots in the pool, by their steps
    failures: dict[str, float] = field(default_factory=dict)  # by opponent, the share not won
    facing: list[str] = field(default_factory=list)  # the opponents in `games`
    weights: Arrays = field(default_factory=dict)
    optimiser: Arrays = field(default_factory=dict)
    actor: Arrays = field(default_factory=dict)  # the weights that play its next round, if older
    games: Arrays = field(default_factory=dict)  # those in progress
    replay: ReplayBuffer = field(default_factory=ReplayBuffer)

    @property
    def all_steps(self) -> int:
        return self.imitated + self.steps

    def heir(self, sign: str) -> "Learner":
        """A new learner that starts with all that this one knows."""
        known = {name: getattr(self, name) for name in ("failures", "met", "weights", "optimiser")}
        return Learner(sign, **known)


@dataclass
class Checkpoint:
    learners: dict[str, Learner] = field(default_factory=dict)
    seconds: float = 0  # of training, without probes
    finished: bool = False
    rescheduled: bool = False  # its steps or minutes were changed on the way
    # This run's id, then those of the runs that it started from.
    lineage: Identity = field(default_factory=lambda: [uuid.uuid4().hex])

    @property
    def all_steps(self) -> int:
        return sum(learner.all_steps for learner in self.learners.values() if learner.weights)

    @property
    def has_trained(self) -> bool:
        return any(learner.rounds for learner in self.learners.values())

    def save(self, path: Path, game: Game) -> None:
        records, arrays = [], Arrays()
        for sign, learner in self.learners.items():
            parts = vars(learner) | {"replay": learner.replay.packed()}
            for part in ARRAY_FIELDS:
                arrays |= {f"{sign}/{part}/{name}": held for name, held in parts.pop(part).items()}
            records.append(parts)
        metadata = vars(self) | {"env": _env(game), "learners": records, "arrays": [*arrays]}
        save_archive(path, "checkpoint", FORMAT_VERSION, metadata, arrays)

    @classmethod
    def load(cls, path: Path, game: Game, replay: bool = False) -> "Checkpoint":
        """Only training needs the `replay` buffers, which take a while to unpack."""
        metadata, arrays = load_archive(path, "checkpoint", FORMAT_VERSION)
        if metadata.get("env") != _env(game):
            raise ParseError(f"{path} is for {metadata.get('env')}, not {_env(game)}")
        try:
            metadata = checkpoint_metadata(metadata, arrays, path)
            if missing := set(metadata["arrays"]).difference(arrays):
                raise ValueError(f"it lacks the array {min(missing)}")
            records = {r["sign"]: r | {p: {} for p in ARRAY_FIELDS} for r in metadata["learners"]}
            for key in metadata["arrays"]:
                sign, part, name = key.split("/", 2)
                records[sign][part][name] = arrays[key]
            for record in records.values():
                record["weights"] = learner_weights(record["weights"])
                record["replay"] = ReplayBuffer.unpacked(record["replay"] if replay else {})
            own = (metadata[key] for key in ("finished", "rescheduled", "lineage"))
            learners = {sign: Learner(**record) for sign, record in records.items()}
            return cls(learners, float(metadata["seconds"]), *own)
        except (KeyError, TypeError, ValueError, AttributeError, zlib.error) as error:
            raise ParseError(f"{path} is damaged: {error}") from None


def _env(game: Game) -> str:
    return f"{game.name}_v{game.version}"
