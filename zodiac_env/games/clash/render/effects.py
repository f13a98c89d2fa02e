"""What an action does to the lines, and to what the movers can reach, in words."""

from collections.abc import Iterator
from itertools import chain, islice

from zodiac_env.games.clash.render.view import View
from zodiac_env.rendering.board import Note
from zodiac_env.rendering.scene import Scene
from zodiac_env.rendering.words import listed

NUMBERS = {2: "two", 3: "three", 4: "all four"}
WORTH_TELLING = 2  # stars on a line
Line = list[str]


def effects(scene: Scene) -> list[Note]:
    after = View(scene)
    action = _Action(after.earlier(), after)
    told = [*islice(chain(action.on_lines(), action.on_reach()), 2)] or [action.plainly()]
    return [*told, *islice(action.harm(), 1)]


class _Action:
    def __init__(self, before: View, after: View) -> None:
        self.before, self.after = before, after
        self.verb, *self.names = after.scene.last_action.split()
        self.seat, self.side, self.other = before.seat, before.seat % 2, 1 - before.seat % 2
        self.rival_seat = int(before.g["after"][before.seat])
        self.player, self.rival = before.title(self.seat), before.title(self.rival_seat)

    def on_lines(self) -> Iterator[Note]:
        before, after = self.before, self.after
        for line, stars in _stronger(after, before, self.side):
            gaps = [name for name in line if name not in stars]
            lacking = f", which lacks only {gaps[0]}" if len(gaps) == 1 else ""
            yield Note(f"It makes {_stars(stars)} on {_name(line)}{lacking}.", (*line,))
        for line, stars in _stronger(before, after, self.other):
            yield Note(f"It breaks up {self.rival}'s {_stars(stars)} on {_name(line)}.", (*stars,))
        for line, stars in _strong(after, self.other):
            in_the_way = {*after.stars_of(self.side, line), *after.movers[self.seat]} & {*line}
            if in_the_way - {*before.stars, *before.movers[self.seat]}:
                yield Note(f"It blocks {self.rival}'s {_stars(stars)} on {_name(line)}.", (*line,))
        if self.verb == "reverse":
            yield Note(f"{self.rival} may not spin it back in the next turn.", (*self.names,))

    def on_reach(self) -> Iterator[Note]:
        before, after = self.before, self.after
        gained = _reach(after, self.seat) - _reach(before, self.seat)
        for line, stars in _strong(after, self.side):
            if gaps := [name for name in line if name in gained and name not in stars]:
                where = f"{listed(gaps)}, which {_name(line)} lacks"
                yield Note(f"It brings {self.player} beside {where}.", (*gaps, *stars))
        for line, stars in _strong(after, self.other):
            if prey := [name for name in stars if name in gained]:
                where = f"{listed(prey)}, to remove it from {_name(line)}"
                yield Note(
                    f"It brings {self.player} beside {self.rival}'s star on {where}.", (*prey,)
                )
        lost = _reach(before, self.rival_seat) - _reach(after, self.rival_seat)
        wanted = (
            name
            for side in (0, 1)
            for line, stars in _strong(before, side)
            for name in line
            if (name in stars) == (side == self.side)  # our stars, and the gaps among theirs
        )
        if denied := [name for name in dict.fromkeys(wanted) if name in lost]:
            yield Note(f"It takes {listed(denied)} out of {self.rival}'s reach.", (*denied,))

    def harm(self) -> Iterator[Note]:
        before, after = self.before, self.after
        for line, stars in _stronger(after, before, self.other):
            yield Note(f"It gives {self.rival} {_stars(stars)} on {_name(line)}.", (*stars,), True)
        for line, stars in _stronger(before, after, self.side):
            what = f"{self.player}'s own {_stars(stars)}"
            yield Note(f"It breaks up {what} on {_name(line)}.", (*stars,), True)

    def plainly(self) -> Note:
        """Of an action that changes no line of two stars."""
        before, after, space = self.before, self.after, self.names[-1]
        if self.verb in ("place", "spawn", "push"):
            for line in after.lines():
                if space in line and after.stars_of(self.other, line):
                    return Note(f"It stands in {self.rival}'s way on {_name(line)}.", (*line,))
                if space in line:
                    return Note(f"It makes a start on {_name(line)}.", (*line,))
            return Note(f"A spin of the outer ring will put {space} on a line.", (space, "outer"))
        if len(after.stars) < len(before.stars):
            owner = self.player if before.stars[space] == self.side else self.rival
            return Note(f"It sends a star back to {owner}'s supply.", (space,))
        if gained := sorted(_reach(after, self.seat) - _reach(before, self.seat)):
            return Note(f"It brings {self.player} beside {listed(gained)}.", (*gained,))
        return Note(f"It leaves {self.player}'s reach and both sides' best lines as they are.")


def _strong(view: View, side: int) -> list[tuple[Line, list[str]]]:
    """The lines that a side is building, each with its stars, the fullest first."""
    held = [(line, view.stars_of(side, line)) for line in view.lines()]
    return sorted((it for it in held if len(it[1]) >= WORTH_TELLING), key=lambda it: -len(it[1]))


def _stronger(view: View, other: View, side: int) -> list[tuple[Line, list[str]]]:
    """Those with more stars than any line through the same spaces has in the other view."""
    theirs = [(set(line), len(other.stars_of(side, line))) for line in other.lines()]
    return [
        (line, stars)
        for line, stars in _strong(view, side)
        if all(count < len(stars) for spaces, count in theirs if spaces & {*stars})
    ]


def _reach(view: View, seat: int) -> set[str]:
    movers = {name for names in view.movers for name in names}
    return {*view.beside(*view.movers[seat])} - movers


def _name(line: Line) -> str:
    return f"the line from {line[0]}"


def _stars(stars: list[str]) -> str:
    return f"{NUMBERS[len(stars)]} stars"
