from collections import Counter

import numpy as np
import pytest

from tests.training.small import small
from zodiac_env import SIGNS, load_agent
from zodiac_env.training.checkpoint import Checkpoint, Learner
from zodiac_env.training.model import Model
from zodiac_env.training.ppo.pool import Pool, noted_results
from zodiac_env.training.run import Run


def pool_of(signs, **options):
    return Pool(Run(None, Model(small(options=options)), Checkpoint()), list(map(Learner, signs)))


def draw(pool, failures=(), seed=0, others=("random", "greedy")):
    learner, rng = Learner("leo", failures=dict(failures)), np.random.default_rng(seed)
    return pool.draw(learner, list(map(load_agent, others)), 0.4, rng)


def test_a_learner_meets_most_often_those_it_loses_to():
    pool, shares = pool_of(SIGNS), Counter()
    failures = dict.fromkeys([*pool.members, "random"], 0.0) | {"virgo@current": 0.9, "greedy": 0.5}
    for seed in range(50):
        drawn = draw(pool, failures, seed)
        shares.update(dict(zip((a.name for a in drawn.agents), drawn.weights, strict=True)))
    assert shares["virgo@current"] > 10 * shares["aries@current"] > 0
    assert shares["greedy"] > 10 * shares["random"] > 0
    assert shares["greedy"] + shares["random"] == pytest.approx(0.6 * 50)


def test_a_team_rival_brings_three_other_signs():
    drawn = draw(pool_of(SIGNS, players=4))
    for rival in drawn.agents[2:]:
        assert len({policy.sign for policy in rival.network.policies} - {"leo"}) == 3
    assert len(drawn.partner.network.policies) == 12


@pytest.mark.parametrize("players", [2, 4])
def test_a_new_lone_learner_meets_itself_as_every_sign_and_no_stand_in(players):
    drawn = draw(pool_of(["leo"], players=players), others=[])
    [rival] = drawn.agents
    assert (rival.name, drawn.weights) == ("leo@current", [1])
    assert rival.signs(small().make_game()) == SIGNS


def test_only_its_own_learner_finishes_a_game_for_one_that_is_gone():
    pool = pool_of(["leo"])
    assert pool.successor("leo@512").name == "leo@current"
    assert pool.successor("runs/moved") is None and pool.successor("leo") is None


def test_a_truncation_counts_as_not_winning():
    ends = {"greedy": np.array([4, 0, 0]), "random": np.array([2, 1, 1]), "unmet": np.zeros(3)}
    assert noted_results({"greedy": 1.0}, ends) == {"greedy": 0.5, "random": 0.5}
