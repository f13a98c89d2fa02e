"""Clash as plain text: the rings cut open and laid flat, so that every line is a column."""

from zodiac_env.games.clash.board import BETWEEN, CONSTELLATION, OUTER
from zodiac_env.games.clash.render.view import View
from zodiac_env.games.clash.text.spaces import RINGS
from zodiac_env.rendering.scene import Scene

SIDE_LETTERS = "XO"
PITCH = 12  # characters from one line to the next


def text(scene: Scene) -> str:
    view = View(scene)
    rings = ",".join(map(str, view.g["rings"]))
    lines = [f"{view.game.title}: rings {rings}, {view.variant()}", "", *_board(view), ""]
    lines += [_player(view, seat) for seat in range(view.game.players)]
    if last := view.last_action():
        lines.append(f"Last action, {last}")
    lines += [": ".join(view.status()), *(f"  {note}" for note in view.notes())]
    return "\n".join(line.rstrip() for line in lines)


def _board(view: View) -> list[str]:
    by_cell = sorted(view.cells, key=view.cells.__getitem__)
    rows = [
        {
            PITCH * k + (PITCH if row == BETWEEN else PITCH // 2): by_cell[6 * row + k]
            for k in range(6)
        }
        for row in range(5)
    ]

    def track(names: dict[int, str]) -> str:
        return _spread({at: _token(view, name) for at, name in names.items()}, "-")

    lines = [_spread(rows[BETWEEN]), track(rows[BETWEEN] | rows[CONSTELLATION])]
    lines.append(_spread(rows[CONSTELLATION]))
    for ring, names in zip(RINGS, rows[OUTER:], strict=True):
        label = ring.upper() + "!" if ring == view.locked else ring
        spokes = _spread(dict.fromkeys(names, "|"))
        lines += [spokes, f"{track(names)} {label}", _spread(names)]
    return lines


def _spread(words: dict[int, str], filler: str = " ") -> str:
    """Each word centred on its column."""
    line = "   "[: min(at - len(word) // 2 for at, word in words.items())]
    for at, word in sorted(words.items()):
        line = line.ljust(at - len(word) // 2, filler) + word
    return line + filler * (1 if 6 * PITCH in words else 4)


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
    who = f"{view.scene.name(seat)}, {view.signs[seat].title()}"
    return f"{pointer} <{seat}> {who}, on {where}; {stars}"
