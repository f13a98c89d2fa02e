"""What a request may hold, and its limits."""

from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import Request

from zodiac_env.rendering.board import Screen
from zodiac_env.support.errors import OptionError

MAX_BYTES, MAX_ACTIONS = 1_000_000, 2000  # of a request or an upload
Text = Annotated[str, Field(max_length=200)]
Count = Annotated[int, Field(ge=0, lt=2**53)]


class Fields(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Seat(Fields):
    agent: str | None = None  # None for a person
    name: Text = ""
    sign: Text | None = None


class Setup(Fields):
    game: Text = ""
    settings: dict[Text, bool | int] = Field(default_factory=dict)
    seats: Annotated[list[Seat], Field(min_length=2, max_length=8)]
    even: bool = False  # with the handicap for the signs
    seed: Count | None = None
    source: Text | None = None  # a game to play on from after `at` actions, or else to start anew
    at: Count | None = 0


class Pasted(Fields):
    game: Text
    position: Annotated[str, Field(max_length=10_000)]


class Look(Fields):
    seat: Count | None = None  # the person who is at the screen
    screen: Screen = "desktop"
    at: Count | None = None  # the position after so many actions
    action: Text = ""
    word: Text = ""
    agent: Text | None = None  # for the seats of those that this server lacks
    paused: bool = False
    version: Count | None = None  # of the table as the page knows it, which any change needs


Read = TypeVar("Read", bound=Fields)


async def body(request: Request) -> bytes:
    content = b""
    async for part in request.stream():
        if len(content := content + part) > MAX_BYTES:
            raise HTTPException(413, f"an upload may have {MAX_BYTES:,} bytes")
    return content


async def read(request: Request, kind: type[Read]) -> Read:
    """From the query of a GET, and otherwise from JSON."""
    try:
        if request.method == "GET":
            return kind.model_validate(dict(request.query_params))
        return kind.model_validate_json(await body(request))
    except ValidationError as error:
        fault: Any = error.errors()[0]
        place = ".".join(map(str, fault["loc"])) or "the request"
        raise OptionError(f"{place}: {fault['msg']}") from None
