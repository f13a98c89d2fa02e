"""A position as one line of text."""

from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.games import contracts
from tests.games.contracts import BACKENDS, FUZZ, games_in_progress, mutations, splices
from zodiac_env import clash_v0, make_batch
from zodiac_env.support.errors import ParseError

LAYOUT = {"outer": ["pluto", "saturn", "chiron", "jupiter", "neptune", "uranus"]}
VARIANTS = [{}, {"players": 4}, {"strategic": True}, {"layout": LAYOUT, "max_turns": 45}]
VALID = "signs=gemini,leo rings=3,0,5 movers=mars,sun0/leo stars=moon,pluto/-"


@cache
def sample_positions(players):
    batches = [
        games_in_progress("clash", 60, 40, players=players, strategic=strategic)
        for strategic in (False, True)
    ]
    return [batch.position(index) for batch in batches for index in range(len(batch))]


@pytest.mark.slow
@pytest.mark.parametrize("options", VARIANTS, ids=["base", "teams", "strategic", "layout"])
def test_a_game_rebuilt_from_its_text_plays_on_the_same(options):
    contracts.assert_positions_round_trip(games_in_progress("clash", 300, 80, **options), steps=9)


@pytest.mark.parametrize("backend", BACKENDS)
def test_the_environment_starts_from_a_position(backend):
    env = clash_v0.env(backend=backend)
    env.reset(seed=0, options={"position": f"{VALID} seat=1"})
    assert env.agent_selection == "player_1"
    env.step(env.unwrapped.string_to_action("place virgo"))
    assert "stars=pluto,moon/virgo" in env.unwrapped.position()


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("rings=3,0,5", "", "rings is missing"),
        ("3,0,5", "12,0,5", "outer ring"),
        ("gemini,leo", "gemini,leo,aries", "3 signs"),
        ("gemini,leo", "virgo,leo", "2 movers"),
        ("moon,pluto", "moon,mars", "two objects are on mars"),
        ("moon,pluto", "moon,vulcan", "vulcan"),
        ("moon,pluto", "cancer,jupiter,venus,sun1", "already won"),
        ("/-", "/- protected=moon", "protected"),
        ("/-", "/- locked=sun", "Libra"),
        ("/-", "/- used=remove", "taken=0"),
        ("/-", "/- seat=2", "seat"),
    ],
)
def test_an_impossible_position_is_refused_with_the_cause(old, new, problem):
    with pytest.raises(ParseError, match=problem):
        make_batch("clash", 1).reset(options={"position": VALID.replace(old, new)})


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 4])
@FUZZ
@given(data=st.data())
def test_any_text_is_a_playable_position_or_is_refused(players, data):
    texts = sample_positions(players)
    text = data.draw(st.one_of(splices(texts), mutations(texts), st.text()))
    batch = make_batch("clash", 1, seed=0, players=players)
    contracts.assert_position_plays_or_is_refused(batch, text, steps=8)
