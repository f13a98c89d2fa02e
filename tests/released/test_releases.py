"""What worked with a release, or was stored with it, still works. `pin.py` made the samples."""

import json
import lzma
import pickle

import numpy as np
import pyspiel
import pytest
from sb3_contrib import MaskablePPO

from tests.released import pin, pin_agents
from zodiac_env import load_agent, load_record, make_sb3_env, rendering
from zodiac_env.games.astrocards.edition import load_edition
from zodiac_env.training import TrainConfig
from zodiac_env.training.config import PPOConfig, SearchConfig

pytestmark = pytest.mark.slow
CONFIG = "zodiac_env.training.TrainConfig"
LATEST = pin.SAMPLES / "release-566e0da"


@pytest.fixture(params=sorted(pin.SAMPLES.glob("release-*")), ids=lambda folder: folder.name)
def release(request):
    return request.param


def table(release, name):
    return json.loads((release / f"{name}.json").read_text())


def unpickled(release, name):
    return pickle.loads(lzma.decompress((release / f"{name}.pickle.xz").read_bytes()))


def assert_same_choices(agent, batch, released):
    """Where two actions are equally good, the processor's rounding may choose."""
    chances, rows = agent.predict(batch)[0], np.arange(len(batch))
    assert chances[rows, agent.act_batch(batch)] == pytest.approx(chances[rows, released], 1e-5)


@pytest.mark.parametrize("game", ["clash", "astrocards"])
@pytest.mark.parametrize("kind", ["aec", "gym", "vector", "sb3", "batch", "scripted"])
def test_a_pickle_plays_on_as_it_would_have_also_when_pickled_again(release, kind, game):
    name = f"{kind}-{game}"
    again = pickle.loads(pickle.dumps(unpickled(release, name)))
    for thing in (unpickled(release, name), again):
        assert pin.play_on(name, thing) == table(release, "play")[name]


@pytest.mark.parametrize("game", ["clash", "astrocards"])
def test_a_pickled_network_chooses_as_it_did_and_still_guides_a_search(release, game):
    batch, guided = pin.positions(game), unpickled(release, f"guided-{game}")
    trained = unpickled(release, f"trained-{game}")
    assert_same_choices(trained, batch, table(release, "play")[f"trained-{game}"])
    assert guided.predict(batch)[0] == pytest.approx(trained.predict(batch)[0], abs=1e-3)
    assert guided.analyse(batch.take([0])) and guided.name.endswith("+mcts:8")
    assert batch.action_mask()[np.arange(len(batch)), guided.act_batch(batch)].all()


def test_every_kind_of_pickled_agent_plays_on_also_when_pickled_again(release):
    agents = unpickled(release, "agents")
    for twins in (pickle.loads(pickle.dumps(agents)), agents):
        play = {name: one.act_batch(pin_agents.positions()).tolist() for name, one in twins.items()}
        assert play == table(release, "agents")


def test_other_pickles_open_whole(release, capsys):
    assert unpickled(release, "edition") == load_edition()
    record = load_record(pin.SAMPLES / "record-v1-astrocards-rounds.txt")
    assert unpickled(release, "record") == record
    assert "round 1 of 1" in rendering.text(unpickled(release, "scene"))
    config = unpickled(release, "config")
    assert isinstance(config, TrainConfig) and (config.steps, config.method) == (1000, "ppo")
    evaluation = unpickled(release, "evaluation")
    evaluation.show(details=True)
    assert evaluation.to_dict()["wins"] == 8 and "random" in capsys.readouterr().out


def test_a_pickled_edition_keeps_its_pictures():
    edition = unpickled(LATEST, "pictured_edition")
    again = pickle.loads(pickle.dumps(edition))
    assert again.pictures == edition.pictures
    assert any(again.picture(card) for card in again.cards)


def test_openspiels_pickles_play_on():
    game, state = (unpickled(LATEST, f"openspiel_{kind}") for kind in ("game", "state"))
    assert isinstance(game, pyspiel.Game) and str(game) == str(state.get_game())
    assert state.history() == [11, 5, 5, 71, 76, 76, 82, 82, 88]
    state.apply_action(state.legal_actions()[0])
    assert str(state).startswith("signs=leo,pisces rings=11,5,5")


def test_an_sb3_model_plays_as_it_did_and_trains_on(release):
    model = MaskablePPO.load(release / "model.zip", make_sb3_env("clash", 2, opponent="random"))
    released = table(release, "play")["model"]
    for source in (model, release / "model.zip"):
        assert_same_choices(load_agent(source), pin.positions("clash"), released)
    assert model.learn(64, reset_num_timesteps=False).num_timesteps == 128


def test_pretrained_plays_as_released(release):
    choices = table(release, "play")["pretrained"]
    for (game, options), released in zip(pin.VARIANTS, choices, strict=True):
        assert_same_choices(load_agent("pretrained"), pin.positions(game, 300, **options), released)


def test_every_documented_name_keyword_and_flag_is_still_there(release):
    now, pinned = pin.interface(), table(release, "interface")
    # The config is a union by method, whose keys are those of either.
    keys = {**SearchConfig.model_fields, **PPOConfig.model_fields}
    now |= {f"{CONFIG}.{key}": [] for key in keys}
    now[CONFIG] = pin.parameters(TrainConfig.__init__)[1:]
    now[CONFIG] += [f"keyword_only {key}=" for key in keys if key not in ("game", "sign")]
    assert set(pinned) - set(now) == set()
    for name, released in pinned.items():
        placed = [p.rstrip("=") for p in released if p.startswith("positional")]
        assert [p.rstrip("=") for p in now[name][: len(placed)]] == placed, name
        assert all(p in now[name] or f"{p}=" in now[name] for p in released), name
        added = [p for p in now[name] if p not in released and not p.startswith("var_")]
        assert all(p.endswith("=") for p in added), name
