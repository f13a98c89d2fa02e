import io
import pickle
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.agents.games import under_way
from zodiac_env import SIGNS, ParseError, ZodiacError, load_agent, make_batch
from zodiac_env.agents import shipped
from zodiac_env.agents.networked import NetworkAgent
from zodiac_env.agents.policies import Policies
from zodiac_env.agents.policy import Policy, load_policy
from zodiac_env.support import archive

SAMPLE = Path(__file__).parents[1] / "samples/run-v1/policies/leo.npz"


def favouring(sign, logits):
    """A policy whose logits are the same in every position."""
    weights = {key: array * 0 for key, array in load_policy(SAMPLE).weights.items()}
    for action, logit in logits.items():
        weights["actions.bias"][action] = logit
    return Policy("clash", sign, weights, {})


def test_each_seat_is_played_by_its_signs_policy():
    policies = [favouring("leo", {60: 9}), favouring("virgo", {61: 9}), favouring(None, {62: 9})]
    batch = make_batch("clash", 100, seed=0)
    signs = [SIGNS[sign] for sign in batch.signs[np.arange(100), batch.seat]]
    expected = [{"leo": 60, "virgo": 61}.get(sign, 62) for sign in signs]
    assert NetworkAgent(Policies("three", policies)).act_batch(batch).tolist() == expected


def test_a_folder_refuses_a_sign_that_it_has_no_policy_for(tmp_path):
    for sign in ("leo", "virgo"):
        favouring(sign, {}).save(tmp_path / f"{sign}.npz")
    own, foreign = (make_batch("clash", 8, seed=0, signs=[sign] * 2) for sign in ("leo", "aries"))
    assert load_agent(tmp_path / "leo.npz").act_batch(foreign).all()
    for agent in (load_agent(tmp_path), load_agent(tmp_path, simulations=4)):
        assert agent.act_batch(own).all()
        with pytest.raises(ZodiacError, match="has policies for leo, virgo, and none for aries"):
            agent.act_batch(foreign)


def test_a_sampling_agent_follows_its_probabilities():
    others = {action: -20 for action in range(304) if action not in (60, 61)}
    agent = NetworkAgent(
        Policies("spins", [favouring(None, {60: 1, 61: 1 + np.log(3)} | others)]), 0, 1
    )
    batch = make_batch("clash", 4000, seed=0)
    assert (agent.act_batch(batch) == 61).mean() == pytest.approx(0.75, abs=0.03)
    assert agent.predict(batch)[0][:, 61] == pytest.approx(0.75, abs=1e-3)


def test_a_policy_travels_without_its_file(tmp_path):
    file = Path(shutil.copy(SAMPLE, tmp_path))
    sent, batch = pickle.dumps(load_agent(file)), make_batch("clash", 8, seed=0)
    file.unlink()
    assert (pickle.loads(sent).act_batch(batch) == load_agent(SAMPLE).act_batch(batch)).all()


def test_a_version_1_astrocards_policy_plays_as_it_did():
    agent = load_agent(SAMPLE.parents[2] / "policy-v1-astrocards.npz")
    assert agent.act_batch(under_way("astrocards", 6, 9)).tolist() == [137, 104, 58, 143, 130, 171]


@pytest.mark.slow
def test_a_policy_plays_without_torch():
    code = (
        "import sys, zodiac_env; batch = zodiac_env.make_batch('clash', 2);"
        "batch.step(zodiac_env.load_agent(sys.argv[1]).act_batch(batch));"
        "sys.exit('torch' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code, SAMPLE], check=False).returncode == 0


@pytest.mark.parametrize(
    ("metadata", "weights", "message"),
    [
        ({"env_version": 1}, {}, "is for clash_v1, not clash_v0"),
        ({"game": "chess"}, {}, "unknown game"),
        ({"game": "astrocards"}, {}, "not a network for astrocards"),
        ({"format_version": 4}, {}, "upgrade"),
        ({"format_version": 2, "search": {"c_puct": "x"}}, {}, "damaged"),
        ({"trained_against": 3}, {}, "damaged"),
        ({}, {"value.bias": np.array([np.nan])}, "damaged"),
        ({}, {"layers.0.weight": np.zeros((3, 3))}, "damaged"),
        ({}, {"value.bias": np.array([len], object)}, "not an array of numbers"),
    ],
)
def test_a_wrong_file_is_refused_by_name(tmp_path, metadata, weights, message):
    notes, arrays = archive.load_archive(SAMPLE, "policy", 1)
    archive.save_archive(tmp_path / "odd.npz", "policy", 1, notes | metadata, arrays | weights)
    with pytest.raises(ParseError, match=rf"odd\.npz .*{message}"):
        load_agent(tmp_path / "odd.npz")


def test_a_small_file_that_claims_gigabytes_is_refused(tmp_path, monkeypatch):
    header = io.BytesIO()
    claim = {"descr": "<f4", "fortran_order": False, "shape": (10**11,)}
    np.lib.format.write_array_header_1_0(header, claim)
    with zipfile.ZipFile(tmp_path / "claims.npz", "w") as file:
        file.writestr("value.bias.npy", header.getvalue())
    with pytest.raises(ParseError, match="fits its size"):
        load_policy(tmp_path / "claims.npz")

    monkeypatch.setattr(archive, "MAX_BYTES", 10**5)
    np.savez_compressed(tmp_path / "packed.npz", zeros=np.zeros(10**5))
    with pytest.raises(ParseError, match="unpacks to over the limit"):
        load_policy(tmp_path / "packed.npz")


@settings(derandomize=True, deadline=None, database=None)
@given(st.integers(-1200, 2000), st.binary(max_size=4), st.integers(0, 4))
def test_any_damage_gives_a_policy_or_our_error(tmp_path_factory, at, written, removed):
    data, file = bytearray(SAMPLE.read_bytes()), tmp_path_factory.getbasetemp() / "damaged.npz"
    data[at : at + removed] = written
    file.write_bytes(data)
    try:
        assert load_policy(file).sign == "leo"
    except ParseError as error:
        assert "damaged.npz" in str(error)


def test_the_shipped_policies_are_small_and_say_how_they_were_made():
    assert (
        sum(file.stat().st_size for file in Path(shipped.__file__).parent.rglob("*.npz"))
        <= 10_000_000
    )
    policies = load_agent("pretrained").network.policies
    assert {(p.game, p.sign) for p in policies} == {("clash", s) for s in SIGNS} | {
        ("astrocards", None)
    }
    for policy in policies:
        config = policy.notes["config"]
        assert policy.notes["steps"] >= config["steps"] and config["game"] == policy.game
        assert not {"search:3", "mcts"} & set(policy.notes["trained_against"])
