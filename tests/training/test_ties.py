import numpy as np
import pytest

from tests.training.small import small
from zodiac_env.envs.seats import Seats
from zodiac_env.training.ppo.sparring import SparringEnv


@pytest.mark.parametrize("reward", ["outcome", "score"])
def test_a_two_player_tie_pays_the_learner_nothing(reward):
    worthless = dict.fromkeys(["white", "blue", "red", "yellow"], 0)
    config = small(game="astrocards", options={"players": 2, "reward": reward, "values": worthless})
    env = SparringEnv(Seats(config.make_game(), 4, None, "random"), config)
    env.reset()
    ended = 0
    for _ in range(100):
        _, rewards, done, _ = env.step(env.seats.batch.random_actions())
        assert not np.any(rewards)
        ended += done.sum()
    assert ended >= 4
