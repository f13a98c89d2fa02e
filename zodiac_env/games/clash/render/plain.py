"""Clash as plain text: the rings cut open and laid flat, so that every line is a column."""

from collections.abc import Iterator

from zodiac_env.games.clash.board import SPIN_STEPS
from zodiac_env.games.clash.render.view import View
from zodiac_env.games.clash.text.spaces import RINGS
from zodiac_env.rendering.scene import Scene

SIDE_LETTERS = "XO"
FIRST, PITCH, COLUMNS = 3, 6, 12  # in characters: the first space's middle, and each step after it


def text(scene: Scene) -> str:
    view = View(scene)
    rings = ",".join(map(str, view.g["rings"]))
    lines = [f"{view.game.title}: rings {rings}, {view.variant()}", "", *_board(view), ""]
    lines += [_player(view, seat) for seat in range(view.game.players)]
    if last := view.last_action():
        lines += [f"Last action, {last}", *_turning(scene)]
    lines += [": ".join(view.status()), *(f"  {note}" for note in view.notes())]
    return "\n".join(line.rstrip() for line in lines)


def _board(view: View) -> list[str]:
    """The constellations keep their columns, and each other space stands under its line's."""
    names, turned = view.game.spaces.names, _turned(view.scene)
    fixed = dict(enumerate(names[:COLUMNS]))
    lines = [_spread({k: name for k, name in fixed.items() if k % 2 == row}) for row in (1, 0)]
    lines.append(_track(view, fixed, "fixed", 0))
    column = {
        view.cells[name] % 6: k for k, name in fixed.items() if k % 2 == view.g["rings"][0] % 2
    }
    for index, ring in enumerate(RINGS):
        on_ring = names[COLUMNS + 6 * index :][:6]
        spaces = {column[view.cells[name] % 6]: name for name in on_ring}
        label = ring.upper() + "!" if ring == view.locked else ring
        track = _track(view, spaces, label, turned.get(ring, 0))
        lines += [_spread(dict.fromkeys(spaces, "|")), track, _spread(spaces)]
    return lines


def _turned(scene: Scene) -> dict[str, int]:
    """The ring that the last action turned, if any: 1 for clockwise, and -1 for the other way."""
    verb, _, ring = scene.last_action.partition(" ")
    if ring not in RINGS:
        return {}
    return {ring: int(SPIN_STEPS[RINGS.index(ring)]) * (1 if verb == "spin" else -1)}


def _turning(scene: Scene) -> Iterator[str]:
    for ring, step in _turned(scene).items():
        riders = RINGS[RINGS.index(ring) + 1 :]
        carrying = f", carrying {' and '.join(riders)}" * bool(riders)
        yield f"  the {ring} ring turned {'to the right' if step > 0 else 'to the left'}{carrying}"


def _track(view: View, spaces: dict[int, str], label: str, step: int) -> str:
    """A ring's spaces, with arrowheads between them if it has just been turned."""
    words = {k: _token(view, name) for k, name in spaces.items()}
    if step:
        words = dict.fromkeys(range(COLUMNS), ">>>" if step > 0 else "<<<") | words
    return f"{_spread(words, '-').ljust(PITCH * COLUMNS, '-')} {label}"


def _spread(words: dict[int, str], filler: str = " ") -> str:
    """Each word centred on its column."""
    line = ""
    for column, word in sorted(words.items()):
        line = line.ljust(FIRST + PITCH * column - len(word) // 2, filler) + word
    return line


def _token(view: View, name: str) -> str:
    if name in view.stars:
        left, right = (
            "**" if name in view.winning_spaces else "[]" if name in view.protected else "()"
        )
        return left + SIDE_LETTERS[view.stars[name]] + right
    return next((f"<{seat}>" for seat, names in enumerate(view.movers) if name in names), "( )")


def _player(view: View, seat: int) -> str:
    pointer = ">" if seat == view.seat and not view.done else " "
    where = " and ".join(view.movers[seat]) + " (both twins)" * int(view.twins_together(seat))
    stars = f"({SIDE_LETTERS[seat % 2]}) {view.supplies[seat % 2]} in supply"
    who = f"{view.scene.name(seat)}, {view.role(seat)}"
    return f"{pointer} <{seat}> {who}, on {where}; {stars}"
