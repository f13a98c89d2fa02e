"""A user's subclass of a game is played by the shipped agents, by its own rules."""

import pytest

from zodiac_env import ZodiacError, load_agent, make_batch, registry
from zodiac_env.core.layout import Layout, Part
from zodiac_env.games.astrocards.game import Astrocards
from zodiac_env.games.clash.game import Clash


class House(Astrocards):
    name = "house"


class Short(Clash):
    name = "short"

    def __init__(self, **options):
        super().__init__(**{"max_turns": 3} | options)


class Wider(Clash):
    name, observation = "wider", Layout(*Clash.observation.parts, Part("more", 1))


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    for game in (House, Short, Wider):
        monkeypatch.setitem(registry.GAMES, game.name, f"{__name__}:{game.__name__}")


@pytest.mark.parametrize("name", ["champion:0", "pretrained"])
def test_a_subclass_gets_its_parents_policies(name):
    network = load_agent(name).network
    assert [policy.game for policy in network.of(House())] == ["astrocards"]


@pytest.mark.slow
def test_it_is_played_as_its_parent_is():
    """On the NumPy back end, since a new class compiles all its kernels anew."""
    agent = load_agent("champion:0")
    own, parents = (make_batch(game, 8, 0, "numpy") for game in ("short", "clash"))
    parents.raw["turns_left"] = 3
    while not own.done.all():
        actions = agent.act_batch(own)
        assert actions.tolist() == agent.act_batch(parents).tolist()
        own.step(actions), parents.step(actions)
    assert own.truncated.all()


def test_another_observation_is_refused_with_the_reason():
    with pytest.raises(
        ZodiacError, match="not wider, whose observation, actions or version differ"
    ):
        load_agent("champion:0").check(Wider())
