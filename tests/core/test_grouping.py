"""Playing games in groups changes nothing but the time taken."""

import numpy as np
import pytest

from zodiac_env import make_batch
from zodiac_env.core.compiled.grouping import BLOCK, FEWEST
from zodiac_env.core.rule import GROUPS, groupings
from zodiac_env.games.clash import rules
from zodiac_env.games.clash.actions import ACTIONS


@pytest.mark.parametrize("games", [FEWEST - 1, FEWEST, BLOCK + 1])
def test_each_selected_game_plays_once(games):
    compiled, plain = (
        make_batch("clash", games, seed=1, backend=backend, max_turns=5)
        for backend in ("numba", "numpy")
    )
    rng = np.random.default_rng(0)
    for share in np.linspace(0, 1.5, 25):
        selected = rng.random(games) < share
        for batch in (compiled, plain):
            batch.step(batch.random_actions(), selected)
        assert compiled.raw.tobytes() == plain.raw.tobytes()
    assert compiled.done.all()


def test_clashs_groups_are_in_range_for_every_sign_and_action():
    state = make_batch("clash", 1, seed=0, backend="numpy").raw.view(np.recarray)
    groups = set()
    for sign in range(12):
        for taken in range(2):
            state.signs, state.taken = sign, taken
            groups |= {int(groupings[rules.play](state[0], action)) for action in range(ACTIONS)}
    assert groups <= set(range(GROUPS))
