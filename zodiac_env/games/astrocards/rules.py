"""The rules of a round: what is legal, what it scores, and whose turn follows."""

from zodiac_env.core.chance import below
from zodiac_env.core.rule import (
    Bool,
    Int,
    Setup,
    State,
    anywhere,
    bit_at,
    inlined_rule,
    lookup,
    lowest_bit,
    rule,
    when,
    where,
    without_lowest,
)
from zodiac_env.games.astrocards import actions, state
from zodiac_env.games.astrocards.actions import OPENS, SET_SIZE, SETS
from zodiac_env.games.astrocards.dealing import deal
from zodiac_env.games.astrocards.state import GROUP_COUNT, MAIN_CARDS, POINT, SEATS, seat_after

WHOLE_SET = 0b1111


@rule
def draw(g: State, setup: Setup) -> None:
    first = setup.first_player
    if first == state.DRAWN:
        first = below(g.chance, state.MAX_ROUNDS, setup.players)  # the deals have the labels below
    g.padding[state.FIRST_PLAYER] = first
    for seat in range(SEATS):
        g.signs[seat] = setup.signs[seat]
        g.scores[seat] = 0
    deal(g, setup)


@rule
def begin_round(g: State, setup: Setup) -> None:
    """With the hands dealt, the opening goes once round the table."""
    _clear_table(g, setup)
    _find_player(g, setup)


@rule
def _clear_table(g: State, setup: Setup) -> None:
    for card in range(SET_SIZE):
        g.table[card] = 0
    for seat in range(setup.players):
        g.voids[seat] = g.lacks[seat] = 0
        g.sizes[seat] = state.hand_size(g, seat)
    g.seat = g.resume = state.starter(g, setup)
    g.openings = setup.players


@inlined_rule
def points(g: State, setup: Setup, seat: Int, chosen_set: Int, cards: Int) -> Int:
    """What some of a set's cards are worth to a seat: double in the set of its own sign."""
    first = MAIN_CARDS * state.round_of(g, setup) + chosen_set
    total = lookup(setup.values, first) * bit_at(cards, 0)
    for card in range(1, SET_SIZE):
        total = total + lookup(setup.values, first + SETS * card) * bit_at(cards, card)
    return total * (1 + (g.signs[seat] == chosen_set))


@rule
def _gain(g: State, setup: Setup, seat: Int, amount: Int) -> None:
    g.scores[seat] += amount
    if setup.pay_points:
        g.rewards[seat] += amount / POINT


@rule
def play(g: State, setup: Setup, action: Int) -> None:
    seat, kind = g.seat, action // SETS
    chosen_set = action - SETS * kind
    shown = state.shown_cards(g, chosen_set)
    cards = actions.cards_played(kind, shown)
    state.lay_down(g, seat, chosen_set, cards)
    scoring = cards if setup.score_openings else cards * (kind >= OPENS)
    _gain(g, setup, seat, points(g, setup, seat, chosen_set, scoring))

    completed = shown | cards == WHOLE_SET
    pass_on(g, setup)
    when(completed, _claim, g, setup, seat, chosen_set)
    # After a claim, the seat on turn is the one that played its indicator.
    when((g.sizes[seat] == 0) | (g.sizes[g.seat] == 0), _end_round, g, setup)
    _find_player(g, setup)


@rule
def pass_on(g: State, setup: Setup) -> None:
    openings = g.openings
    g.seat = where(openings == 1, g.resume, seat_after(setup, g.seat, 1))
    g.openings = openings - (openings > 0)


@rule
def _claim(g: State, setup: Setup, completer: Int, completed_set: Int) -> None:
    """The first holder of the group's indicator scores the set, and then opens another."""
    group = setup.groups[completed_set]
    holder = completer + group * 0
    passed = g.indicators[GROUP_COUNT * holder + group] == 0
    while anywhere(passed):
        g.lacks[holder] |= (1 << group) * passed
        holder = seat_after(setup, holder, 1 * passed)
        passed = g.indicators[GROUP_COUNT * holder + group] == 0
    g.indicators[GROUP_COUNT * holder + group] -= 1
    g.sizes[holder] -= 1
    _gain(g, setup, holder, points(g, setup, holder, completed_set, WHOLE_SET))
    g.seat, g.openings, g.resume = holder, 1, seat_after(setup, completer, 1)


@rule
def offered_sets(g: State) -> tuple[Int, Bool]:
    """The sets in which the seat on turn must play if it can, and whether that is to open one."""
    unopened, open_sets = _sets_to_play(g)
    return _offer(g, unopened, open_sets)


@rule
def _sets_to_play(g: State) -> tuple[Int, Int]:
    started = state.started_sets(g)
    return state.ALL_SETS ^ started, started ^ state.complete_sets(g)


@rule
def _offer(g: State, unopened: Int, open_sets: Int) -> tuple[Int, Bool]:
    opening = (g.openings > 0) | (open_sets == 0)
    return where(opening, unopened, open_sets), opening


@rule
def held_sets(g: State, seat: Int) -> Int:
    hand = state.hand_of(g, seat)
    return hand[0] | hand[1] | hand[2] | hand[3]


@rule
def _find_player(g: State, setup: Setup) -> None:
    unopened, open_sets = _sets_to_play(g)
    stuck = ~g.done & (_offer(g, unopened, open_sets)[0] & held_sets(g, g.seat) == 0)
    when(stuck, _skip, g, setup, unopened, open_sets)
    offered, opening = _offer(g, unopened, open_sets)
    _allow_plays(g, offered, opening)


@rule
def _skip(g: State, setup: Setup, unopened: Int, open_sets: Int) -> None:
    """Pass over each seat that cannot play. Everyone sees what that proves about its hand."""
    stuck, offered = ~g.done, _offer(g, unopened, open_sets)[0]
    while anywhere(stuck):
        when(stuck, _skip_one, g, setup, offered)
        offered = _offer(g, unopened, open_sets)[0]
        stuck = offered & held_sets(g, g.seat) == 0


@rule
def _skip_one(g: State, setup: Setup, offered: Int) -> None:
    g.voids[g.seat] |= offered
    pass_on(g, setup)


@rule
def find_legal(g: State) -> None:
    offered, opening = offered_sets(g)
    _allow_plays(g, offered, opening)


@rule
def _allow_plays(g: State, offered: Int, opening: Bool) -> None:
    """A set is opened with one card, and added to with any of its cards that the hand has."""
    offered = offered * ~g.done
    to_open = offered * opening
    actions.offer(g, state.hand_of(g, g.seat), to_open, offered ^ to_open)


@rule
def _end_round(g: State, setup: Setup) -> None:
    if setup.subtract_leftovers:
        for seat in range(setup.players):
            _gain(g, setup, seat, -_hand_value(g, setup, seat))
    last = g.round + 1 == setup.rounds
    when(last, _finish, g, setup)
    if setup.rounds > 1:
        when(~last, _next_round, g, setup)


@rule
def _hand_value(g: State, setup: Setup, seat: int) -> Int:
    total, sets = g.round * 0, held_sets(g, seat)
    while anywhere(sets != 0):
        held_set = where(sets != 0, lowest_bit(sets), 0)
        cards = state.held_cards(g, seat, held_set) * (sets != 0)
        total = total + points(g, setup, seat, held_set, cards)
        sets = without_lowest(sets)
    return total


@rule
def _next_round(g: State, setup: Setup) -> None:
    g.round += 1
    deal(g, setup)
    _clear_table(g, setup)


@rule
def _finish(g: State, setup: Setup) -> None:
    g.done = True
    for seat in range(0 if setup.pay_points else setup.players):
        g.rewards[seat] = outcome(g, setup, seat)


@rule
def outcome(g: State, setup: Setup, seat: Int) -> Int:
    """The top scores share 1 and the others share -1. If all tie, nobody gains."""
    best = g.scores[0]
    for other in range(1, setup.players):
        best = where(g.scores[other] > best, g.scores[other], best)
    winners = best * 0
    for other in range(setup.players):
        winners = winners + (g.scores[other] == best)
    losers = setup.players - winners
    share = where(g.scores[seat] == best, 1 / winners, -1 / (losers + (losers == 0)))
    return where(losers == 0, 0.0, share)
