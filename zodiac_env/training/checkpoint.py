"""All that a run has done, and the one file that holds it."""

import uuid
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from zodiac_env.agents.identity import UNNAMED_RUN, Marks
from zodiac_env.core.game import Game
from zodiac_env.support.archive import Arrays, load_archive, save_archive
from zodiac_env.support.errors import ParseError
from zodiac_env.training.learner import ARRAY_FIELDS, Learner

FORMAT_VERSION = 1
BEFORE = "before:"  # in the names of the arrays of `Checkpoint.before`
RELEASED_MOMENTS = ("exp_avg", "exp_avg_sq", "step")


@dataclass
class Checkpoint:
    learners: dict[str, Learner] = field(default_factory=dict)
    # Those that are a round ahead of the others, as the others are still to meet them.
    before: dict[str, Learner] = field(default_factory=dict)
    seconds: float = 0  # of training, without probes
    finished: bool = False
    # This run's id, then those of the runs that it started from.
    lineage: list[str] = field(default_factory=lambda: [uuid.uuid4().hex])
    fingerprints: dict[str, Marks] = field(default_factory=dict)  # of agents met, by name

    def save(self, path: Path, game: Game) -> None:
        metadata = {"env": _env(game), **vars(self)}
        arrays: Arrays = {}
        for group, prefix in (("learners", ""), ("before", BEFORE)):
            metadata[group] = records = []
            for sign, learner in getattr(self, group).items():
                records.append({k: v for k, v in vars(learner).items() if k not in ARRAY_FIELDS})
                for part in ARRAY_FIELDS:
                    held = getattr(learner, part).items()
                    arrays |= {f"{prefix}{sign}/{part}/{name}": array for name, array in held}
        save_archive(path, "checkpoint", FORMAT_VERSION, metadata | {"arrays": [*arrays]}, arrays)

    @classmethod
    def load(cls, path: Path, game: Game) -> "Checkpoint":
        metadata, arrays = load_archive(path, "checkpoint", FORMAT_VERSION)
        if metadata.get("env") != _env(game):
            raise ParseError(f"{path} is for {metadata.get('env')}, not {_env(game)}")
        try:
            learners, before = (
                {record["sign"]: Learner(**record) for record in records}
                for records in (metadata["learners"], metadata.get("before", []))
            )
            for key, array in arrays.items():
                owner, part, name = key.split("/", 2)
                group = before if owner.startswith(BEFORE) else learners
                getattr(group[owner.removeprefix(BEFORE)], part)[name] = array
            released = {"finished": False, "lineage": [UNNAMED_RUN], "fingerprints": {}}
            later: Any = {key: metadata.get(key, value) for key, value in released.items()}
            checkpoint = cls(learners, before, float(metadata["seconds"]), **later)
            missing = set(metadata.get("arrays") or _implied(learners)).difference(arrays)
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise ParseError(f"{path} is damaged: {error!r}") from None
        if missing:
            raise ParseError(f"{path} is damaged: it lacks the array {min(missing)}")
        return checkpoint


def _env(game: Game) -> str:
    return f"{game.name}_v{game.version}"


def _implied(learners: dict[str, Learner]) -> list[str]:
    """The first release listed no arrays. A trained learner had Adam's moments for each weight."""
    names = []
    for sign, learner in learners.items():
        layers = {*learner.weights, *(key.rpartition("/")[0] for key in learner.optimiser)}
        for layer in layers | {"value.bias"} if learner.rounds else ():
            names.append(f"{sign}/weights/{layer}")
            names += [f"{sign}/optimiser/{layer}/{moment}" for moment in RELEASED_MOMENTS]
    return names
