"""The requests that the page makes. Each answers with JSON, and a refusal with its `error`."""

from collections.abc import Awaitable, Callable
from dataclasses import asdict, replace
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from zodiac_env.core.birthdays import sign_of_birthday
from zodiac_env.play.review import summed_up
from zodiac_env.play.review_text import for_page
from zodiac_env.play.seating import level_name, strongest_agent
from zodiac_env.play.web import starting, thoughts
from zodiac_env.play.web.requests import Look, Pasted, Setup, body, read
from zodiac_env.play.web.store import Store
from zodiac_env.play.web.table import ConflictError, Table
from zodiac_env.play.web.thinkers import Thinkers
from zodiac_env.rendering.film import Art, board_data, notes_data
from zodiac_env.support.checks import whole_number
from zodiac_env.support.errors import ZodiacError

CANDIDATES = 5  # shown with a hint
Handler = Callable[[Request], Awaitable[Any]]


class Api:
    """Handlers change a table only between `await`s, so none sees another's work half done."""

    def __init__(self, store: Store, thinkers: Thinkers) -> None:
        self.menu, self.store, self.thinkers = store.menu, store, thinkers

    def routes(self) -> list[Route]:
        at_table = {
            "GET": (self.position, self.preview, self.activity, self.record),
            "POST": (
                *(self.act, self.undo, self.resign, self.reseat, self.pause, self.rematch),
                *(self.think, self.hint, self.review),
            ),
        }
        return [
            _route("GET", "/menu", self.choices),
            _route("GET", "/birthday", self.birthday),
            _route("POST", "/handicap", self.handicap),
            _route("GET", "/games", self.kept),
            _route("POST", "/games", self.create),
            _route("POST", "/records", self.upload),
            _route("POST", "/positions", self.paste),
            _route("GET", "/games/{id}", self._at_table(self.view)),
            _route("DELETE", "/games/{id}", self.delete),
            _route("POST", "/games/{id}/cancel", self.cancel),
            *(
                _route(method, "/games/{id}/" + handler.__name__, self._at_table(handler))
                for method, handlers in at_table.items()
                for handler in handlers
            ),
        ]

    async def choices(self, request: Request) -> Any:
        return self.menu.data()

    async def kept(self, request: Request) -> Any:
        return {"kept": await run_in_threadpool(self.store.listed)}

    async def birthday(self, request: Request) -> Any:
        return {"sign": sign_of_birthday((await read(request, Look)).word)}

    async def handicap(self, request: Request) -> Any:
        return {"text": starting.chosen_game(self.menu, await read(request, Setup), 0)[1]}

    async def create(self, request: Request) -> Any:
        setup = await read(request, Setup)
        source = None if setup.source is None else await self.store.get(setup.source)
        return {"id": self.store.add(starting.new_game(self.menu, setup, source)).id}

    async def upload(self, request: Request) -> Any:
        table = await run_in_threadpool(starting.from_record, self.menu, await body(request))
        return {"id": self.store.add(table).id}

    async def paste(self, request: Request) -> Any:
        given = await read(request, Pasted)
        table = starting.from_position(self.menu, given.game, given.position)
        return {"id": self.store.add(table).id}

    async def rematch(self, table: Table, look: Look) -> Any:
        return {"id": self.store.add(starting.rematch(self.menu, table, look.agent)).id}

    async def view(self, table: Table, look: Look) -> Any:
        return table.view(look) | {"absent": starting.absent_agents(self.menu, table)}

    async def position(self, table: Table, look: Look) -> Any:
        return table.position(_number(table, look), look)

    async def preview(self, table: Table, look: Look) -> Any:
        """The board after an action that is not played."""
        table.require_turn(look.version, of_person=True)
        table.require_open("a preview")
        session, after = table.session, table.session.batch.take(0)
        after.step([action := after.string_to_action(look.action)])
        scene = replace(session.scene(None), g=after.raw[0], before=session.g, action=action)
        art: Art = {}
        return {"board": board_data(scene, look.screen, art), "art": art}

    async def activity(self, table: Table, look: Look) -> Any:
        return {"activity": self.thinkers.activity(table.id)}

    async def record(self, table: Table, look: Look) -> Any:
        table.require_open("the record")
        saving = f'attachment; filename="{table.session.game.name}-{table.id}.txt"'
        text = table.session.record().to_text()
        return PlainTextResponse(text, headers={"Content-Disposition": saving})

    async def act(self, table: Table, look: Look) -> Any:
        _require_choosing(table, look)
        table.session.play(table.session.batch.string_to_action(look.action))
        return await self._changed(table, look)

    async def undo(self, table: Table, look: Look) -> Any:
        table.require_turn(look.version)
        table.session.undo()
        return await self._changed(table, look)

    async def resign(self, table: Table, look: Look) -> Any:
        table.require_turn(look.version)
        people = table.session.people
        if (seat := people[0] if len(people) == 1 else look.seat) not in people:
            raise ConflictError("only a person can resign, and of several, one must be named")
        table.session.resign(seat)
        return await self._changed(table, look)

    async def reseat(self, table: Table, look: Look) -> Any:
        table.require_turn(look.version)
        starting.reseat(self.menu, table, look.agent)
        return await self._changed(table, look)

    async def pause(self, table: Table, look: Look) -> Any:
        table.paused = look.paused
        self.store.save(table)
        return {}

    async def think(self, table: Table, look: Look) -> Any:
        """The agent on turn plays one action."""
        table.require_turn(look.version, of_person=False)
        agent, number = table.session.agents[table.session.seat], len(table.session.actions)
        action = await self._ask(table, thoughts.action, agent, number)
        if table.version != look.version:  # an earlier request waited for the same job
            return await self.view(table, look)
        table.session.play(action)
        return await self._changed(table, look)

    async def hint(self, table: Table, look: Look) -> Any:
        if (number := _number(table, look)) < len(table.session.actions):
            table.require_open("a hint for an earlier position")
        elif table.keeps_secrets:
            _require_choosing(table, look)
        hint = await self._ask(table, thoughts.hint, table.adviser, number)
        if table.version != look.version:
            raise ConflictError("the game has moved on since then")
        return {
            "agent": hint.agent,
            "notes": notes_data(hint.notes),
            "figures": hint.figures,
            "offer": table.offer(number, hint.best),
            "candidates": [asdict(candidate) for candidate in hint.candidates[:CANDIDATES]],
        }

    async def review(self, table: Table, look: Look) -> Any:
        """Judge some more actions, and give all that is judged so far."""
        if table.is_playing:
            raise ConflictError("a review waits for the game's end")
        session, judged = table.session, len(table.verdicts)
        if judged < len(session.actions):
            found, explained = await self._ask(table, thoughts.verdicts, None, judged)
            part = slice(judged, judged + len(found))
            table.verdicts[part], table.explained[part] = found, explained
        spec = strongest_agent(session.game)
        review = summed_up(level_name(session.game, spec) or spec, session.history, table.verdicts)
        done = len(table.verdicts) == len(session.actions)
        return for_page(review, session.history, table.explained) | {"done": done}

    async def cancel(self, request: Request) -> Any:
        self.thinkers.cancel(request.path_params["id"])
        return {}

    async def delete(self, request: Request) -> Any:
        self.store.delete(request.path_params["id"])
        return await self.cancel(request)

    def _at_table(self, handler: Callable[[Table, Look], Awaitable[Any]]) -> Handler:
        async def handle(request: Request) -> Any:
            look = await read(request, Look)
            return await handler(await self.store.get(request.path_params["id"]), look)

        return handle

    async def _ask(
        self, table: Table, thought: thoughts.Thought, agent: str | None, number: int
    ) -> Any:
        """Of the position after `number` actions. Without an agent, the strongest is asked."""
        game, history = table.session.game, table.session.history
        self.menu.agent(game, spec := agent or strongest_agent(game))
        question = thoughts.Question(spec, table.session.seed, history, number)
        return await self.thinkers.think(table.id, table.version, thought, question)

    async def _changed(self, table: Table, look: Look) -> Any:
        table.changed()
        self.thinkers.cancel(table.id)
        self.store.save(table)
        return await self.view(table, look)


def _number(table: Table, look: Look) -> int:
    total = len(table.session.actions)
    return total if look.at is None else whole_number("at", look.at, 0, total)


def _require_choosing(table: Table, look: Look) -> None:
    table.require_turn(look.version, of_person=True)
    if table.viewer(look.seat) not in (None, table.session.seat):
        raise ConflictError(f"first pass the screen to {table.session.names[table.session.seat]}")


def _route(method: str, path: str, handler: Handler) -> Route:
    async def answer(request: Request) -> Response:
        try:
            found = await handler(request)
            return found if isinstance(found, Response) else JSONResponse(found)
        except HTTPException as error:
            status, reason = error.status_code, error.detail
        except (ZodiacError, ClientDisconnect) as error:
            status, reason = 409 if isinstance(error, ConflictError) else 400, str(error)
        except OSError as error:
            status, reason = 507, f"the game could not be saved: {error.strerror}"
        return JSONResponse({"error": reason.encode(errors="replace").decode()}, status)

    return Route(path, answer, methods=[method])
