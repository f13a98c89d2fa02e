"""Puts the parts together, and listens."""

import contextlib
import os
import socket
from collections.abc import AsyncIterator, Sequence
from pathlib import Path
from typing import Any

import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from zodiac_env.play.web.guard import Guard
from zodiac_env.play.web.menu import Menu
from zodiac_env.play.web.routes import Api
from zodiac_env.play.web.store import Store
from zodiac_env.play.web.thinkers import Thinkers
from zodiac_env.rendering.film import FILES
from zodiac_env.support.errors import OptionError
from zodiac_env.support.files import user_path

PAGE = Path(__file__).with_name("page")
EVERY_ADDRESS = ("0.0.0.0", "::")


def serve(
    host: str,
    port: int,
    other_hosts: Sequence[str],
    agents: Sequence[str],
    files: dict[str, Any],
    folder: Path | None,
) -> None:
    """Until Ctrl-C. `files` are game options that name one, such as an edition."""
    data = Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share") / "zodiac_env" / "games"
    with _listening(host, port) as listener:
        menu = Menu(agents, files)
        store, thinkers = Store(user_path(folder or data), menu), Thinkers()

        @contextlib.asynccontextmanager
        async def lifespan(_: Starlette) -> AsyncIterator[None]:
            name = socket.gethostname() if host in EVERY_ADDRESS else host
            name = f"[{name}]" if ":" in name else name
            print(f"Open http://{name}:{listener.getsockname()[1]}/ in a browser.", flush=True)
            print(f"Games are kept in {store.folder}. Ctrl-C stops the server.", flush=True)
            yield

        routes = [
            Mount("/api", routes=Api(menu, store, thinkers).routes()),
            Mount("/viewer", StaticFiles(directory=FILES)),
            Mount("/", StaticFiles(directory=PAGE, html=True)),
        ]
        everywhere = host in EVERY_ADDRESS
        names = [host, *other_hosts, *[socket.gethostname()] * everywhere]
        guard = Middleware(Guard, names=names, any_address=everywhere)
        app = Starlette(routes=routes, middleware=[guard], lifespan=lifespan)
        settings = uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1, ws="none")
        server = _Server(settings)
        server.thinkers = thinkers
        with contextlib.suppress(KeyboardInterrupt):
            server.run([listener])


class _Server(uvicorn.Server):
    thinkers: Thinkers

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """Requests that wait for a thought get their answer first."""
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
