"""Keeps a record of each game of an evaluation, in a folder for each match."""

import re
from collections.abc import Sequence

from zodiac_env.support.errors import OptionError
from zodiac_env.support.files import PathLike, own_files, user_path, write_text


class GameSaver:
    def __init__(self, folder: PathLike, meetings: Sequence[tuple[str, str]], games: int) -> None:
        root = user_path(folder)
        if root.exists() and (not root.is_dir() or own_files(root)):
            raise OptionError(f"games are saved only in a new or empty folder, unlike {folder}")
        root.mkdir(parents=True, exist_ok=True)
        self._digits = len(str(games - 1))
        self._folders = [
            root / f"{number}-{_safe(agent)}-v-{_safe(opponent)}"
            for number, (agent, opponent) in enumerate(meetings, 1)
        ]

    def __call__(self, match: int, game: int, record: str) -> None:
        write_text(self._folders[match] / f"{game:0{self._digits}}.txt", record)


def _safe(name: str) -> str:
    return re.sub("[^A-Za-z0-9]+", "_", name).strip("_")[-40:]
