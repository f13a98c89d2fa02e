"""The PettingZoo environments."""

import copy
import pickle

import numpy as np
import pettingzoo
import pytest
from pettingzoo.test import api_test, seed_test
from pettingzoo.utils import aec_to_parallel, turn_based_aec_to_parallel, wrappers

from tests.games.contracts import BACKENDS
from zodiac_env import IllegalActionError, ZodiacError, astrocards_v0, clash_v0

VARIANTS = {
    "clash": (clash_v0, {"max_turns": 20}),
    "mirror": (clash_v0, {"signs": ("gemini", "gemini"), "max_turns": 20}),
    "strategic": (clash_v0, {"strategic": True}),
    "teams": (clash_v0, {"signs": ("leo", "taurus", "libra", "virgo"), "max_turns": 20}),
    "strategic-teams": (clash_v0, {"players": 4, "strategic": True}),
    "astrocards-2": (astrocards_v0, {"players": 2, "reward": "score"}),
    "astrocards-4": (astrocards_v0, {}),
    "astrocards-6": (astrocards_v0, {"players": 6, "clockwise": False}),
}
# PettingZoo says this of every environment with a mask that is not on a list of its own.
MASK_WARNINGS = (
    "ignore:Observation is not a NumPy array",
    "ignore:Observation space for each agent probably",
    "ignore:Action mask numpy array is all zeros",
)

each_game = pytest.mark.parametrize("variant", ["clash", "astrocards-4"])


def make(variant, **more):
    module, options = VARIANTS[variant]
    return module.env(**options, **more)


def started(variant, steps=0, **more):
    env = make(variant, **more)
    env.reset(seed=3)
    for _ in range(steps):
        env.step(env.batch.random_actions()[0])
    return env


def play_out(env):
    """Play at random to the end. Returns what `last` gave at each step, after the agent's name."""
    given = []
    for agent in env.agent_iter():
        observation, reward, terminated, truncated, _ = env.last()
        given.append((agent, observation["observation"].tolist(), reward, terminated, truncated))
        env.step(None if terminated or truncated else env.unwrapped.batch.random_actions()[0])
    return given


@pytest.mark.slow
@pytest.mark.filterwarnings("error", "ignore:unknown reset option", *MASK_WARNINGS)
@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize("variant", VARIANTS)
def test_pettingzoos_api_test_and_seed_test(variant, backend):
    api_test(make(variant, backend=backend), num_cycles=100)
    seed_test(lambda: make(variant, backend=backend), num_cycles=100 if backend == "numba" else 4)


@pytest.mark.skipif(not hasattr(pettingzoo, "make"), reason="PettingZoo 1.26 has no registry")
@pytest.mark.parametrize(("name", "module"), [("clash", clash_v0), ("astrocards", astrocards_v0)])
def test_it_is_registered_with_pettingzoo(name, module):
    for env in (pettingzoo.make("aec", f"zodiac/{name}-v0", players=2), module.raw_env(players=2)):
        assert env.possible_agents == ["player_0", "player_1"]
        assert env.metadata["name"] == f"{name}_v0"


@pytest.mark.parametrize("variant", ["teams", "astrocards-6"])
def test_types_and_order_are_as_pettingzoo_wants_them(variant):
    env = started(variant)
    while not env.batch.done[0]:
        for agent in env.agents:
            seen = env.observe(agent)
            assert env.observation_space(agent).contains(seen)
            assert seen["action_mask"].dtype == np.int8
            assert seen["action_mask"].any() == (agent == env.agent_selection)
        assert env.state_space.contains(env.state())
        env.step(env.batch.random_actions()[0])
        for by_agent in (env.rewards, env.terminations, env.truncations, env.infos):
            assert list(by_agent) == env.possible_agents
        assert set(map(type, [*env.terminations.values(), *env.truncations.values()])) == {bool}
    assert not any(env.observe(agent)["action_mask"].any() for agent in env.agents)


def test_spaces_are_the_same_in_every_variant_of_a_game():
    for variant, (module, _) in VARIANTS.items():
        env, plain = make(variant), module.env()
        for agent in env.possible_agents:
            assert env.observation_space(agent) == plain.observation_space("player_0")
            assert env.action_space(agent) == plain.action_space("player_0")


def test_the_rewards_that_last_gives_an_agent_sum_to_its_score():
    """A claimer often acts twice running, and gains while another is on turn."""
    env = astrocards_v0.env(players=3, rounds=2, reward="score", subtract_leftovers=True)
    env.reset(seed=0)
    given = play_out(env)
    totals = [sum(row[2] for row in given if row[0] == agent) for agent in env.possible_agents]
    assert totals == env.scores


def test_winner_and_loser_each_get_their_result_once_and_then_leave():
    env = clash_v0.env()
    stars = "aries,jupiter,venus/-"
    start = f"signs=leo,virgo rings=0,0,0 movers=sun1/leo stars={stars}"
    env.reset(options={"position": start})
    env.step(env.string_to_action("place sun0"))
    with pytest.raises(IllegalActionError, match="only action is None"):
        env.step(60)
    results = {agent: rest for agent, _, *rest in play_out(env)}
    assert results == {"player_0": [1, True, False], "player_1": [-1, True, False]}
    with pytest.raises(ZodiacError, match="reset"):
        env.step(None)

    env.reset()
    assert env.last()[1:4] == (0, False, False)
    assert not any(env.rewards.values())


def test_the_turn_limit_truncates_and_pays_nothing():
    env = clash_v0.env(max_turns=1)
    env.reset(seed=0)
    assert [row[2:] for row in play_out(env)[2:]] == [(0, False, True)] * 2


@each_game
@pytest.mark.parametrize("backend", BACKENDS)
def test_an_illegal_action_raises_and_changes_nothing(variant, backend):
    env = started(variant, steps=7, backend=backend)
    twin, mask = copy.deepcopy(env), env.last()[0]["action_mask"]
    legal = int(mask.argmax())
    bad = [mask.argmin(), legal - len(mask), len(mask), 10**30, float(legal), np.nan]
    bad.append(np.timedelta64(legal, "D"))
    for action in [*bad, None, True, str(legal), [legal], np.array([legal, legal])]:
        with pytest.raises(IllegalActionError):
            env.step(action)
    assert play_out(env) == play_out(twin)


@each_game
def test_any_kind_of_integer_is_an_action(variant):
    legal = started(variant).last()[0]["action_mask"].argmax()
    reached = set()
    for kind in (int, np.uint16, np.int64, np.array):
        env = started(variant)
        env.step(kind(legal))
        reached.add(env.position())
    assert len(reached) == 1


@each_game
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_made_mid_turn_plays_on_the_same_and_so_does_its_next_game(variant, clone):
    env = started(variant, steps=9, render_mode="ansi")
    twin = clone(env)
    assert twin.position() == env.position()
    for _ in range(2):
        assert play_out(twin) == play_out(env)
        env.reset()
        twin.reset()


def test_a_pickle_keeps_a_scoring_function_and_the_deals_to_come():
    env = astrocards_v0.env(players=2, rounds=2, scoring=lambda card: len(card.name))
    deck = [card.id for card in env.edition.cards] + [card.group for card in env.edition.cards[::4]]
    env.reset(options={"deals": [[deck[::2], deck[1::2]], [deck[1::2], deck[::2]]]})
    twin = pickle.loads(pickle.dumps(env))
    assert play_out(twin) == play_out(env)
    assert twin.scores == env.scores


def test_reset_honours_the_seed_and_the_options_together():
    env = clash_v0.env(players=4)

    def start(seed):
        env.reset(seed=seed, options={"rings": (3, 1, 5)})
        return env.position()

    assert start(1) == start(1) != start(2)
    assert "rings=3,1,5" in start(1)


def test_an_unknown_reset_key_warns_and_a_bad_value_raises_and_keeps_the_game():
    env = clash_v0.env()
    with pytest.warns(UserWarning, match="Did you mean 'rings'"):
        env.reset(options={"ring": (0, 0, 0)})
    before = env.position()
    with pytest.raises(ZodiacError, match="outer ring"):
        env.reset(seed=1, options={"rings": (12, 0, 0)})
    assert env.position() == before


def test_a_seats_number_observes_as_its_name_does():
    env = started("clash")
    for seat, agent in enumerate(env.agents):
        np.testing.assert_equal(env.observe(seat), env.observe(agent))


def test_an_unknown_keyword_or_agent_gets_the_nearest_name():
    with pytest.raises(ZodiacError, match="Did you mean 'render_mode'"):
        clash_v0.env(rendermode="ansi")
    with pytest.raises(ZodiacError, match="Allowed: player_0, player_1"):
        started("clash").observe("player_2")


@pytest.mark.parametrize(
    "call",
    [
        lambda env: env.step(60),
        lambda env: env.last(),
        lambda env: env.observe("player_0"),
        lambda env: next(env.agent_iter()),
    ],
)
def test_nothing_is_played_before_reset(call):
    with pytest.raises(ZodiacError, match=r"call reset\(\) before"):
        call(clash_v0.env())


@each_game
def test_pettingzoos_own_wrappers_change_nothing(variant):
    env = wrappers.OrderEnforcingWrapper(wrappers.AssertOutOfBoundsWrapper(make(variant)))
    env.reset(seed=3)
    assert play_out(env) == play_out(started(variant))


@each_game
def test_it_converts_to_a_turn_based_parallel_environment(variant):
    env = turn_based_aec_to_parallel(make(variant))
    observations, _ = env.reset(seed=3)
    while env.agents:
        actions = {agent: observations[agent]["action_mask"].argmax() for agent in env.agents}
        observations, *_ = env.step(actions)
    assert env.unwrapped.batch.done[0]


@each_game
def test_the_conversion_that_needs_a_fixed_cycle_is_refused(variant):
    with pytest.raises(AssertionError, match="is_parallelizable"):
        aec_to_parallel(make(variant))


def test_sampling_with_a_mask_is_seeded_and_covers_just_the_legal_actions():
    env = started("clash")
    space, mask = env.action_space("player_0"), env.last()[0]["action_mask"]

    def samples():
        space.seed(0)
        return [space.sample(mask) for _ in range(300)]

    assert samples() == samples()
    assert set(samples()) == set(np.flatnonzero(mask))


@each_game
@pytest.mark.parametrize("flags", ["truncations", "terminations"])
@pytest.mark.parametrize("for_all", [True, False])
def test_a_wrapper_can_end_the_game(variant, flags, for_all):
    env = started(variant, steps=3)
    marked = env.agents[:] if for_all else [env.agent_selection]
    getattr(env, flags).update(dict.fromkeys(marked, True))
    with pytest.raises(IllegalActionError, match="only action is None"):
        env.step(env.batch.random_actions()[0])
    endings = {agent: tuple(ending) for agent, _, _, *ending in play_out(env)}
    terminated = marked if flags == "terminations" else []
    assert endings == {a: (a in terminated, a not in terminated) for a in env.possible_agents}
    env.reset(seed=3)
    assert play_out(env) == play_out(started(variant))


@each_game
def test_the_stock_wrapper_that_ends_a_game_at_an_illegal_action(variant):
    env = wrappers.TerminateIllegalWrapper(make(variant), illegal_reward=-1)
    env.reset(seed=3)
    culprit = env.agent_selection
    env.step(env.last()[0]["action_mask"].argmin())
    rewards = {agent: reward for agent, _, reward, *_ in play_out(env)}
    assert rewards == {agent: -(agent == culprit) for agent in env.possible_agents}
    with pytest.raises(ZodiacError, match="reset"):
        env.unwrapped.step(None)


def test_a_reward_that_a_wrapper_adds_lasts_for_one_step():
    env = started("clash")
    env.rewards["player_0"] += 0.5
    env.step(env.batch.random_actions()[0])
    assert not any(env.rewards.values())


def test_a_torch_scalar_is_an_action():
    import torch

    env = clash_v0.env()
    env.reset(seed=0)
    action = torch.tensor(env.last()[0]["action_mask"]).argmax()
    before = env.unwrapped.batch.position()
    env.step(action)
    assert env.unwrapped.batch.position() != before
