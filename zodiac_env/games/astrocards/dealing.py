"""The deal."""

from zodiac_env.core.chance import dealt, mix
from zodiac_env.core.rule import Setup, State, count_bits, rule
from zodiac_env.games.astrocards import state
from zodiac_env.games.astrocards.actions import SET_SIZE, SETS
from zodiac_env.games.astrocards.state import GROUP_COUNT, seat_after

PLANES = SET_SIZE + 1  # a set's main cards, and then its indicator


@rule
def deal(g: State, setup: Setup) -> None:
    """Fill the hands for the round that `g.round` names."""
    first, step = state.starter(g, setup), seat_after(setup, 0, 1)
    planes = dealt(mix(g.chance, g.round), PLANES, SETS, setup.players, first, step)
    for seat in range(setup.players):
        for card in range(SET_SIZE):
            g.hands[SET_SIZE * seat + card] = planes[PLANES * seat + card]
        for group in range(GROUP_COUNT):
            indicators = planes[PLANES * seat + SET_SIZE] & setup.group_sets[group]
            g.indicators[GROUP_COUNT * seat + group] = count_bits(indicators)
