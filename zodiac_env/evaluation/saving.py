"""What an evaluation saves as it goes: a record of each game, and a checkpoint to resume from."""

import contextlib
import functools
import hashlib
import json
import os
import re
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from zodiac_env.agents.loading import is_built_in, split_settings
from zodiac_env.core.batch import Batch
from zodiac_env.evaluation.entrants import Entrant
from zodiac_env.evaluation.playing import Fixture
from zodiac_env.evaluation.scheduling import no_rows
from zodiac_env.migrations import reports
from zodiac_env.records import Recorder
from zodiac_env.registry import changed_options
from zodiac_env.support.archive import load_archive, save_archive
from zodiac_env.support.errors import OptionError
from zodiac_env.support.files import PathLike, exists, own_files, user_path

KIND, VERSION = "evaluation", 2


class GameRecorder(Recorder):
    def __init__(self, names: tuple[str, str], batch: Batch) -> None:
        super().__init__(batch)
        self._names = names

    def kept(self, agent_plays: np.ndarray, numbers: Sequence[int]) -> list[tuple[int, str]]:
        players = np.where(agent_plays, *self._names).tolist()
        return [(n, self.record(row, players[row]).to_text()) for row, n in enumerate(numbers)]


def match_folders(folder: PathLike, names: Sequence[tuple[str, str]], resume: bool) -> list[Path]:
    root = user_path(folder)
    if root.exists() and (not root.is_dir() or (own_files(root) and not resume)):
        raise OptionError(f"games are saved only in a new or empty folder, unlike {folder}")
    root.mkdir(parents=True, exist_ok=True)
    safe = ([re.sub("[^A-Za-z0-9]+", "_", n).strip("_")[-40:] for n in pair] for pair in names)
    return [root / f"{number}-{'-v-'.join(pair)}" for number, pair in enumerate(safe, 1)]


class Checkpoint:
    """The rows so far, in a file whose name ends in a digest of all that decides the games."""

    def __init__(
        self, stem: PathLike | None, field: Sequence[Entrant], fixtures: list[Fixture], resume: bool
    ) -> None:
        self.parts, self._saved = no_rows(fixtures), time.monotonic()
        game, self.file = fixtures[0].game, None
        if stem is not None:
            digests = functools.cache(_digests)  # an agent is listed for each of its matches
            agents = [(entrant.name, digests(source_of(entrant.spec))) for entrant in field]
            matches = [(one.signs, one.games, one.opening, one.seed) for one in fixtures]
            if (starts := fixtures[0].starts) is not None:
                agents.append(("starts", [hashlib.sha256(starts.tobytes()).hexdigest()]))
            options = reports.in_digest(game.options, changed_options(game))
            settings = json.dumps([game.name, game.version, options, agents, matches])
            digest = hashlib.sha256(settings.encode()).hexdigest()[:12]
            self.file = Path(f"{user_path(stem)}.{digest}.resume")
        if resume:
            if not (self.file and exists(self.file)):
                raise OptionError(
                    "there is nothing to resume: no checkpoint has these very agents and settings"
                )
            notes, arrays = load_archive(self.file, KIND, VERSION)
            for index, parts in enumerate(self.parts):
                stored = arrays[str(index)]
                parts.append(reports.kept_rows(stored, parts[0].dtype, notes["format_version"]))

    def save(self, interval: float = 0) -> bool:
        """If the last time was so many seconds ago. A folder that is not writable stops no game."""
        if self.file and time.monotonic() - self._saved >= interval:
            self._saved = time.monotonic()
            arrays = {
                str(i): np.concatenate(own).view(np.uint8) for i, own in enumerate(self.parts)
            }
            with contextlib.suppress(OSError):
                save_archive(self.file, KIND, VERSION, {}, arrays)
                return True
        return False

    @contextlib.contextmanager
    def until_finished(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            if (hasattr(error, "partial") or isinstance(error, KeyboardInterrupt)) and self.save():
                error.add_note(f"add --resume, or resume=True, to go on from {self.file}")
            raise
        if self.file and exists(self.file):
            self.file.unlink()


def source_of(spec: Any) -> Path | None:
    """The file or folder that an agent's name points to, if any."""
    if isinstance(spec, os.PathLike):
        return user_path(spec)
    if not isinstance(spec, str) or is_built_in(name := split_settings(spec)[0]):
        return None
    name = re.sub(r":\w+$", "", name)  # a function's, after its module
    return next((user_path(name + end) for end in ("", ".zip", ".py") if exists(name + end)), None)


def _digests(source: Path | None) -> list[str]:
    files = [source, *sorted(source.rglob("*.npz"))] if source else []
    return [hashlib.sha256(file.read_bytes()).hexdigest() for file in files if file.is_file()]
