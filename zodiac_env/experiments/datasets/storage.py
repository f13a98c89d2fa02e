"""Writes episodes in Minari's format, a few at a time, to a folder that appears whole."""

import os
import re
import shutil
import uuid
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium.envs.registration import EnvSpec
from gymnasium.spaces import Discrete

from zodiac_env.core.game import Game
from zodiac_env.envs.spaces import float_box
from zodiac_env.experiments.datasets.episodes import Episode
from zodiac_env.support.errors import OptionError, import_extra
from zodiac_env.support.files import PathLike, real_path

minari, _ = import_extra("minari", "data"), import_extra("h5py", "data")

from minari.data_collector import EpisodeBuffer  # noqa: E402
from minari.dataset.minari_storage import MinariStorage  # noqa: E402

FORMAT, FORMAT_VERSION = "zodiac-dataset", 1


class DatasetWriter:
    """Nothing is at `data` until `finish`. `discard` removes whatever was not finished."""

    def __init__(
        self, out: PathLike, game: Game, agents: Sequence[str], env: EnvSpec, overwrite: bool
    ) -> None:
        self.game, self.agents = game, agents
        self.episodes = self.steps = 0
        self.data = real_path(out) / "data"
        folder = self.data.parent
        if folder.exists() and not folder.is_dir():
            raise OptionError(f"{out} is a file, and a dataset needs a folder")
        if self.data.exists() and not (self.data / "main_data.hdf5").exists():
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

    def add(self, episodes: Sequence[Episode]) -> None:
        numbers = range(self.episodes, self.episodes + len(episodes))
        self._storage.update_episodes(map(self._buffer, episodes))
        self._storage.update_episode_metadata(map(self._metadata, episodes), numbers)
        self.episodes += len(episodes)
        self.steps += sum(len(episode.actions) for episode in episodes)

    def _buffer(self, episode: Episode) -> Any:
        steps = len(episode.actions)
        last = np.arange(steps) == steps - 1
        return EpisodeBuffer(
            observations=self.game.observation.floats(episode.observations),
            actions=episode.actions,
            rewards=episode.rewards,
            terminations=last & (not episode.truncated),
            truncations=last & episode.truncated,
            infos={
                "action_mask": episode.masks.view(np.int8),
                "seat": np.full(steps + 1, episode.seat, np.int8),
                "agent": np.full(steps + 1, episode.agent, np.int8),
            },
        )

    def _metadata(self, episode: Episode) -> dict[str, Any]:
        return {
            "game": episode.game,
            "seat": episode.seat,
            "sign": episode.sign or "",
            "agent": self.agents[episode.agent],
            "outcome": episode.outcome,
            "rewards_sum": float(episode.rewards.sum()),
        }

    def finish(self, description: str, notes: dict[str, Any]) -> None:
        ours = {"format": FORMAT, "format_version": FORMAT_VERSION, "agents": list(self.agents)}
        self._storage.update_metadata(
            {
                "dataset_id": _dataset_id(self.data.parent),
                "minari_version": minari.__version__,
                "algorithm_name": " against ".join(dict.fromkeys(self.agents)),
                "description": description,
                "total_episodes": self.episodes,  # less any that an interrupt left half written
                "total_steps": self.steps,
                "zodiac": ours | notes,
            }
        )
        replaced = self._partial.with_suffix(".replaced")
        if self.data.exists():
            self.data.rename(replaced)
        self._partial.rename(self.data)
        shutil.rmtree(replaced, ignore_errors=True)

    def discard(self) -> None:
        shutil.rmtree(self._partial, ignore_errors=True)
        if self._made_folder and not any(self.data.parent.iterdir()):
            self.data.parent.rmdir()


def _dataset_id(folder: Path) -> str:
    """Within Minari's own folder, the path by which it lists and loads datasets."""
    root = real_path(os.environ.get("MINARI_DATASETS_PATH", "~/.minari/datasets"))
    inside = root in folder.parents
    name = re.sub(r"[^-\w/]", "_", folder.relative_to(root).as_posix() if inside else folder.name)
    return name if re.search(r".-v\d+$", name) else f"{name}-v0"
