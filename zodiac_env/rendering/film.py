"""A game as plain data for a web page, and the page that steps through it without a server."""

import base64
import hashlib
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, get_args

import numpy as np

from zodiac_env.rendering import vectors
from zodiac_env.rendering.board import Note, Screen
from zodiac_env.rendering.history import History
from zodiac_env.rendering.scene import Scene, drawing_of, is_drawn

FILES = Path(__file__).with_name("viewer")
# Each after those that it imports.
MODULES = ("dom", "stage", "board", "notes", "players", "moves", "verdicts", "viewer", "replay")
Art = dict[str, str]  # SVG by its name, which follows from its content


def art_name(markup: str) -> str:
    return base64.urlsafe_b64encode(
        hashlib.blake2b(markup.encode(), digest_size=9).digest()
    ).decode()


def board_data(scene: Scene, screen: Screen, art: Art) -> dict[str, Any]:
    """Layers name their art, which is added to `art`."""
    canvas, targets, scrolls = drawing_of(scene).board(scene, screen)
    layers = []
    for markup, key, x, y, degrees, scale, was in vectors.layers(canvas):
        art[name := art_name(markup)] = markup
        place = round(x, 1), round(y, 1), round(degrees % 360, 1), round(scale, 3)
        layers.append((name, key, *place, was if was != key else ""))
    return {
        "size": (canvas.width, canvas.height),
        "scrolls": scrolls,
        "layers": layers,
        "targets": [(word, *it.box, it.round, it.label) for word, it in targets.items()],
    }


def summary_data(scene: Scene, art: Art) -> dict[str, Any]:
    headline, detail, notes, players, task = drawing_of(scene).summary(scene)
    game, winners = scene.game, scene.winners
    scores = game.scores(np.array([scene.g]))[0].tolist()
    seats = []
    for seat, (colour, role, stock, emblem) in enumerate(players):
        markup = vectors.document(emblem) if emblem else ""
        art[name := art_name(markup)] = markup
        seats.append(
            {
                "name": scene.name(seat),
                "colour": vectors.hex_colour(colour),
                "role": role,
                "stock": stock,
                "emblem": name,
                "score": scores[seat] if game.has_points else None,
                "won": seat in winners and len(winners) < game.players,
            }
        )
    on_turn = None if scene.g["done"] else int(scene.g["seat"])
    return {
        "headline": headline,
        "task": task,
        "detail": detail,
        "notes": notes,
        "players": seats,
        "seat": on_turn,
        "done": scene.done,
    }


def notes_data(notes: Iterable[Note]) -> list[dict[str, Any]]:
    return [note._asdict() for note in notes]


def move_data(history: History, index: int) -> dict[str, Any]:
    told = history.told(index)
    return {**told._asdict(), "round_end": told.round_end and told.round_end._asdict()}


def page(
    history: History,
    seat: int | None = None,
    numbers: range | None = None,
    analysis: dict[str, Any] | None = None,
) -> str:
    """One HTML file. `seat` is whose view to show, and `numbers` which positions."""
    numbers = numbers or range(len(history.states))
    art: Art = {}
    rows: dict[tuple[Any, ...], int] = {}  # most layers and targets recur, so each is written once

    def pooled(scene: Scene, screen: Screen) -> dict[str, Any]:
        board = board_data(scene, screen, art)
        board["targets"] = [target[:-1] for target in board["targets"]]  # nothing reads the label
        for part in ("layers", "targets"):
            board[part] = [rows.setdefault(row, len(rows)) for row in board[part]]
        return board

    positions = [
        {**summary_data(scene, art), "boards": {it: pooled(scene, it) for it in get_args(Screen)}}
        for scene in (history.scene(number, seat) for number in numbers)
    ]
    film = {
        "first": numbers[0],
        "moves": [move_data(history, index) for index in numbers[:-1]],
        "positions": positions,
        "rows": list(rows),
        "art": art,
        "analysis": analysis,
    }
    # The modules as one, since a page that is opened as a file can import nothing.
    source = "".join((FILES / f"{name}.js").read_text("utf-8") for name in MODULES)
    script = re.sub(r"^(import .*\n|export )", "", source, flags=re.MULTILINE)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return _html("replay", history=history, film=film, script=script, digest=digest)


def notebook_html(history: History) -> str | None:
    """In a frame, so that neither the notebook nor the page reaches the other's script or style."""
    return _html("frame", page=page(history)) if is_drawn(history.game) else None


def _html(template: str, **values: Any) -> str:
    import jinja2

    pages = jinja2.Environment(loader=jinja2.FileSystemLoader(FILES), autoescape=True)
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return pages.get_template(f"{template}.html.jinja").render(values)
