"""The games that the server keeps: a file each, written after every change."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from zodiac_env.core.signs import NO_SIGN, SIGNS
from zodiac_env.migrations.records import kept_game
from zodiac_env.play.session import Session
from zodiac_env.play.web.menu import Menu
from zodiac_env.play.web.requests import Setup
from zodiac_env.play.web.table import ConflictError, Table
from zodiac_env.records.reading import parse_record
from zodiac_env.support.errors import ParseError, ZodiacError
from zodiac_env.support.files import read_text, write_text

FORMAT, MAX_GAMES = 3, 200
AS_THEY_ARE = ("version", "paused", "handicap")  # of a table's fields
ID = re.compile("[0-9a-f]{16}")


class Store:
    def __init__(self, folder: Path, menu: Menu) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.menu = folder, menu
        self._open: dict[str, Table] = {}

    def add(self, table: Table) -> Table:
        if len(self._files()) >= MAX_GAMES:
            raise ConflictError(f"{MAX_GAMES} games are kept, which is the limit: delete one first")
        self.save(table)
        return self._open.setdefault(table.id, table)

    def save(self, table: Table) -> None:
        session, record = table.session, table.session.record()
        signs = session.g["signs"][: session.game.players]
        about = {  # so that a list of games need replay none
            "title": session.game.title,
            "players": session.names,
            "signs": [SIGNS[sign] for sign in signs if sign != NO_SIGN],
            "actions": len(session.actions),
            "playing": table.is_playing,
            "status": record.result.status,
            "winners": record.result.winners,
            "resigned": record.resigned,
        }
        stored = {
            "format": FORMAT,
            "agents": session.agents,
            "seed": session.seed,
            "setup": table.setup and table.setup.model_dump(),
            **{key: getattr(table, key) for key in AS_THEY_ARE},
            "about": about,
            "record": record.to_text(),
        }
        write_text(self.folder / f"{table.id}.json", json.dumps(stored, indent=1))

    async def get(self, id: str) -> Table:
        if id not in self._open:
            self._open.setdefault(id, await run_in_threadpool(self._load, self._file(id)))
        return self._open[id]

    def delete(self, id: str) -> None:
        self._file(id).unlink()
        self._open.pop(id, None)

    def listed(self) -> list[dict[str, Any]]:
        """The latest first. A damaged one is there too, so that it can be deleted."""
        found = []
        for file in sorted(self._files(), key=lambda file: -file.stat().st_mtime):
            try:
                about = self._stored(file)["about"]
            except ZodiacError as error:
                about = {"fault": str(error)}
            found.append(about | {"id": file.stem, "time": file.stat().st_mtime})
        return found

    def _files(self) -> list[Path]:
        return [file for file in self.folder.glob("*.json") if ID.fullmatch(file.stem)]

    def _file(self, id: str) -> Path:
        if not (ID.fullmatch(id) and (file := self.folder / f"{id}.json").is_file()):
            raise HTTPException(404, "there is no such game here")
        return file

    def _stored(self, file: Path) -> dict[str, Any]:
        with _blamed_on(file):
            stored = kept_game(_read(file), self.menu.agents)
            return stored | {"about": {**stored["about"]}}

    def _load(self, file: Path) -> Table:
        with _blamed_on(file):
            stored = self._stored(file)
            history = parse_record(stored["record"], file.name, reads_files=False).history()
            history.game = self.menu.with_pictures(history.game)
            session = Session(history, stored["agents"], stored["seed"])
            setup = stored["setup"] and Setup(**stored["setup"])
            return Table(session, setup, id=file.stem, **{key: stored[key] for key in AS_THEY_ARE})


@contextmanager
def _blamed_on(file: Path) -> Iterator[None]:
    try:
        yield
    except (LookupError, TypeError, AttributeError, ValidationError) as error:
        raise ParseError(f"{file.name} is damaged: {error!r}") from None


def _read(file: Path) -> dict[str, Any]:
    try:
        stored = json.loads(read_text(file, "the game"))
        version = stored["format"]
    except (ValueError, KeyError, TypeError):
        raise ParseError(f"{file.name} is damaged") from None
    if version not in range(1, FORMAT + 1):
        raise ParseError(f"{file.name} has format {version}: upgrade zodiac_env")
    return stored
