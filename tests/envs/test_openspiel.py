import copy
import json
import pickle
from dataclasses import replace

import numpy as np
import pyspiel
import pytest
from open_spiel.python.observation import make_observation

import zodiac_env.openspiel
from zodiac_env.games.astrocards.edition import Edition, load_edition

CLASH = ["zodiac_clash(max_turns=12)", "zodiac_clash(players=4,strategic=true,max_turns=8)"]
CLASH += ["zodiac_clash(head_start=[3;1],powers=[false;true],tiebreak=stars,max_turns=6)"]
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


@pytest.mark.slow
@pytest.mark.parametrize("name", [*CLASH, *CARDS])
def test_openspiels_own_random_simulation(name):
    pyspiel.random_sim_test(pyspiel.load_game(name), num_sims=1, serialize=True, verbose=False)


@pytest.mark.slow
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


def test_a_head_start_is_drawn_star_by_star():
    state = pyspiel.load_game("zodiac_clash(signs=leo+pisces,head_start=[3;1])").new_initial_state()
    for ring in (0, 0, 0):
        state.apply_action(ring)

    def spaces():
        return {
            state.action_to_string(cell).split()[-1]: cell for cell, _ in state.chance_outcomes()
        }

    for space in ("mars", "pluto"):
        state.apply_action(spaces()[space])
    assert len(spaces()) == 24 and not {"leo", "libra", "sun3"} & set(spaces())
    for space in ("moon", "sun3"):
        state.apply_action(spaces()[space])
    assert "stars=pluto,mars,moon/sun3" in str(state)


def test_options_reach_the_game_and_it_pickles():
    game = pickle.loads(pickle.dumps(pyspiel.load_game("zodiac_clash(signs=leo+pisces)")))
    state = game.new_initial_state()
    for ring in (3, 0, 5):
        state.apply_action(ring)
    assert str(state).startswith("signs=leo,pisces rings=3,0,5")
    assert "place virgo" in map(state.action_to_string, state.legal_actions())
    with pytest.raises(ValueError, match="not legal"):
        state.apply_action(300)


TWO_VALUES = '[{"white": 1, "red": 2.5}, {"blue": 3}]'


def odd_edition():
    """Its text has every mark that OpenSpiel splits at."""
    first, *others = load_edition().cards
    return json.dumps(
        {"csv": Edition("odd", (replace(first, name='a=(b), "c"; |d/'), *others)).to_csv()}
    )


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("clash", {"signs": "leo,pisces"}),
        ("clash", {"signs": "leo, pisces, aries, virgo"}),
        ("astrocards", {"values": '{"white": 1, "red": 2}', "first_player": -1}),
        ("astrocards", {"values": TWO_VALUES, "signs": "leo,pisces"}),
        ("astrocards", {"scoring": "brightness"}),
        ("astrocards", {"edition": odd_edition()}),
    ],
    ids=["signs", "teams", "values", "rounds", "scoring", "edition"],
)
def test_a_game_and_its_states_come_back_from_their_text_and_their_pickles(name, parameters):
    game = pyspiel.load_game(f"zodiac_{name}", parameters)
    assert game.batch.game.options != type(game.batch.game)().options
    for twin in (pyspiel.load_game(str(game)), pickle.loads(pickle.dumps(game))):
        assert twin.batch.game.options == game.batch.game.options and str(twin) == str(game)
    assert f"players={game.num_players()}" in str(game)
    state = next(one for one in states(str(game)) if not one.is_chance_node())
    state.apply_action(state.legal_actions()[0])
    _, read = pyspiel.deserialize_game_and_state(pyspiel.serialize_game_and_state(game, state))
    for twin in (read, pickle.loads(pickle.dumps(state)), copy.deepcopy(state)):
        assert (str(twin), twin.history()) == (str(state), state.history())
        assert twin.information_state_string(1) == state.information_state_string(1)


def test_a_mapping_can_be_typed_in_a_games_text_and_bad_json_is_named():
    game = pyspiel.load_game('zodiac_astrocards(values={"white":1;"red":2})')
    assert game.batch.game.options["values"] == {"white": 1, "blue": 10, "red": 2, "yellow": 25}
    with pytest.raises(zodiac_env.ParseError, match="values is not JSON"):
        pyspiel.load_game("zodiac_astrocards(values={white})")


def observed(state, seat, public, private, recall):
    kind = pyspiel.IIGObservationType(
        public_info=public,
        perfect_recall=recall,
        private_info=getattr(pyspiel.PrivateInfoType, private),
    )
    observer = make_observation(state.get_game(), kind)
    observer.set_from(state, seat)
    return observer.string_from(state, seat), None if recall else observer.tensor.tolist()


@pytest.mark.slow
@pytest.mark.parametrize("recall", [False, True])
@pytest.mark.parametrize("public", [False, True])
@pytest.mark.parametrize(
    ("private", "hands"), [("NONE", set()), ("SINGLE_PLAYER", {0}), ("ALL_PLAYERS", {0, 1, 2})]
)
def test_an_observer_shows_the_hands_that_it_is_asked_for(private, hands, public, recall):
    state = next(one for one in states(CARDS[1]) if len(one.history()) == 131)
    uniform, seen = np.random.default_rng(0).random, observed(state, 0, public, private, recall)
    for kept in range(3):  # the other two hands are dealt again
        other = state.resample_from_infostate(kept, uniform)
        assert (observed(other, 0, public, private, recall) == seen) == (hands <= {kept})
    assert (observed(state, 1, public, private, recall) == seen) == (hands != {0})
    state.apply_action(state.legal_actions()[0])
    if private == "NONE":
        after = observed(state, 0, public, private, recall)
        assert (after[0].strip() != seen[0].strip()) == public


@pytest.mark.parametrize(
    ("name", "drawn", "impossible"),
    [
        ("zodiac_clash", [], 12),
        ("zodiac_clash", [], -2),
        ("zodiac_clash", [0], 6),
        ("zodiac_clash(players=4)", [0, 0, 0, 4], 4),
        ("zodiac_astrocards", [], 4),
        ("zodiac_astrocards", [1] * 31, 1),
    ],
)
def test_an_impossible_chance_outcome_is_refused_and_changes_nothing(name, drawn, impossible):
    state = pyspiel.load_game(name).new_initial_state()
    for outcome in drawn:
        state.apply_action(outcome)
    before = str(state), state.chance_outcomes()
    with pytest.raises(zodiac_env.IllegalActionError, match=f"chance cannot draw {impossible}"):
        state.apply_action(impossible)
    assert (str(state), state.chance_outcomes()) == before and state.history() == drawn
