"""Writes episodes in Minari's format, a few at a time, to a folder that appears whole."""

import os
import re
import shutil
import uuid
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from gymnasium.envs.registration import EnvSpec
from gymnasium.spaces import Discrete

from zodiac_env.core.game import Game
from zodiac_env.envs.spaces import float_box
from zodiac_env.experiments.datasets.episodes import Episode
from zodiac_env.support.errors import OptionError, import_extra
from zodiac_env.support.files import PathLike, real_path
from zodiac_env.support.interrupts import uninterrupted

minari, _ = import_extra("minari", "data"), import_extra("h5py", "data")

from minari.data_collector import EpisodeBuffer  # noqa: E402
from minari.dataset.minari_storage import MinariStorage  # noqa: E402

FORMAT, FORMAT_VERSION = "zodiac-dataset", 1


class DatasetWriter:
    """Nothing is at `data` until `finish`. `close` removes whatever was not finished."""

    def __init__(self, out: PathLike, game: Game, env: EnvSpec, overwrite: bool) -> None:
        self.game, self.overwrite = game, overwrite
        self.episodes = self.steps = 0
        self.data = real_path(out) / "data"
        folder = self.data.parent
        if folder.exists() and not folder.is_dir():
            raise OptionError(f"{out} is a file, and a dataset needs a folder")
        self._id = _dataset_id(folder)
        if self.data.exists() and not self._holds_dataset():
            raise OptionError(f"{out} has a `data` that is no dataset: choose another folder")
        if self.data.exists() and not overwrite:
            raise OptionError(
                f"{out} holds a dataset: choose another folder, or pass --force or overwrite=True"
            )
        self._partial = folder / f".{uuid.uuid4().hex}.partial"
        self._made_folder = not folder.exists()
        self._partial.mkdir(parents=True)
        self._storage = MinariStorage.new(
            self._partial, float_box(game), Discrete(game.actions), env, jpeg_encoding=False
        )

    def _holds_dataset(self) -> bool:
        return (self.data / "main_data.hdf5").exists()

    def add(self, episodes: Sequence[Episode]) -> None:
        floats, first = self.game.observation.floats, self.episodes
        self._storage.update_episodes(
            EpisodeBuffer(**own | {"observations": floats(own["observations"])})
            for _, own in episodes
        )
        numbers = range(first, first + len(episodes))
        self._storage.update_episode_metadata((about for about, _ in episodes), numbers)
        self.episodes += len(episodes)
        self.steps += sum(len(own["actions"]) for _, own in episodes)

    @uninterrupted()
    def finish(self, description: str, notes: dict[str, Any]) -> Path:
        """Returns the data's place: a folder of its own, if it may not replace what is there."""
        self._storage.update_metadata(
            {
                "dataset_id": self._id,
                "minari_version": minari.__version__,
                "algorithm_name": " against ".join(dict.fromkeys(notes["agents"])),
                "description": description,
                "total_episodes": self.episodes,  # less any that an error left half written
                "total_steps": self.steps,
                "zodiac": {"format": FORMAT, "format_version": FORMAT_VERSION} | notes,
            }
        )
        target, replaced = self.data, self._partial.with_suffix(".replaced")
        if self.overwrite and self._holds_dataset() and not notes["partial"]:
            target.rename(replaced)
        if target.exists():
            target = target.parent / f"kept-{self._partial.name[1:9]}" / "data"
            target.parent.mkdir()
        self._partial.rename(target)
        shutil.rmtree(replaced, ignore_errors=True)
        return target

    def close(self) -> None:
        shutil.rmtree(self._partial, ignore_errors=True)
        if self._made_folder and not any(self.data.parent.iterdir()):
            self.data.parent.rmdir()


def _dataset_id(folder: Path) -> str:
    """Within Minari's own folder, the path by which it lists and loads datasets."""
    root = real_path(os.environ.get("MINARI_DATASETS_PATH", "~/.minari/datasets"))
    if not folder.is_relative_to(root):
        name = re.sub(r"[^-\w]", "_", folder.name)
        return name if re.search(r".-v\d+$", name) else f"{name}-v0"
    name = folder.relative_to(root).as_posix()
    if not re.fullmatch(r"([-\w][-\w/]*[-\w]/)?[-\w]+-v\d+", name):
        raise OptionError(
            f"Minari could not list {folder}: a name in its own folder has only letters, digits, "
            "- and _, and ends in a version, as in zodiac/greedy-v0"
        )
    return name
