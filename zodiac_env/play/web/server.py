"""Puts the parts together, and listens."""

import asyncio
import contextlib
import mimetypes
import os
import socket
import tempfile
import threading
import webbrowser
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import uvicorn
from starlette.responses import HTMLResponse
from starlette.routing import BaseRoute, Mount, Route, Router
from starlette.staticfiles import StaticFiles

from zodiac_env.play.web import thoughts
from zodiac_env.play.web.guard import Guard
from zodiac_env.play.web.menu import Menu
from zodiac_env.play.web.routes import Api
from zodiac_env.play.web.store import Store
from zodiac_env.play.web.table import Table
from zodiac_env.play.web.thinkers import Thinkers
from zodiac_env.rendering.film import FILES
from zodiac_env.support.errors import OptionError
from zodiac_env.support.files import user_path

PAGE = Path(__file__).with_name("page")
EVERY_ADDRESS = ("0.0.0.0", "::")
TYPES = {".js": "text/javascript", ".css": "text/css", ".html": "text/html"}


class Server(uvicorn.Server):
    """Each way to run it lasts until Ctrl-C."""

    def __init__(self, host: str = "127.0.0.1", port: int = 0, names: Sequence[str] = ()) -> None:
        everywhere, self.listener = host in EVERY_ADDRESS, _listening(host, port)
        self.router, self.thinkers = Router(), Thinkers()
        self.exercises: list[thoughts.Exercise] = []  # to warm up with
        name = socket.gethostname() if everywhere else host
        app = Guard(self.router, [host, name, *names], any_address=everywhere)
        self.url = (
            f"http://{f'[{name}]' if ':' in name else name}:{self.listener.getsockname()[1]}/"
        )
        super().__init__(
            uvicorn.Config(
                app, log_level="warning", timeout_graceful_shutdown=1, ws="none", lifespan="off"
            )
        )

    def serve_games(self, menu: Menu, folder: Path | None, warm_up: bool) -> None:
        self.exercises = thoughts.exercises(menu.games.values() if warm_up else ())
        data = Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share") / "zodiac_env" / "games"
        store = Store(user_path(folder or data), menu)
        said = f"Open {self.url} in a browser.\nGames are kept in {store.folder}."
        self._run(self._site(store), said)

    def open_game(self, menu: Menu, table: Table) -> None:
        asked = {table.adviser, *table.session.agents}
        self.exercises = [
            it for it in thoughts.exercises([table.session.game]) if it[1].agent in asked
        ]
        with tempfile.TemporaryDirectory() as folder:
            store = Store(Path(folder), menu)
            self._open(self._site(store), f"#game/{store.add(table).id}")

    def open_page(self, html: str) -> None:
        """One that states its own policy."""
        policy = {"Content-Security-Policy": "frame-ancestors 'none'"}
        self._open([Route("/", lambda _: HTMLResponse(html, headers=policy))])

    def _site(self, store: Store) -> list[BaseRoute]:
        for suffix, kind in TYPES.items():  # or Windows's registry would choose
            mimetypes.add_type(kind, suffix)
        return [
            Mount("/api", routes=Api(store, self.thinkers).routes()),
            Mount("/viewer", StaticFiles(directory=FILES)),
            Mount("/", StaticFiles(directory=PAGE, html=True)),
        ]

    def _open(self, routes: list[BaseRoute], place: str = "") -> None:
        # In a thread, since some browsers' commands last for as long as they are open.
        threading.Thread(target=webbrowser.open, args=[self.url + place], daemon=True).start()
        self._run(routes, f"If no browser opens, go to {self.url}{place} in one.")

    def _run(self, routes: list[BaseRoute], said: str) -> None:
        self.router.routes = routes
        with self.listener, contextlib.suppress(KeyboardInterrupt):
            print(f"{said} Ctrl-C stops the server.", flush=True)
            self.run([self.listener])

    def handle_exit(self, sig: int, frame: Any) -> None:
        """A second Ctrl-C would cut the shutdown short, which takes a second at most."""
        super().handle_exit(sig, frame)
        self.force_exit = False

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self.warming = asyncio.create_task(self.thinkers.warm_up(self.exercises))

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Requests that wait for a thought get their answer first."""
        self.warming.cancel()
        self.thinkers.close()
        await super().shutdown(sockets)


def _listening(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        reason = str(error.strerror).partition(" (while")[0]
        raise OptionError(f"cannot listen on {host}, port {port}: {reason}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or answers wait for 40 ms
    return listener
