"""Which rule forbids an action. The engine decides what is legal; this only explains."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from zodiac_env.core.signs import SIGNS
from zodiac_env.games.clash.actions import ACTIONS_A_TURN
from zodiac_env.games.clash.board import CELLS, neighbour
from zodiac_env.games.clash.powers import ARIES_SPACES, LANDMARKS, LEO_SPACES
from zodiac_env.games.clash.text.spaces import RINGS, Spaces

POWERS = {
    "pull": "taurus", "twin": "gemini", "spawn": "leo",
    "push": "virgo", "reverse": "libra", "swap": "capricorn",
}  # fmt: skip
LONGER_MOVES = {
    "aries": "Aries may also go to mars or chiron",
    "cancer": "Cancer goes further only from one constellation space to another",
    "scorpio": "Scorpio may also go two spaces, but only through an empty one",
    "sagittarius": "Sagittarius may also go to moon, jupiter, sagittarius or gemini",
    "aquarius": "Aquarius goes further only through a connected group of its own stars",
    "pisces": "Pisces may also jump one neighbouring object, to the space straight behind it",
}


class Turn:
    """The position by the spaces' names. Each verb's method yields the rules that it breaks."""

    def __init__(self, spaces: Spaces, setup: np.void, g: np.void) -> None:
        def on(*boards: int) -> list[str]:
            return [name for board in boards for name in spaces.names_on(board, g["rings"])]

        seat = int(g["seat"])
        self.g, self.spaces, self.sign = g, spaces, SIGNS[g["signs"][seat]]
        self.setup, self.supply = setup, int(setup["supplies"][seat % 2])
        self.power = "" if setup["powerless"] >> seat & 1 else self.sign
        self.names = spaces.names_by_cell(g["rings"])
        self.mover, self.movers = on(g["movers"][seat]), on(*g["movers"])
        self.own, self.stars = on(g["stars"][seat % 2]), on(*g["stars"])
        self.protected, self.moved_twin = on(g["protected"]), on(g["moved_twin"])

    def objections(self, verb: str, *words: str) -> Iterator[str]:
        if POWERS.get(verb, self.sign) != self.sign:
            yield f"only {POWERS[verb].title()} may {verb}, and you are {self.sign.title()}"
        if verb in POWERS and not self.power:
            yield f"{self.sign.title()} plays without its power in this game"
        if self.g["taken"] == ACTIONS_A_TURN and verb != "place":
            yield "in the strategic variant you must end your turn by placing a star"
        yield from getattr(self, verb)(*words)

    def place(self, space: str) -> Iterator[str]:
        if self.g["strategic"] and self.g["taken"] < ACTIONS_A_TURN:
            yield "in the strategic variant you place a star only after your two actions"
        if self.g["placed"]:
            yield "you may place only once a turn"
        yield from self._needs_supply()
        yield from self._needs_reach(space)
        yield from self._needs_empty(space)

    def remove(self, space: str) -> Iterator[str]:
        if self.g["removed"]:
            yield "you may remove only once a turn"
        if space not in self.stars:
            yield f"there is no star on {space}"
        yield from self._needs_unprotected(space)
        yield from self._needs_reach(space)

    def move(self, space: str) -> Iterator[str]:
        if len(self.mover) > 1:
            yield "the twins are apart, so move one of them with: twin FROM TO"
        if space in self.mover:
            yield f"your mover is already on {space}"
        warping = self.power == "aries" and space in LANDMARKS[ARIES_SPACES]
        if warping and self.setup["aries_spares_protected"]:
            yield from self._needs_unprotected(space)
        for objection in self._needs_empty(space):
            can_swap = self.power == "capricorn" and space in self._beside(*self.mover)
            yield objection + f"; to trade places, write: swap {space}" * can_swap
        for objection in self._needs_reach(space):
            further = LONGER_MOVES.get(self.sign)
            if further and not self.power:
                further = f"{self.sign.title()} plays without its power in this game"
            yield ". ".join(filter(None, [objection, further]))

    def spin(self, ring: str) -> Iterator[str]:
        if self.g["locked"] == RINGS.index(ring):
            yield f"Libra reversed the {ring} ring in the last turn, so it is locked in this one"

    def reverse(self, ring: str) -> Iterator[str]:
        layout = self.spaces.layout
        under = next((name for name in layout if self.mover[0] in layout[name]), "sun")
        if under != ring:
            yield f"Libra reverses only the ring that it stands on, and you are on the {under} ring"
        yield from self.spin(ring)

    def spawn(self, space: str) -> Iterator[str]:
        planets = [planet for planet in LANDMARKS[LEO_SPACES] if planet in self.own]
        if not planets:
            yield "Leo spawns only while a star of its own is on mercury or neptune"
        yield from self._needs_supply()
        if space not in self._beside(*planets):
            yield f"{space} is not next to your star on {' or '.join(planets)}"
        yield from self._needs_empty(space)

    def swap(self, space: str) -> Iterator[str]:
        yield from self._needs_reach(space)
        yield f"there is nothing on {space} to trade places with, so write: move {space}"

    def twin(self, source: str, target: str) -> Iterator[str]:
        if source not in self.mover:
            yield f"you have no twin on {source}"
        if source in self.moved_twin:
            yield f"the twin on {source} has moved in this turn, and may not move again"
        yield from self._needs_link(source, target)
        yield from self._needs_empty(target)

    def push(self, source: str, target: str) -> Iterator[str]:
        yield from self._needs_own_star(source)
        yield from self._needs_reach(source)
        yield from self._needs_link(source, target)
        yield from self._needs_empty(target)

    def pull(self, space: str, *chain: str) -> Iterator[str]:
        yield from self._needs_reach(space)
        yield from self._needs_empty(space)
        if len(set(chain)) < len(chain):
            yield "a star may be in the chain only once"
        for star in chain:
            yield from self._needs_own_star(star)
        yield from self._needs_reach(chain[0])
        for ahead, behind in pairwise(chain):
            yield from self._needs_link(ahead, behind)

    def _beside(self, *spaces: str) -> list[str]:
        cells = (neighbour(self.names.index(space), way) for space in spaces for way in range(4))
        return list(dict.fromkeys(self.names[cell] for cell in cells if cell < CELLS))

    def _needs_reach(self, space: str) -> Iterator[str]:
        if space not in (beside := self._beside(*self.mover)):
            yield f"{space} is not next to your mover, whose neighbours are {', '.join(beside)}"

    def _needs_link(self, source: str, target: str) -> Iterator[str]:
        if target not in (beside := self._beside(source)):
            yield f"{target} is not next to {source}, whose neighbours are {', '.join(beside)}"

    def _needs_empty(self, space: str) -> Iterator[str]:
        if space in self.stars or space in self.movers:
            yield f"{space} is not empty: a {'star' if space in self.stars else 'mover'} is there"

    def _needs_unprotected(self, space: str) -> Iterator[str]:
        if space in self.protected:
            yield f"the star on {space} was placed in the last turn, so it is protected in this one"

    def _needs_own_star(self, space: str) -> Iterator[str]:
        if space not in self.own:
            yield f"you have no star on {space}"

    def _needs_supply(self) -> Iterator[str]:
        if len(self.own) == self.supply:
            yield f"all {self.supply} of your stars are on the board"
