"""What worked with a release, or was stored with it, still works. `pin.py` made the samples."""

import json
import lzma
import pickle

import numpy as np
import pytest
from sb3_contrib import MaskablePPO

from tests.released import pin
from zodiac_env import load_agent, load_record, make_sb3_env, rendering
from zodiac_env.games.astrocards.edition import load_edition
from zodiac_env.training import TrainConfig

RELEASE = pin.SAMPLES / "release-22fdb26"
PLAY, INTERFACE = (
    json.loads((RELEASE / f"{name}.json").read_text()) for name in ("play", "interface")
)


def unpickled(name):
    return pickle.loads(lzma.decompress((RELEASE / f"{name}.pickle.xz").read_bytes()))


def assert_same_choices(agent, batch, released):
    """Where two actions are equally good, the processor's rounding may choose."""
    chances, rows = agent.predict(batch)[0], np.arange(len(batch))
    assert chances[rows, agent.act_batch(batch)] == pytest.approx(chances[rows, released], 1e-5)


@pytest.mark.parametrize("game", ["clash", "astrocards"])
@pytest.mark.parametrize("kind", ["aec", "gym", "vector", "sb3", "batch", "scripted"])
def test_a_pickle_plays_on_as_it_would_have(kind, game):
    name = f"{kind}-{game}"
    assert pin.play_on(name, unpickled(name)) == PLAY[name]


@pytest.mark.parametrize("game", ["clash", "astrocards"])
def test_a_pickled_network_chooses_as_it_did_and_still_guides_a_search(game):
    batch, guided = pin.positions(game), unpickled(f"guided-{game}")
    for agent in (unpickled(f"trained-{game}"), guided.guide):
        assert_same_choices(agent, batch, PLAY[f"trained-{game}"])
    assert guided.simulations == 8
    assert batch.action_mask()[np.arange(len(batch)), guided.act_batch(batch)].all()


def test_other_pickles_open_whole(capsys):
    assert unpickled("edition") == load_edition()
    assert unpickled("record") == load_record(pin.SAMPLES / "record-v1-astrocards-rounds.txt")
    assert "round 1 of 1" in rendering.text(unpickled("scene"))
    config = unpickled("config")
    assert isinstance(config, TrainConfig) and "steps = 1000\n" in config.to_toml()
    evaluation = unpickled("evaluation")
    evaluation.show(details=True)
    assert evaluation.to_dict()["wins"] == 8 and "random" in capsys.readouterr().out


def test_an_sb3_model_plays_as_it_did_and_trains_on():
    model = MaskablePPO.load(RELEASE / "model.zip", make_sb3_env("clash", 2, opponent="random"))
    for source in (model, RELEASE / "model.zip"):
        assert_same_choices(load_agent(source), pin.positions("clash"), PLAY["model"])
    assert model.learn(64, reset_num_timesteps=False).num_timesteps == 128


def test_pretrained_plays_as_released():
    for (game, options), released in zip(pin.VARIANTS, PLAY["pretrained"], strict=True):
        assert_same_choices(load_agent("pretrained"), pin.positions(game, 300, **options), released)


def test_every_name_keyword_and_flag_is_still_there():
    now = pin.interface()
    assert set(INTERFACE) - set(now) == set()
    for name, released in INTERFACE.items():
        placed = [p.rstrip("=") for p in released if p.startswith("positional")]
        assert [p.rstrip("=") for p in now[name][: len(placed)]] == placed, name
        assert all(p in now[name] or f"{p}=" in now[name] for p in released), name
        added = [p for p in now[name] if p not in released and not p.startswith("var_")]
        assert all(p.endswith("=") for p in added), name
