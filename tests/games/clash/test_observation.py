"""Observations equal a plain computation from the referee's position, in the mover's own frame."""

import random

import numpy as np
import pytest

from tests.games.clash.table import position
from tests.games.contracts import games_in_progress, legal_ids, one_hot, parts, play_beside_referees
from tests.reference.clash import LAYOUT, SIGNS, SPIN, Clash, turned_board
from zodiac_env import make_batch

LANDMARKS = {
    "aries": {"mars", "chiron"},
    "leo": {"mercury", "neptune"},
    "sagittarius": {"moon", "jupiter", "sagittarius", "gemini"},
}


def grid(referee):
    """Each space's row and column. Column k is the line through outer space k."""
    zodiac, outer = referee.orders[:2]
    places = {}
    for line in referee.board.lines:
        between = zodiac[(zodiac.index(line[0]) + 1) % 12]
        places |= {at: (row, outer.index(line[1])) for row, at in enumerate([between, *line])}
    return places


def gaps(board, stars):
    return {at for line in board.lines for at in line if set(line) - {at} <= stars}


def boards_after_a_spin(referee):
    for ring, step in SPIN.items():
        rings = {**referee.rings, ring: referee.rings[ring] + step}
        yield turned_board(referee.orders, *rings.values())


def plain_observation(referee, seat):
    places, order = grid(referee), referee.order
    first_column = min(places[at] for at in referee.movers[seat])[1]
    cells = {at: 6 * row + (column - first_column) % 6 for at, (row, column) in places.items()}
    by_cell = sorted(cells, key=cells.get)

    def plane(spaces):
        return [int(at in spaces) for at in by_cell]

    seats = [*order[order.index(seat) :], *order[: order.index(seat)], None, None][:4]
    twins = sorted(set(referee.movers[referee.seat]), key=cells.get)
    protected = {
        at
        for at, star in referee.stars.items()
        if star.protected_in_turn in (referee.turn, referee.turn + 1)
    }
    seen = {
        "protected": plane(protected),
        "signs": [
            bit for s in seats for bit in one_hot(None if s is None else referee.signs[s], SIGNS)
        ],
        "on_turn": one_hot(referee.seat, seats),
        "actions_left": one_hot(2 + referee.strategic - len(referee.taken), (1, 2, 3)),
        "placed": [int("place" in referee.taken)],
        "removed": [int("remove" in referee.taken)],
        "moved_twin": one_hot(referee.tired_twin, [*twins, ""][:2]),
        "locked_ring": one_hot(referee.locked, SPIN),
        "locking_ring": one_hot(referee.locked_next, SPIN),
        "strategic": [int(referee.strategic)],
        "teams": [int(len(order) == 4)],
        "supplies": [],
        "turns_left": [min(255, referee.max_turns - referee.turn)],
    }
    for name, other in zip(("own", "next", "partner", "last"), seats, strict=True):
        seen[f"{name}_mover"] = plane([] if other is None else referee.movers[other])
    for sign, spaces in LANDMARKS.items():
        seen[f"{sign}_spaces"] = plane(spaces if sign in referee.signs else [])
    spun = list(boards_after_a_spin(referee))
    for name, side in (("own", seat % 2), ("other", 1 - seat % 2)):
        stars = {at for at, star in referee.stars.items() if star.side == side}
        seen[f"{name}_stars"] = plane(stars)
        seen[f"{name}_gaps"] = plane(gaps(referee.board, stars))
        seen[f"{name}_spin_gaps"] = plane({at for board in spun for at in gaps(board, stars)})
        seen[f"{name}_winning_spins"] = [int(bool(gaps(board, stars) & stars)) for board in spun]
        seen["supplies"].append(10 - len(stars))
    return seen


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        {"max_turns": 50},
        {"max_turns": 50, "players": 4, "layout": {"inner": LAYOUT["inner"][::-1]}},
        {"max_turns": 20, "strategic": True},
    ],
    ids=["base", "teams", "strategic"],
)
def test_every_slice_of_every_seats_observation(options):
    rng, rings = random.Random(0), (5, 2, 3)
    batch = make_batch("clash", 24, seed=2, **options)
    batch.reset(options={"rings": rings})
    rules = {key: value for key, value in options.items() if key != "players"}
    referees = [Clash([SIGNS[sign] for sign in signs], rings, **rules) for signs in batch.signs]
    lit = set()

    def choose(legal):
        """Favours placing, so that lines come close."""
        weights = {"place": 6, "reverse": 6, "remove": 0.3}
        return rng.choices(legal, [weights.get(text.split()[0], 1) for text in legal])[0]

    def compare(index, referee):
        if not referee.done:
            seat = rng.randrange(batch.players)
            seen = parts(batch, batch.observe(seat)[index])
            assert seen == plain_observation(referee, seat), batch.position(index)
            lit.update(name for name, values in seen.items() if any(values))

    play_beside_referees([batch], referees, choose, compare)
    never_lit = set(batch.observation_slices) - lit
    assert never_lit <= {"strategic", "placed", "teams", "partner_mover", "last_mover"}


def test_turns_left_is_clipped_and_not_wrapped():
    batch = make_batch("clash", 1, max_turns=1000)
    assert parts(batch, batch.observe()[0])["turns_left"] == [255]


def test_the_full_view_is_seat_0s():
    batch = games_in_progress("clash", 10, 30)
    assert np.array_equal(batch.state(), batch.observe(0))


@pytest.mark.parametrize("sign", sorted(set(SIGNS) - set(LANDMARKS)))
def test_one_shape_on_the_board_looks_and_plays_alike_wherever_it_lies(sign):
    rng = random.Random(sign)
    shape = [(2, 0), (2, 1), (3, 1), (1, 0), (0, 5), (3, 0), (4, 2), (1, 3)]  # rows and columns

    def laid_out():
        rings, shift = (rng.randrange(12), rng.randrange(6), rng.randrange(6)), rng.randrange(6)
        referee = Clash(("leo", "virgo"), rings)
        referee.rings = dict(zip(SPIN, rings, strict=True))
        spaces = {place: at for at, place in grid(referee).items()}
        at, *stars, rival_at = (spaces[row, (column + shift) % 6] for row, column in shape)
        mine, theirs = " ".join(stars[:4]), " ".join(stars[4:])
        return position(sign, at, mine, theirs, rival_at=rival_at, rings=rings).batch

    first, *others = (laid_out() for _ in range(8))
    assert len({batch.position() for batch in others}) > 1
    for batch in others:
        assert np.array_equal(batch.observe(), first.observe())
        assert np.array_equal(batch.action_mask(), first.action_mask())
        # Twins that part along a ring have two frames, either of which may be used.
        legal = np.array([a for text, a in legal_ids(first).items() if not text.startswith("twin")])
        played = [each.take(0 * legal) for each in (first, batch)]
        for children in played:
            children.step(legal)
        assert np.array_equal(played[0].observe(), played[1].observe())
