from collections import Counter

import numpy as np
import pytest

from zodiac_env import SIGNS, load_agent
from zodiac_env.agents.policy import Policy
from zodiac_env.registry import make_game
from zodiac_env.training.ppo.pool import draw_opponents, noted_results, sign_of

MEMBERS = [f"{sign}@current" for sign in SIGNS]


def draw(failures, seed=0, **options):
    scripted = [load_agent("random"), load_agent("greedy")]
    return draw_opponents(
        make_game("clash", options), "leo", scripted, MEMBERS,
        lambda name: Policy("clash", sign_of(name), {}, {}), failures, 0.4,
        np.random.default_rng(seed),
    )  # fmt: skip


def test_a_learner_meets_most_often_those_it_loses_to():
    failures = dict.fromkeys([*MEMBERS, "random"], 0.0) | {"virgo@current": 0.9, "greedy": 0.5}
    shares = Counter()
    for seed in range(50):
        drawn = draw(failures, seed)
        shares.update(dict(zip((a.name for a in drawn.agents), drawn.weights, strict=True)))
    assert shares["virgo@current"] > 10 * shares["aries@current"] > 0
    assert shares["greedy"] > 10 * shares["random"] > 0
    assert shares["greedy"] + shares["random"] == pytest.approx(0.6 * 50)


def test_a_team_rival_brings_three_other_signs():
    drawn = draw({}, players=4)
    for rival in drawn.agents[2:]:
        assert len({policy.sign for policy in rival.policies} - {"leo"}) == 3
    assert len(drawn.partner.policies) == 11


def test_a_truncation_counts_as_not_winning():
    ends = {"greedy": np.array([4, 0, 0]), "random": np.array([2, 1, 1]), "unmet": np.zeros(3)}
    assert noted_results({"greedy": 1.0}, ends) == {"greedy": 0.5, "random": 0.5}
