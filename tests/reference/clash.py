"""A plain, slow referee for Zodiac Clash, to hold the engine to seeds/clash.md.

It shares no code with the package. Spaces, signs and actions are their texts.
"""

import copy
from dataclasses import dataclass
from functools import cache

SIGNS = (
    *("aries", "taurus", "gemini", "cancer", "leo", "virgo"),
    *("libra", "scorpio", "sagittarius", "capricorn", "aquarius", "pisces"),
)
LAYOUT = {
    "constellation": SIGNS,
    "outer": ("jupiter", "saturn", "chiron", "pluto", "neptune", "uranus"),
    "inner": ("venus", "mercury", "ceres", "mars", "earth", "moon"),
    "sun": ("sun0", "sun1", "sun2", "sun3", "sun4", "sun5"),
}
SPIN = {"outer": +1, "inner": -1, "sun": +1}


class Board:
    """The geometry of one setting of the rings."""

    def __init__(self, orders, outer, inner, sun):
        self.ring_of = {
            space: ring for ring, order in zip(LAYOUT, orders, strict=True) for space in order
        }
        self.lines = []
        for on_sun in range(6):
            on_inner = (on_sun + sun) % 6
            on_outer = (on_inner + inner) % 6
            on_constellation = (2 * on_outer + outer) % 12
            places = (on_constellation, on_outer, on_inner, on_sun)
            self.lines.append([order[k] for order, k in zip(orders, places, strict=True)])

        # behind[space][neighbour] is the next space in that direction, or None at a line's end.
        self.behind = {space: {} for space in self.ring_of}
        for order in orders:
            for k, space in enumerate(order):
                for way in (-1, +1):
                    neighbour = order[(k + way) % len(order)]
                    self.behind[space][neighbour] = order[(k + 2 * way) % len(order)]
        for line in self.lines:
            for path in ([*line, None], [*reversed(line), None]):
                for k in range(3):
                    self.behind[path[k]][path[k + 1]] = path[k + 2]

    def neighbours(self, space):
        return list(self.behind[space])

    def aligned(self, space):
        return any(space in line for line in self.lines)


turned_board = cache(Board)


@dataclass(frozen=True)
class Star:
    side: int
    protected_in_turn: int | None = None


class Clash:
    """One game. Ask `legal()`, then `play()` one of its answers."""

    def __init__(
        self,
        signs,
        rings,
        strategic=False,
        layout=None,
        least_experienced=0,
        max_turns=200,
        protect_spawns=False,
        aries_spares_protected=False,
        mirror_matches=True,
        powers=None,
        supplies=(10, 10),
        head_start=(0, 0),
        tiebreak=None,
        drawn_stars=((), ()),
    ):
        self.powers = powers or [True] * len(signs)
        self.supplies, self.tiebreak = supplies, tiebreak
        assert mirror_matches or signs[0] != signs[1]
        self.protect_spawns = protect_spawns
        self.aries_spares_protected = aries_spares_protected
        self.signs = list(signs)
        self.strategic = strategic
        self.max_turns = max_turns
        self.orders = tuple(tuple(order) for order in {**LAYOUT, **(layout or {})}.values())
        self.rings = dict(zip(SPIN, rings, strict=True))
        self.stars = {}

        homes = list(signs)
        if homes[0] == homes[1]:
            zodiac = self.orders[0]
            homes[1] = zodiac[(zodiac.index(homes[0]) + 6) % 12]
        # A seat's movers: one space, or two for Gemini.
        self.movers = [
            [home] * (2 if sign == "gemini" else 1) for sign, home in zip(signs, homes, strict=True)
        ]
        if all(self.board.aligned(home) for home in homes):
            self.turn_ring("outer", +1)
        self.order = self.playing_order(homes, least_experienced)
        for side, spaces in enumerate(drawn_stars):
            assert len(spaces) == head_start[side]
            assert all(len(set(spaces) & set(line)) < 3 for line in self.board.lines)
            for space in spaces:
                assert self.empty(space)
                self.stars[space] = Star(side)

        self.turn = 0
        self.taken = []  # the verbs of this turn's actions
        self.tired_twin = None
        self.locked = self.locked_next = None
        self.winner = None
        self.truncated = False

    def playing_order(self, homes, least_experienced):
        seats = range(len(homes))
        off_line = [seat for seat in seats if not self.board.aligned(homes[seat])]
        count = [sum(seat % 2 == side for seat in off_line) for side in (0, 1)]
        first = least_experienced % 2 if count[0] == count[1] else count.index(max(count))

        def lead_first(side):
            return sorted(seats[side::2], key=lambda seat: (seat not in off_line, seat))

        pairs = zip(lead_first(first), lead_first(1 - first), strict=True)
        return [seat for pair in pairs for seat in pair]

    # What can be seen

    @property
    def board(self):
        return turned_board(self.orders, *self.rings.values())

    @property
    def seat(self):
        return self.order[self.turn % len(self.order)]

    @property
    def side(self):
        return self.seat % 2

    @property
    def done(self):
        return self.winner is not None or self.truncated

    @property
    def rewards(self):
        if self.winner is None:
            return [0] * len(self.signs)
        return [1 if seat % 2 == self.winner else -1 for seat in range(len(self.signs))]

    def has_mover(self, space):
        return any(space in spaces for spaces in self.movers)

    def empty(self, space):
        return space not in self.stars and not self.has_mover(space)

    def empty_neighbours(self, space):
        return [near for near in self.board.neighbours(space) if self.empty(near)]

    def mine(self, space):
        return space in self.stars and self.stars[space].side == self.side

    def protected(self, space):
        return space in self.stars and self.stars[space].protected_in_turn == self.turn

    def my_neighbours(self, space):
        return [near for near in self.board.neighbours(space) if self.mine(near)]

    def stars_of(self, side):
        return sum(star.side == side for star in self.stars.values())

    def has_supply(self):
        return self.stars_of(self.side) < self.supplies[self.side]

    def has_line(self):
        return any(all(self.mine(space) for space in line) for line in self.board.lines)

    # What may be done

    def legal(self):
        """The legal actions' texts, sorted."""
        if self.done:
            return []
        if len(self.taken) == 2:
            return sorted(set(self.places()))
        actions = self.basic_actions()
        if self.powers[self.seat]:
            actions += getattr(self, self.signs[self.seat])(self.movers[self.seat][0])
        return sorted(set(actions))

    def basic_actions(self):
        """Those that need no power."""
        if len(self.taken) == 2:
            return self.places()
        actions = [*self.removes(), *self.moves(), *self.spins()]
        return actions if self.strategic else actions + self.places()

    def reach(self):
        return [near for here in self.movers[self.seat] for near in self.board.neighbours(here)]

    def places(self):
        if "place" in self.taken or not self.has_supply():
            return []
        return [f"place {space}" for space in self.reach() if self.empty(space)]

    def removes(self):
        if "remove" in self.taken:
            return []
        return [
            f"remove {space}"
            for space in self.reach()
            if space in self.stars and not self.protected(space)
        ]

    def moves(self):
        spaces = self.movers[self.seat]
        if len(set(spaces)) > 1:
            return []
        return [f"move {space}" for space in self.empty_neighbours(spaces[0])]

    def spins(self):
        return [f"spin {ring}" for ring in SPIN if ring != self.locked]

    def aries(self, here):
        return [
            f"move {space}"
            for space in ("mars", "chiron")
            if not self.has_mover(space)
            and not (self.aries_spares_protected and self.protected(space))
        ]

    def taurus(self, here):
        def chains(chain, end):
            for star in self.my_neighbours(end):
                if star not in chain:
                    yield [*chain, star]
                    if len(chain) < 2:
                        yield from chains([*chain, star], star)

        return [
            f"pull {space} {' '.join(chain)}"
            for space in self.empty_neighbours(here)
            for chain in chains([], here)
        ]

    def gemini(self, here):
        twins = self.movers[self.seat]
        return [
            f"twin {start} {end}"
            for start in twins
            if start != self.tired_twin
            for end in self.board.neighbours(start)
            if self.empty(end) or end in twins
        ]

    def cancer(self, here):
        zodiac = self.orders[0]
        return [f"move {space}" for space in zodiac if here in zodiac and self.empty(space)]

    def leo(self, here):
        return [
            f"spawn {space}"
            for planet in ("mercury", "neptune")
            if self.mine(planet) and self.has_supply()
            for space in self.empty_neighbours(planet)
        ]

    def virgo(self, here):
        return [
            f"push {star} {space}"
            for star in self.my_neighbours(here)
            for space in self.empty_neighbours(star)
        ]

    def libra(self, here):
        ring = self.board.ring_of[here]
        return [f"reverse {ring}"] if ring in SPIN and ring != self.locked else []

    def scorpio(self, here):
        # The mover still stands on `here`, so the second move cannot end there.
        return [
            f"move {second}"
            for first in self.empty_neighbours(here)
            for second in self.empty_neighbours(first)
        ]

    def sagittarius(self, here):
        spaces = ("moon", "jupiter", "sagittarius", "gemini")
        return [f"move {space}" for space in spaces if self.empty(space)]

    def capricorn(self, here):
        return [f"swap {space}" for space in self.board.neighbours(here) if not self.empty(space)]

    def aquarius(self, here):
        group = self.my_neighbours(here)
        for star in group:  # grows as it is read
            group += [near for near in self.my_neighbours(star) if near not in group]
        return [f"move {space}" for star in group for space in self.empty_neighbours(star)]

    def pisces(self, here):
        return [
            f"move {landing}"
            for jumped, landing in self.board.behind[here].items()
            if not self.empty(jumped) and landing is not None and self.empty(landing)
        ]

    # Doing it

    def play(self, action):
        """Play one action, which the caller has found in `legal()`."""
        verb, *words = action.split()
        getattr(self, f"do_{verb}")(*words)
        self.taken.append(verb)
        if self.has_line():
            self.winner = self.side
        elif len(self.taken) == (3 if self.strategic else 2):
            self.next_turn()
        elif len(self.taken) == 2 and not self.places():
            self.winner = 1 - self.side

    def next_turn(self):
        self.turn += 1
        self.taken = []
        self.tired_twin = None
        self.locked, self.locked_next = self.locked_next, None
        if self.has_line():
            self.winner = self.side
        elif self.turn >= self.max_turns:
            counts = [self.stars_of(0), self.stars_of(1)]
            if self.tiebreak == "stars" and counts[0] != counts[1]:
                self.winner = counts.index(max(counts))
            else:
                self.truncated = True

    def turn_ring(self, ring, steps):
        self.rings[ring] = (self.rings[ring] + steps) % (12 if ring == "outer" else 6)

    def go(self, space):
        self.movers[self.seat] = [space] * len(self.movers[self.seat])

    def do_place(self, space):
        self.stars[space] = Star(self.side, protected_in_turn=self.turn + 1)

    def do_spawn(self, space):
        self.stars[space] = Star(self.side, self.turn + 1 if self.protect_spawns else None)

    def do_remove(self, space):
        del self.stars[space]

    def do_move(self, space):
        self.stars.pop(space, None)  # only Aries can land on a star
        self.go(space)

    def do_spin(self, ring):
        self.turn_ring(ring, SPIN[ring])

    def do_reverse(self, ring):
        self.turn_ring(ring, -SPIN[ring])
        self.locked_next = ring

    def do_push(self, start, end):
        self.stars[end] = self.stars.pop(start)

    def do_pull(self, space, *chain):
        vacated = self.movers[self.seat][0]
        self.go(space)
        for star in chain:
            self.do_push(star, vacated)
            vacated = star

    def do_twin(self, start, end):
        twins = self.movers[self.seat]
        twins[twins.index(start)] = end
        self.tired_twin = None if twins[0] == twins[1] else end

    def do_swap(self, space):
        here = self.movers[self.seat][0]
        if space in self.stars:
            self.do_push(space, here)
        self.movers = [[here if at == space else at for at in spaces] for spaces in self.movers]
        self.go(space)

    def after(self, action):
        """A copy of the game with `action` played."""
        game = copy.copy(self)
        game.rings, game.stars, game.taken = dict(self.rings), dict(self.stars), list(self.taken)
        game.movers = [list(spaces) for spaces in self.movers]
        game.play(action)
        return game

    def perft(self, depth):
        """How many sequences of exactly `depth` actions can follow."""
        if depth == 1:
            return len(self.legal())
        return sum(self.after(action).perft(depth - 1) for action in self.legal())
