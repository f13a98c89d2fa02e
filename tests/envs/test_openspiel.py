import pickle

import numpy as np
import pyspiel
import pytest

import zodiac_env.openspiel

CLASH = ["zodiac_clash(max_turns=12)", "zodiac_clash(players=4,strategic=true,max_turns=8)"]
CARDS = [
    "zodiac_astrocards",
    "zodiac_astrocards(signs=leo+virgo+aries,rounds=2,first_player=-1,clockwise=false)",
]


def states(name, seed=0):
    state, rng = pyspiel.load_game(name).new_initial_state(), np.random.default_rng(seed)
    while not state.is_terminal():
        yield state
        if state.is_chance_node():
            state.apply_action(pyspiel.sample_action(state.chance_outcomes(), rng.random())[0])
        else:
            state.apply_action(rng.choice(state.legal_actions()))


@pytest.mark.parametrize("name", [*CLASH, *CARDS])
def test_openspiels_own_random_simulation(name):
    pyspiel.random_sim_test(pyspiel.load_game(name), num_sims=1, serialize=True, verbose=False)


@pytest.mark.parametrize("name", CARDS)
def test_a_resampled_history_looks_the_same_to_its_seat_and_to_no_other(name):
    uniform, differed = np.random.default_rng(0).random, 0
    for state in (one for one in states(name) if not one.is_chance_node()):
        seat = len(state.history()) % state.num_players()
        other, rival = state.resample_from_infostate(seat, uniform), (seat + 1) % 3
        assert other.information_state_string(seat) == state.information_state_string(seat)
        assert other.observation_tensor(seat) == state.observation_tensor(seat)
        differed += other.information_state_string(rival) != state.information_state_string(rival)
    assert differed > 50


def test_a_deal_has_the_hand_sizes_of_the_engine_and_hides_them_meanwhile():
    seen = set()
    for state in states("zodiac_astrocards(players=6,first_player=2)"):
        if not state.is_chance_node():
            break
        seen.add((state.information_state_string(0), state.observation_string(0)))
    ours = zodiac_env.make_batch("astrocards", 1, players=6, first_player=2)
    assert len(seen) == 1 and state.current_player() == 2
    assert state.batch().raw["sizes"].tolist() == ours.raw["sizes"].tolist()


def test_options_reach_the_game_and_it_pickles():
    game = pickle.loads(pickle.dumps(pyspiel.load_game("zodiac_clash(signs=leo+pisces)")))
    state = game.new_initial_state()
    for ring in (3, 0, 5):
        state.apply_action(ring)
    assert str(state).startswith("signs=leo,pisces rings=3,0,5")
    assert "place virgo" in map(state.action_to_string, state.legal_actions())
    with pytest.raises(ValueError, match="not legal"):
        state.apply_action(300)
